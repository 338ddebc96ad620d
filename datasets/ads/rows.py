"""Makes an ad of each ad row, with what its campaign and ad group hand down."""

from collections import Counter
from functools import cache

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.accounts import Account, Place
from bayleaf.datasets.ads.cells import Values, first
from bayleaf.datasets.ads.exports import listed
from bayleaf.datasets.ads.identity import AdRow, content
from bayleaf.datasets.ads.products import price_of
from bayleaf.datasets.ads.statuses import Statuses
from bayleaf.datasets.io.cells import first_url, image_url, tags
from bayleaf.datasets.io.dates import date_readings
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.text import counted

MAX_GROUP_KEYWORDS = 50  # the shortest, which are the most general
_NO_END = "2037-12-30"  # as Google Ads writes it


def ad_rows(
    account: Account, reports: list[Account], segmented: bool, wordless: bool
) -> tuple[list[AdRow], list[str]]:
    """The ads, and warnings. `wordless` keeps rows without words, as a file of true categories needs."""
    parts = (account, *reports)

    @cache
    def keywords_at(place: Place) -> list[str]:
        words = {word for part in parts for word in part.keywords.get(place, ())}
        return sorted(words, key=lambda word: (len(word), word))[:MAX_GROUP_KEYWORDS]

    @cache
    def period(starts: tuple[str, ...], ends: tuple[str, ...]) -> tuple[str, str]:
        last = min(filter(None, (dates[cell][0] for cell in ends)), default="")
        return max((dates[cell][1] for cell in starts), default=""), "" if last == _NO_END else last

    rows = [
        (_inheriting(values, place, parts), place, texts)
        for values, place in account.rows
        if (texts := cells.texts([*values.get("title", ()), *values.get("text", ())]))
        or wordless
        or values.keys() & {"keywords", "landing_text"}
    ]
    statuses = Statuses([values for values, _, _ in rows])
    dates, notes = _dates(
        [values for values, _, _ in rows], month_first=any(any(place) for _, place, _ in rows)
    )
    ads, repeats = [], Counter[object]()
    for values, place, texts in rows:
        starts, ends = period(values.get("starts", ()), values.get("ends", ()))
        own_tags = tags(values["tags"]) if "tags" in values else ()
        ad = Ad(
            cells.id_of(first(values, "id")),
            texts[0] if texts else "",
            cells.joined(texts[1:]),
            first_url(values["url"][0]) if "url" in values else "",
            cells.keywords((*values.get("keywords", ()), *own_tags, *keywords_at(place))),
            cells.landing_text(" ".join(values.get("landing_text", ()))),
            statuses.of(values, ends),
            image=next(filter(None, map(image_url, values["image"])), "") if "image" in values else "",
            price=price_of(values) if "price" in values or "sale_price" in values else "",
            starts=starts,
            ends=ends,
            product=cells.id_of(first(values, "product")),
        )
        ads.append(row := AdRow(ad, place, cells.levels(values.get("category", ()))))
        if not ad.id and not (segmented and any(place)):
            row.repeat = repeats[content(ad), place]
            repeats[content(ad), place] += 1

    for status in sorted(set(statuses.unknown.values())):
        words = listed(word for word, meant in statuses.unknown.items() if meant == status)
        notes.append(
            f"these statuses are unknown, and count as {'' if status == 'active' else 'not '}active: {words}."
        )
    if skipped := len(account.rows) - len(rows):
        notes.append(f"{counted(skipped, 'row')} without words made no ad.")
    return ads, notes


def _inheriting(values: Values, place: Place, parts: tuple[Account, ...]) -> Values:
    """A row's own word on its campaign or group comes first: another account may use the same names."""
    if not (any(place) or "campaign_status" in values or "group_status" in values):
        return values
    for column, owner in (("campaign_status", (place[0], "")), ("group_status", place)):
        handed = [found for part in parts if (found := part.handed_down.get(owner))]
        if column in values:
            handed = [*({**each, "status": ()} for each in handed), {"status": values[column]}]
        for each in handed:
            values = values | {name: (*values.get(name, ()), *found) for name, found in each.items()}
    return values


def _dates(rows: list[Values], month_first: bool) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """The earliest and the latest day that each cell may mean. Ad platforms put the month first."""
    written = list(
        {cell: None for values in rows for name in ("starts", "ends") for cell in values.get(name, ())}
    )
    dates, notes = {}, []
    for cell, (dmy, mdy) in zip(written, date_readings(written), strict=True):
        days = [mdy] if month_first and "/" in cell and mdy else [day for day in (dmy, mdy) if day] or [""]
        dates[cell] = min(days), max(days)
        if min(days) != max(days):
            notes = [
                f"{cell} may have the day or the month first, so ads run only on the days that fit both."
            ]
    return dates, notes
