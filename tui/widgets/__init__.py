"""Widgets that the panes and dialogs share."""
