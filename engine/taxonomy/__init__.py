"""The category tree of ads: its edits, its file and its updates."""
