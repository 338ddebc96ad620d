"""Chooses a table's columns by their names and by what they hold."""

import re
from collections.abc import Callable, Sequence

from bayleaf.datasets.clicks.formats.roles import ADDRESS, CLIENTS, IDENTITIES, assign_roles, listing, role_of
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import Unusable
from bayleaf.datasets.clicks.times import is_time
from bayleaf.datasets.io.tables import fold

_TOTALS = re.compile(
    r"(unique|total|active|screen|page)*(views|users|visitors|visits|sessions|hits|clicks)|eventcount|bouncerate"
    r"|表示回数|ページビュー数|ユーザー数"
)
_ADDRESS = re.compile(r"/|https?://")
_CLOCK_ALONE = re.compile(r"\d?\d[:.]\d\d([:.]\d\d\S*)?( ?[APap][Mm])?")
_NUMBER = re.compile(r"[\d.,]+")
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d\d")  # as a spreadsheet saves a number of 12 digits or more
_DURATION = re.compile(r"\d{1,4}([.,]\d+)?")
_SEVERAL_PAGES = re.compile(r"(/|https?://)[^\s?]*( *[>→|] *|[,;]? +(-?> +)?)(/|https?://)")
_IP_ADDRESS = re.compile(ADDRESS)
_CONTENTS: dict[str, Callable[[str], object]] = {
    "request": re.compile(r"[A-Z]+ \S").match,
    "method": re.compile(r"GET|POST|HEAD|PUT|OPTIONS", re.IGNORECASE).fullmatch,
    "status": re.compile(r"[1-5]\d\d(\.0)?").fullmatch,
    "query": re.compile("=").search,
    **dict.fromkeys(("target", "time", "date"), bool),
}


def is_header(options: ReadOptions) -> Callable[[str], bool]:
    chosen = _chosen(options)
    return lambda name: (
        not _ADDRESS.match(name)
        and bool(fold(name) in chosen or role_of(name) or _TOTALS.fullmatch(fold(name)))
    )


def choose_columns(sample: Sequence[tuple[str, Sequence[str]]], options: ReadOptions) -> dict[str, int]:
    """The place of each role's column, from each column's name and first values."""
    names = [name for name, _ in sample]
    values = [[cell for cell in cells[:300] if cell not in ("", "-")] for _, cells in sample]

    def holds(place: int, fits: Callable[[str], object]) -> bool:
        return sum(bool(fits(cell)) for cell in values[place]) * 2 > len(values[place])

    def plausible(place: int, name: str) -> str:
        """The name, unless the values belie it."""
        role, _ = role_of(name) or ("", 0)
        if fold(name) in _chosen(options) or not any(values):
            return name
        if role == "request" and holds(place, _ADDRESS.match):
            return "page"
        if fold(name).endswith("location") and not holds(place, lambda cell: "/" in cell):  # a town
            return ""
        if role == "host" and holds(place, _IP_ADDRESS.fullmatch):  # as in Apache's "remote host"
            return "remote"
        may_be_blank = role == "query" and not values[place]
        return name if role not in _CONTENTS or may_be_blank or holds(place, _CONTENTS[role]) else ""

    def guess(role: str, fits: Callable[[str], object]) -> None:
        candidates = [at for at in range(len(names)) if at not in roles.values() and holds(at, fits)]
        if len(candidates) > 1 and role == "time":
            raise Unusable(f"several columns hold times{listing(names)}", "Name one with `time_column=`.")
        if len(candidates) == 1:
            roles[role] = candidates[0]

    def lacks(*alternatives: str) -> bool:
        return roles.keys().isdisjoint(alternatives)

    roles = assign_roles([plausible(place, name) for place, name in enumerate(names)], options)
    if lacks("target", "request"):
        guess("target", _ADDRESS.match)
    is_duration = "time" in roles and not options.time_column and holds(roles["time"], _DURATION.fullmatch)
    if lacks("date") and (lacks("time") or is_duration):
        guess("time", is_time)
    if "time" in roles and holds(roles["time"], _CLOCK_ALONE.fullmatch):
        if lacks("date"):
            guess("date", is_time)
    elif "time" in roles and "date" in roles:
        is_number = holds(roles["time"], _NUMBER.fullmatch) and not holds(roles["time"], is_time)
        del roles["time" if is_number and not options.time_column else "date"]

    if lacks(*IDENTITIES, *CLIENTS):
        if any(
            _TOTALS.fullmatch(fold(name)) and holds(at, _NUMBER.fullmatch) for at, name in enumerate(names)
        ):
            raise Unusable(
                "it is an aggregate report, with totals per page and no visitors",
                "Bring an access log, or an export with a row per page view, such as GA4's BigQuery export.",
            )
        one_is_left = "target" in roles and len(names) == len(roles) + 1 and lacks("title")
        if one_is_left and (not lacks("time", "date") or not any(names)):
            guess("visitor", bool)
        if lacks("visitor"):
            raise _without("visitor", names)
    if lacks("target", "request"):
        raise _without("page", names)
    if lacks("time", "date") and "status" in roles:
        raise _without("time", names)
    if "target" in roles and sum(
        map(bool, map(_SEVERAL_PAGES.match, pages := values[roles["target"]]))
    ) * 5 > len(pages):
        raise Unusable(
            "its cells hold several pages each", "Bring that column alone, with one visit per line."
        )
    for role in ("visitor", "user", "session", "target"):
        if role in roles and holds(roles[role], _ROUNDED.fullmatch):
            raise Unusable(
                f"a spreadsheet has rounded the numbers in its column {roles[role] + 1}, as in 1.23457E+18",
                "Bring the export as it was before a spreadsheet saved it.",
            )
    return roles


def _without(role: str, names: Sequence[str]) -> Unusable:
    return Unusable(
        f"no column names the {role}{listing(names)}",
        f"Bring a table with a row per page view. If this is one, give `{role}_column=` a name or a number.",
    )


def _chosen(options: ReadOptions) -> set[str]:
    names = (options.visitor_column, options.page_column, options.time_column)
    return {fold(name) for name in names if name and not name.isdecimal()}
