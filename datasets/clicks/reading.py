"""Reads click files of any kind."""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.report import Reading, Report
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.progress import Progress
from bayleaf.engine.visits import Visits


def read_visits(
    paths: StrPath | Iterable[StrPath], progress: Progress | None = None, **options: Any
) -> Visits:
    """The visits in files or folders. The options are the fields of `ReadOptions`."""
    return read_clicks(paths, ReadOptions(**options), progress).visits


def read_clicks(
    paths: StrPath | Iterable[StrPath], options: ReadOptions | None = None, progress: Progress | None = None
) -> Reading:
    """The visits, with an account of every line."""
    options = options or ReadOptions()
    rows: list[list[str]] = []
    titles: dict[str, str] = {}
    ordered = True
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        with file_errors(path):
            lines = Path(path).read_text().splitlines()
        if lines and lines[0].startswith("I,4,"):
            ordered, pages = False, {}
            for record in csv.reader(lines):
                if record[0] == "A":
                    pages[record[1]], titles[record[4]] = record[4], record[3]
                elif record[0] == "C":
                    rows.append([])
                elif record[0] == "V":
                    rows[-1].append(pages[record[1]])
        else:
            rows += [[page for page in line.split() if page not in ("-1", "-2")] for line in lines]
            ordered = not lines[0].endswith("-2") and not all(row == sorted(row) for row in rows)
    visits = Visits.from_lists(rows, ordered=ordered, titles=titles, rule=options.rule)
    return Reading(visits, Report(lines=len(rows)))
