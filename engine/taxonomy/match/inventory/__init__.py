"""What matching knows of the ads: their words and meanings, and a cache for those."""
