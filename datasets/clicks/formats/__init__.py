"""Step 1: each format turns its lines into the same `Rows`, so that all else is written once."""
