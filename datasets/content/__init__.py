"""Reads what a site's pages say."""
