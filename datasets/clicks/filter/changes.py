"""Finds the lines of a log that were written before or after its owner changed the format."""

from contextlib import suppress
from dataclasses import replace
from operator import mul

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import spread
from bayleaf.datasets.clicks.formats.detection import line_log
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import BROKEN, OTHER_EVENT, Unusable
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Flags, Ints

# Lines in a row. Those that alternate with the log's own are another program's, about the same requests.
_LEAST_RUN = 8
_SAMPLE = 200  # lines


def in_other_format(rows: Rows, misread: Flags, options: ReadOptions) -> tuple[Ints, Rows] | None:
    """The runs of lines that are broken or `misread`, and their rows, if they are a log of requests."""
    # Records that repeat a request's id are other events too.
    reasons = (BROKEN,) if "request_id" in rows.cells else (BROKEN, OTHER_EVENT)
    skipped = (lines for reason, lines in rows.left_out.items() if reason in reasons)
    misread = misread | _incomplete(rows)
    lines = np.sort(np.concatenate([rows.lines[misread], *skipped]))
    if not misread.all():
        runs = np.cumsum(np.diff(lines, prepend=-2) > 1)
        lines = lines[np.bincount(runs)[runs] >= _LEAST_RUN]
    if not (len(lines) and rows.text):
        return None
    first = rows.text.split(b"\n", lines[:_SAMPLE][-1] + 1)
    with suppress(Unusable, BayleafError):
        sample = b"".join(first[line] + b"\n" for line in lines[:_SAMPLE])
        if format := line_log(sample, replace(options, log_format=None)):
            # The other lines are blanked, so that these keep their numbers.
            others = format.read(
                b"\n".join([*map(mul, rows.text.split(b"\n"), np.bincount(lines).tolist()), b""])
            )
            others.left_out = {
                reason: np.intersect1d(each, lines) for reason, each in others.left_out.items()
            }
            return lines, others
    return None


def _incomplete(rows: Rows) -> Flags:
    """A record loses its address to a new name, and a line of text its agent to a new field before it."""
    nobody, agentless = (
        np.equal(*rows.cells[role].spans.T) if role in rows.cells else np.zeros(len(rows), bool)
        for role in ("address", "agent")
    )
    if rows.blank and agentless.any():
        text, spans = rows.cells[rows.among("request", "target")[0]]
        lines = (text[end : text.find(b"\n", end)] for end in spread(spans[agentless, 1].tolist(), 50))
        if any(b"Mozilla/" in line for line in lines):
            return np.asarray(nobody | agentless)
    return nobody
