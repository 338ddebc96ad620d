"""Finds the ads among an export's rows, and what they inherit from their campaigns and ad groups."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.products import without_variants
from bayleaf.datasets.ads.statuses import status_of
from bayleaf.datasets.io.cells import Values, first, values_of
from bayleaf.datasets.io.tables import Table, fold

_TOTAL = re.compile(r"(grand |sub)?totals?( ?[:\-–].*)?|(合計|総計|小計)( ?[:：\-(（].*)?", re.IGNORECASE)
_ID = re.compile(r"\w[\w.:-]*")
_NEGATIVE = re.compile("negative|除外|対象外", re.IGNORECASE)
_AD_RECORD = re.compile(r"((?<![A-Za-z])(?i:ad)|Ad|広告)$")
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
    rows = [each for each in values_of((row.cells for row in table.rows), columns) if not _is_total(each)]
    kinds = [_recorded_kind(first(values, "record")) for values in rows] if "record" in columns else []
    # In other tables, a column "Type" holds match types, ad formats or kinds of product.
    bulk = "ad" in kinds and ("parent" in columns or not {"campaign", "group", "keyword"}.isdisjoint(kinds))
    if not bulk and columns.keys() & _SHOP_FIELDS and not columns.keys() & {"campaign", "group"}:
        rows = without_variants(rows, "tracker" in columns)
    kinds = kinds if bulk else [_kind(values, columns) for values in rows]
    account, described = Account(), set[Place]()
    for values, kind, place in zip(rows, kinds, _places(rows, kinds), strict=True):
        if kind == "ad":
            account.rows.append((values, place))
        elif kind == "keyword":
            negative = _NEGATIVE.search(first(values, "match_type") + first(values, "record"))
            if not negative and "removed" not in map(status_of, values.get("status", ())):
                account.keywords[place].update(cells.keywords(values.get("keywords", ())))
        elif kind in ("campaign", "group") and place not in described:
            described.add(place)  # later rows are its targets and assets
            said = [cell for name in ("status", "state", "published") for cell in values.get(name, ())]
            own = {"starts": values.get("starts"), "ends": values.get("ends")}
            own["status"] = tuple(said) if bulk or f"{kind}_status" not in columns else None
            account.handed_down[place] |= {f"{kind}_{name}": found for name, found in own.items() if found}
        if "campaign_status" in values and place[0]:
            account.handed_down[place[0], ""]["campaign_status"] = values["campaign_status"]
        if "group_status" in values and place[1]:
            account.handed_down[place]["group_status"] = values["group_status"]
    return account


def _is_total(values: Values) -> bool:
    """An ad may be called "Total: Football", but then it has an id or other content too."""
    if _TOTAL.fullmatch(first(values, "id") or first(values, "status")):
        return True
    if "id" in values:
        return False
    content = values.get("title", ()) + values.get("text", ()) + values.get("url", ())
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
