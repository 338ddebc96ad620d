"""Turns access logs, event tables and lists of visits into `Visits`."""
