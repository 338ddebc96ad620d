"""The default method: similar ads -> cells -> departments -> the topics inside each."""
