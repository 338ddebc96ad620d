"""Keeps the hits of earlier logs, so that visits add up after the logs are rotated away."""
