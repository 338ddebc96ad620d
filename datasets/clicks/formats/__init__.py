"""Each format turns its lines into the same `Rows`, so that all else is written once."""
