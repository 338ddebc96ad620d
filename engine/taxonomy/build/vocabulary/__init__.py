"""What bayleaf knows before it reads any ad: departments, their words, and words that say nothing."""
