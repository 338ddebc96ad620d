"""Posteriors, given the pages that were viewed: exact where that is affordable."""
