"""Turns access logs, event tables and lists of visits into `Visits`.

`reading` leads the way, and `planning` chooses the files. Their lines then pass through `formats` (bytes to
columns), `filter` (columns to `Hits`) and `sessions` (hits to visits), which `executors` run.
"""
