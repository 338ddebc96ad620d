"""Step 3: follows each visitor. It looks at one partition of the visitors at a time."""
