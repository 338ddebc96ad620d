"""Turns access logs, event tables and lists of visits into `Visits`.

`reading` leads through the steps. `planning` chooses the files, and `formats` cuts their lines into columns.
`sifting` reduces each block of lines to `Hits`, and `building` makes visits of each share of the visitors.
`running` does those two stages on threads and `cluster` on Dask workers. `naming` settles the page names.
"""
