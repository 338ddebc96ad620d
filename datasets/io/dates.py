"""The dates of pages and ads, which are no reason to refuse a file."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from bayleaf.engine.errors import BayleafError


def date_readings(cells: Sequence[str]) -> list[tuple[str, str]]:
    """Each cell's ISO date, day first and month first. They differ where no cell settles the order."""
    with suppress(ValueError):  # most are ISO dates already, and the time reader is slow to load
        if all(not cell or str(date.fromisoformat(cell[:10])) == cell[:10] for cell in cells):
            return [(cell[:10], cell[:10]) for cell in cells]
    from bayleaf.engine.times import read_dates

    try:
        return [(day, day) for day in read_dates(cells)]
    except BayleafError:
        return list(zip(read_dates(cells, "dmy"), read_dates(cells, "mdy"), strict=True))


def iso_dates(cells: Sequence[str]) -> list[str]:
    """Empty where a date is unreadable or ambiguous."""
    return [one if one == other else "" for one, other in date_readings(cells)]
