"""Chooses a table's columns by their names and by what they hold."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from bayleaf.datasets.clicks.formats import roles as named
from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, assign_roles, listing, role_of
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import Unusable
from bayleaf.datasets.io.tables import fold
from bayleaf.engine.arrow import from_bytes
from bayleaf.engine.times import read_times

_TOTALS = re.compile(
    r"(unique|total|active|screen|page)*(views|users|visitors|visits|sessions|hits|clicks)|eventcount|bouncerate"
    r"|表示回数|ページビュー数|ユーザー数"
)
_ADDRESS = re.compile(r"/|https?://")
_CLOCK_ALONE = re.compile(r"\d?\d[:.]\d\d([:.]\d\d\S*)?( ?[APap][Mm])?|[0-2]\d([0-5]\d){2}")
_NUMBER = re.compile(r"[\d.,]+")
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d\d")  # as a spreadsheet saves a number of 12 digits or more
_ROUTE = re.compile(r"/(\[|:\w|\{|<)")  # as in /blog/[slug]
_KIND_OF_VISITOR = re.compile(r"(?i)(new|return|repeat|neu|wiederkehr|新規|リピー)\D{0,12}|true|false|yes|no")
_SEVERAL_PAGES = re.compile(r"(/|https?://)[^\s?]*( *[>→|] *|[,;]? +(-?> +)?)(/|https?://)")
_SHORT_NUMBER = re.compile(r"\d{1,9}([.,]\d+)?")
_VIEW = re.compile(named.VIEW_EVENT)
_CODE = re.compile(r"\d(\.0|[eE]|$)")  # as of Umami's events
_IP_ADDRESS = re.compile(named.ADDRESS)
_CONTENTS: dict[str, Callable[[str], object]] = {
    "request": re.compile(r"[A-Z]+ \S").match,
    "method": re.compile(r"GET|POST|HEAD|PUT|OPTIONS", re.IGNORECASE).fullmatch,
    "status": re.compile(r"[1-5]\d\d(\.0)?").fullmatch,
    "size": _NUMBER.fullmatch,
    "query": re.compile("=").search,
    **dict.fromkeys(("target", "time", "date"), bool),
}


def is_header(options: ReadOptions) -> Callable[[str], bool]:
    chosen = _chosen(options)
    return lambda name: (
        not _ADDRESS.match(name)
        and bool(fold(name) in chosen or role_of(name) or _TOTALS.fullmatch(fold(name)))
    )


class _Sample:
    """Some rows of each column."""

    def __init__(self, names: Sequence[str], columns: Sequence[Sequence[str]]) -> None:
        self.names, self.cells = names, [[cell * (cell != "-") for cell in cells] for cells in columns]
        self.values = [[*filter(None, cells)] for cells in self.cells]

    def count(self, at: int, fits: Callable[[str], object]) -> int:
        return sum(bool(fits(cell)) for cell in self.values[at])

    def holds(self, at: int, fits: Callable[[str], object]) -> bool:
        return self.count(at, fits) * 2 > len(self.values[at])

    def holds_times(self, at: int) -> bool:
        """Dates or clocks, but not bare numbers that count something else."""
        texts = from_bytes([cell.encode(errors="replace") for cell in self.values[at][:20]])
        dated = np.isfinite(read_times(texts).utc) | np.isfinite(read_times(texts, "mdy").utc)
        return bool(dated.sum() > 0.8 * len(texts)) or self.holds(at, _CLOCK_ALONE.fullmatch)

    def plausible(self, at: int) -> str:
        """The column's name, unless its values belie it."""
        name = self.names[at]
        role, _ = role_of(name) or ("", 0)
        if role == "request" and self.holds(at, _ADDRESS.match):
            return "page"
        if fold(name).endswith("location") and not self.holds(at, lambda cell: "/" in cell):  # a town
            return ""
        if role == "host" and self.holds(at, _IP_ADDRESS.fullmatch):  # as in Apache's "remote host"
            return "remote"
        if fold(name) == "name" and "pageview" in self.values[at]:  # as in Plausible's events
            return "event"
        if role in IDENTITIES and self._is_label(at):
            return ""
        may_be_blank = role == "query" and not self.values[at]
        return name if role not in _CONTENTS or may_be_blank or self.holds(at, _CONTENTS[role]) else ""

    def best(self, role: str, places: list[int], roles: dict[str, int]) -> list[int]:
        """Of the columns named for a role, those whose values suit it. Later tests break ties."""
        page = roles.get("request", roles.get("target"))
        who = next((self.cells[roles[each]] for each in (*IDENTITIES, *CLIENTS) if each in roles), None)
        rows = [row for row in range(len(self.cells[0])) if page is None or self.cells[page][row]]
        views = [
            row for row in rows if "event" in roles and _VIEW.fullmatch(self.cells[roles["event"]][row])
        ] or rows

        def filled(at: int) -> int:
            return sum(bool(self.cells[at][row]) for row in views)

        def varied(at: int) -> int:  # what belongs to a person, such as the day of joining, never varies
            return len({(who and who[row], self.cells[at][row].partition("?")[0]) for row in views})

        def addresses(at: int) -> int:
            return self.holds(at, _ADDRESS.match) * (1 if self.count(at, _ROUTE.search) else 2)

        def beside_page(at: int) -> bool:
            return page is not None and self.names[at].split(".")[:-1] == self.names[page].split(".")[:-1]

        tests: dict[str, Sequence[Callable[[int], float]]] = {
            "target": (lambda at: filled(at) > 0, addresses, lambda at: addresses(at) and varied(at)),
            "time": (self.holds_times, filled, varied),
            "event": (
                lambda at: self.count(at, _VIEW.fullmatch),
                lambda at: self.holds(at, _CODE.match),
                filled,
            ),
            "address": (filled, lambda at: min(len(set(self.values[at])), 3)),
        }
        if role in ("status", "method"):  # or else some events have such a property, and this is no log
            places = [at for at in places if filled(at) * 2 >= len(views)]
        for test in tests.get(role, (filled, beside_page)) if places[1:] else ():
            scores = list(map(test, places))
            places = [at for at, score in zip(places, scores, strict=True) if score * 1.5 >= max(scores)]
        return places

    def _is_label(self, at: int) -> bool:
        """Whether it sorts visitors into a few kinds, which another column tells apart."""
        kinds = set(self.values[at])
        are_words = len(kinds) <= 5 and not re.search(r"\d\S|\S\d", " ".join(kinds))
        if not (are_words or len(kinds) == 1) or len(self.values[at]) * 2 <= len(self.cells[at]):
            return False
        ids = [at for at, name in enumerate(self.names) if (role_of(name) or "-")[0] in IDENTITIES + CLIENTS]
        finer = any(len(set(self.values[other])) >= 4 * len(kinds) for other in ids)
        return finer or self.holds(at, _KIND_OF_VISITOR.fullmatch)


