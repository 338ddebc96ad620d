"""Finds the ads among an export's rows, and what they inherit from their campaigns and ad groups."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.cells import Values, first
from bayleaf.datasets.ads.products import without_variants
from bayleaf.datasets.ads.statuses import status_of
from bayleaf.datasets.io.cells import EMPTY
from bayleaf.datasets.io.tables import Table, fold

_TOTAL = re.compile(r"(grand |sub)?totals?( ?[:\-–].*)?|(合計|総計|小計)( ?[:：\-(（].*)?", re.IGNORECASE)
_ID = re.compile(r"\w[\w.:-]*")
_NEGATIVE = re.compile("negative|除外|対象外", re.IGNORECASE)
_AD_RECORD = re.compile(r"((?<![A-Za-z])(?i:ad)|Ad|広告)$")
_HANDED_DOWN = ("status", "state", "published", "starts", "ends")  # from a campaign or group to its ads
_SHOP_FIELDS = {"handle", "parent", "record", "variants", "oversell", "tracker"}
_RECORD_KINDS = {
    **dict.fromkeys(("campaign", "キャンペーン"), "campaign"),
    **dict.fromkeys(("adgroup", "広告グループ"), "group"),
    **dict.fromkeys(("keyword", "キーワード"), "keyword"),
}

Place = tuple[str, str]  # a campaign and an ad group; the campaign itself has no group


@dataclass
class Account:
    """One file's ad rows, and what its other rows say about their places."""

    rows: list[tuple[Values, Place]] = field(default_factory=list)
    handed_down: defaultdict[Place, Values] = field(default_factory=lambda: defaultdict(dict))
    keywords: defaultdict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))


def read_account(table: Table, columns: dict[str, list[str]]) -> Account:
    wanted = [(name, column) for name, group in columns.items() for column in group]
    rows = [values for row in table.rows if not _is_total(values := _values(row.cells, wanted))]
    kinds = [_recorded_kind(first(values, "record")) for values in rows] if "record" in columns else []
    # In other tables, a column "Type" holds match types, ad formats or kinds of product.
    bulk = "ad" in kinds and ("parent" in columns or not {"campaign", "group", "keyword"}.isdisjoint(kinds))
    if not bulk and columns.keys() & _SHOP_FIELDS and not columns.keys() & {"campaign", "group"}:
        rows = without_variants(rows, "tracker" in columns)
    kinds = kinds if bulk else [_kind(values, columns) for values in rows]
    account, described = Account(), set[Place]()
    placed = columns.keys() & {"campaign", "group", "parent", "record"}
    places = _places(rows, kinds) if placed else [("", "")] * len(rows)
    for values, kind, place in zip(rows, kinds, places, strict=True):
        if kind == "ad":
            account.rows.append((values, place))
        elif kind == "keyword":
            negative = _NEGATIVE.search(first(values, "match_type") + first(values, "record"))
            if not negative and "removed" not in map(status_of, values.get("status", ())):
                account.keywords[place].update(cells.keywords(values.get("keywords", ())))
        elif kind in ("campaign", "group") and place not in described:
            described.add(place)  # later rows are its targets and assets
            names = _HANDED_DOWN if bulk or f"{kind}_status" not in columns else ("starts", "ends")
            account.handed_down[place] |= {name: values[name] for name in names if name in values}
        if "campaign_status" in values and place[0]:
            account.handed_down[place[0], ""]["status"] = values["campaign_status"]
        if "group_status" in values and place[1]:
            account.handed_down[place]["status"] = values["group_status"]
    return account


def _values(row: dict[str, str], wanted: list[tuple[str, str]]) -> Values:
    values: Values = {}
    for name, column in wanted:
        if (cell := row.get(column)) and cell not in EMPTY:
            values[name] = (*values[name], cell) if name in values else (cell,)
    return values


def _is_total(values: Values) -> bool:
    """An ad may be called "Total: Football", but then it has an id or other content too."""
    if _TOTAL.fullmatch(first(values, "id") or first(values, "status")):
        return True
    if "id" in values:
        return False
    content = [cell for name in ("title", "text", "url") for cell in values.get(name, ())]
    return len(content) == 1 and bool(_TOTAL.fullmatch(content[0]))


def _recorded_kind(record: str) -> str:
    return "ad" if _AD_RECORD.search(record) else _RECORD_KINDS.get(fold(record), "other")


def _kind(values: Values, columns: dict[str, list[str]]) -> str:
    """What a row is, in a table that does not say."""
    placed = "campaign" in values or "group" in values
    if "extension" in values:
        return "other"
    if "title" in values or "ad_type" in values:
        return "ad"
    if placed and "keywords" in values and "text" not in values:
        return "keyword"
    if values.keys() & {"text", "landing_text", "url"}:
        return "other" if placed and "ad_type" in columns else "ad"
    if placed:
        return "other" if "id" in values else "group" if "group" in values else "campaign"
    footnote = len(values) == 1 and not _ID.fullmatch(first(values, "id") or "0")
    return "ad" if values.keys() & {"id", "keywords"} and not footnote else "other"


def _places(rows: list[Values], kinds: list[str]) -> list[Place]:
    """Each row's place. A bulk file may give it by the parent's id in place of names."""
    places = [(first(values, "campaign").casefold(), first(values, "group").casefold()) for values in rows]
    by_id: dict[tuple[str, str], Place] = {}
    linked = [
        number for number, values in enumerate(rows) if "parent" in values or kinds[number] == "campaign"
    ]
    for number in sorted(linked, key=lambda number: {"campaign": 0, "group": 1}.get(kinds[number], 2)):
        kind, (campaign, group) = kinds[number], places[number]
        id, parent = first(rows[number], "id"), first(rows[number], "parent")
        if kind == "campaign":
            places[number] = campaign or id, ""
        elif kind == "group":
            places[number] = by_id.get(("campaign", parent), (campaign, ""))[0], group or id
        else:
            places[number] = by_id.get(("group", parent), (campaign, group or parent))
        by_id[kind, id] = places[number]
    return places
