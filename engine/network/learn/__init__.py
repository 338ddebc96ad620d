"""Finds a network's arcs in the counts, and fits its tables."""