def choose_columns(
    names: Sequence[str], columns: Sequence[Sequence[str]], options: ReadOptions
) -> dict[str, int]:
    """The place of each role's column, from each column's name and some rows."""
    sample = _Sample(names, columns)
    values, holds = sample.values, sample.holds

    def guess(role: str, fits: Callable[[int], bool]) -> None:
        candidates = [at for at in range(len(names)) if at not in roles.values() and fits(at)]
        if len(candidates) > 1 and role == "time":
            raise Unusable(f"several columns hold times{listing(names)}", "Name one with `time_column=`.")
        if len(candidates) == 1:
            roles[role] = candidates[0]

    def lacks(*alternatives: str) -> bool:
        return roles.keys().isdisjoint(alternatives)

    def is_time(at: int) -> bool:  # without a name to say so, a short number is no spreadsheet's day
        return not holds(at, _SHORT_NUMBER.fullmatch) and sample.holds_times(at)

    trusted = (fold(name) in _chosen(options) or not any(values) for name in names)
    plausible = [names[at] if is_trusted else sample.plausible(at) for at, is_trusted in enumerate(trusted)]
    roles = assign_roles(plausible, options, sample.best)
    if lacks("target", "request"):
        guess("target", lambda at: holds(at, _ADDRESS.match))
    is_count = "time" in roles and not options.time_column and not sample.holds_times(roles["time"])
    if (lacks("date") or not sample.holds_times(roles["date"])) and (lacks("time") or is_count):
        guess("time", is_time)
    if "time" in roles and holds(roles["time"], _CLOCK_ALONE.fullmatch):
        if lacks("date"):
            guess("date", is_time)
    elif "time" in roles and "date" in roles:
        is_count = is_count and holds(roles["time"], _NUMBER.fullmatch)
        del roles["time" if is_count and sample.holds_times(roles["date"]) else "date"]

    if lacks(*IDENTITIES, *CLIENTS):
        totals = (at for at, name in enumerate(names) if _TOTALS.fullmatch(fold(name)))
        if any(holds(at, _NUMBER.fullmatch) for at in totals):
            raise Unusable(
                "it is an aggregate report, with totals per page and no visitors",
                "Bring an access log, or an export with a row per page view, such as GA4's BigQuery export.",
            )
        one_is_left = "target" in roles and len(names) == len(roles) + 1 and lacks("title")
        if one_is_left and (not lacks("time", "date") or not any(names)):
            guess("visitor", lambda at: holds(at, bool) and not holds(at, _KIND_OF_VISITOR.fullmatch))
        if lacks("visitor"):
            raise _without("visitor", names)
    if lacks("target", "request"):
        raise _without("page", names)
    if lacks("time", "date") and "status" in roles:
        raise _without("time", names)
    if "target" in roles and sample.count(at := roles["target"], _SEVERAL_PAGES.match) * 5 > len(values[at]):
        raise Unusable("its cells hold several pages each", "Bring that column alone, one visit per line.")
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
