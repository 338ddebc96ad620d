"""Gives categories their labels."""
