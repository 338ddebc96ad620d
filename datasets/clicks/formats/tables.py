"""Chooses a table's columns by their names and by what they hold."""

import re
from collections.abc import Callable, Iterable, Sequence

from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, assign_roles, listing, role_of
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import Unusable
from bayleaf.datasets.clicks.times import is_time
from bayleaf.datasets.tables import fold

_TOTALS = re.compile(
    r"(unique|total|active|screen|page)*(views|users|visitors|visits|sessions|hits|clicks)|eventcount|bouncerate"
    r"|表示回数|ページビュー数|ユーザー数"
)
_REQUEST_LINE = re.compile(r"[A-Z]+ \S")
_ADDRESS = re.compile(r"/|https?://")
_CLOCK_ALONE = re.compile(r"\d?\d[:.]\d\d([:.]\d\d\S*)?( ?[APap][Mm])?")
_NUMBER = re.compile(r"[\d.,]+")
_STATUS = re.compile(r"[1-5]\d\d(\.0)?")


def is_header(options: ReadOptions) -> Callable[[str], bool]:
    chosen = _chosen(options)
    return lambda name: (
        not _ADDRESS.match(name)
        and bool(fold(name) in chosen or role_of(name) or _TOTALS.fullmatch(fold(name)))
    )


def choose_columns(sample: Iterable[tuple[str, Sequence[str]]], options: ReadOptions) -> dict[str, int]:
    """The place of each role's column, from each column's name and first values."""
    pairs = list(sample)
    names = [name or "" for name, _ in pairs]
    values = [[cell for cell in cells[:300] if cell not in ("", "-")] for _, cells in pairs]

    def holds(place: int, fits: Callable[[str], object]) -> bool:
        return sum(bool(fits(cell)) for cell in values[place]) * 2 > len(values[place])

    def plausible(place: int) -> str:
        """The name, unless the values belie it."""
        role, _ = role_of(names[place]) or ("", 0)
        if fold(names[place]) in _chosen(options):
            return names[place]
        if role == "request" and not holds(place, _REQUEST_LINE.match):
            return "page" * holds(place, _ADDRESS.match)
        if role == "status" and not holds(place, _STATUS.fullmatch):
            return ""
        return (
            "" if role in ("target", "time", "date") and not values[place] and any(values) else names[place]
        )

    roles = assign_roles(list(map(plausible, range(len(names)))), options)
    if "request" in roles:
        roles.pop("target", None)

    def guess(role: str, fits: Callable[[str], object]) -> None:
        candidates = [at for at in range(len(names)) if at not in roles.values() and holds(at, fits)]
        if len(candidates) > 1 and role == "time" and not options.time_column:
            raise Unusable(f"several columns hold times{listing(names)}", "Name one with --time-column.")
        if len(candidates) == 1:
            roles[role] = candidates[0]

    if not roles.keys() & {"target", "request"}:
        guess("target", _ADDRESS.match)
    if not roles.keys() & {"time", "date"}:
        guess("time", is_time)
    if "time" in roles and holds(roles["time"], _CLOCK_ALONE.fullmatch):
        if "date" not in roles:
            guess("date", is_time)
    elif "time" in roles and "date" in roles:
        durations = holds(roles["time"], _NUMBER.fullmatch) and not holds(roles["time"], is_time)
        del roles["time" if durations and not options.time_column else "date"]

    totals = any(
        _TOTALS.fullmatch(fold(name)) and holds(at, _NUMBER.fullmatch) for at, name in enumerate(names)
    )
    if not roles.keys() & {*IDENTITIES, *CLIENTS}:
        if totals:
            raise Unusable(
                "it is an aggregate report, with totals per page and no visitors",
                "Bring an access log, or an export with a row per page view, such as GA4's BigQuery export.",
            )
        if (
            "target" in roles
            and len(names) == len(roles) + 1
            and "title" not in roles
            and (len(names) > 2 or not names[0])
        ):
            guess("visitor", bool)
        if "visitor" not in roles:
            raise Unusable(f"no column names the visitor{listing(names)}", _advice("--visitor-column"))
    if not roles.keys() & {"target", "request"}:
        raise Unusable(f"no column names the page{listing(names)}", _advice("--page-column"))
    return roles


def _advice(option: str) -> str:
    return (
        f"Bring a table with a row per page view. If this is one, give {option} the column's name or number."
    )


def _chosen(options: ReadOptions) -> set[str]:
    names = (options.visitor_column, options.page_column, options.time_column)
    return {fold(name) for name in names if name and not name.isdecimal()}
