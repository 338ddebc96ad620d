"""Reads ad exports, and finds the text of their landing pages."""
