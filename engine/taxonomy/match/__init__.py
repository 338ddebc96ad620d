"""Finds the ads that suit a page or a visit."""
