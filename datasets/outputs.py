"""Keeps an output from replacing a file of another kind: `-o *.log` must not cost a log."""

import re
from pathlib import Path
from typing import Literal

from bayleaf.engine.errors import UsageError
from bayleaf.engine.files import StrPath, file_errors

Output = Literal["model", "taxonomy", "export", "script"]

_PLACEHOLDER_BYTES = 16  # too few to hold anyone's work
_STARTS = {  # of the texts that bayleaf writes, also once a formatter or a spreadsheet has saved them
    "export": re.compile(
        rb"""(\xef\xbb\xbf)?( network\ bayleaf | digraph\ bayleaf
        | page.rank.recommendation | id.title.url.status.category_id
        | \{ (\s* "([^"\\]|\\.)*": \s* \[\s*\],?)* \s*
          ( \} | "([^"\\]|\\.)*": \s* \[\s*\{\s*"page": [\s\S]{1,2000}? "probability": ) )""",
        re.VERBOSE,
    ),
    "script": re.compile(rb"#!"),
}


def check_replaceable(output: StrPath, kind: Output) -> None:
    """Refuse unless the file is new, as good as empty, or an earlier output of this kind."""
    path = Path(output)
    with file_errors(output, "write"):
        if not path.is_file() or path.stat().st_size <= _PLACEHOLDER_BYTES:
            return
        if kind in _STARTS:
            with path.open("rb") as file:
                alike = bool(_STARTS[kind].match(file.read(1 << 16)))
        else:
            from bayleaf.datasets.kinds import kind_of

            alike = kind_of(path) == kind
    if not alike:
        named = "an earlier export" if kind == "export" else f"a {kind}"
        raise UsageError(f"{output} exists and is not {named}. Choose another name, or delete it first.")
