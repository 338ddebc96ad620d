"""Keeps ads away from grave pages, and restricted goods away from pages that are not about them."""
