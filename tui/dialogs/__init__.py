"""Screens that open over a pane to ask or tell one thing."""
