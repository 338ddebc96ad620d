"""The second stage: what each visitor did. It looks at one share of the visitors at a time."""
