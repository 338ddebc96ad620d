"""Turns access logs, event tables and lists of visits into `Visits`.

`reading` leads the way. It takes `options`, and its `report` has the `reasons` for dropped lines.

1. `sources` finds the files, `series` joins small ones, and `planning` chooses how to read each.
2. `lists` reads ready visits. `logs` passes all else through `formats` (bytes to `columns`), `filter`
   (columns to `hits`) and `sessions` (hits to visits), which `executors` run. `history` adds earlier hits.
3. `content` adds what the pages say.
"""
