"""The words of a site's pages: which pages are alike, and in what."""
