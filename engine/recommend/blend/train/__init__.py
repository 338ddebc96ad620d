"""Counts pairs of pages, and fits the scoring network on held-out visits."""
