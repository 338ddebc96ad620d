"""Makes an ad of each ad row, with what its campaign and ad group hand down."""

from collections import Counter
from datetime import date
from functools import cache

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.accounts import Account, Place
from bayleaf.datasets.ads.cells import Values
from bayleaf.datasets.ads.exports import listed
from bayleaf.datasets.ads.identity import AdRow, content
from bayleaf.datasets.ads.products import price_of
from bayleaf.datasets.ads.statuses import judge_statuses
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
    def keywords_at(place: Place) -> tuple[str, ...]:
        words = {word for part in parts for word in part.keywords.get(place, ())}
        return tuple(sorted(words, key=lambda word: (len(word), word))[:MAX_GROUP_KEYWORDS])

    @cache
    def handed_down(place: Place, own: tuple[bool, ...]) -> Values:
        """A row's `own` word on its campaign or group comes first: another account may use the same names."""
        values: Values = {}
        for owner, is_told in zip(((place[0], ""), place), own, strict=True):
            for part in parts if any(place) else ():
                handed = part.handed_down.get(owner, {})
                values = _joined(values, handed | {"status": ()} if is_told else handed)
        return {name: found for name, found in values.items() if found}

    rows, places, all_texts = [], [], []
    for values, place in account.rows:
        texts = cells.texts(values.get("title", ()) + values.get("text", ()))
        if texts or wordless or "keywords" in values or "landing_text" in values:
            own = values.get("campaign_status", ()), values.get("group_status", ())
            values = _joined(values, handed_down(place, (bool(own[0]), bool(own[1]))))
            rows.append(_joined(values, {"status": own[0] + own[1]}) if any(own) else values)
            places.append(place)
            all_texts.append(texts or [""])
    present = set[str]().union(*rows)
    statuses, unknown = judge_statuses(rows, present)
    periods, notes = _periods(rows if present & {"starts", "ends"} else [], any(map(any, places)))
    ads, repeats, today = [], Counter[object](), date.today().isoformat()
    for values, place, texts, status in zip(rows, places, all_texts, statuses, strict=True):
        get = values.get
        starts, ends = periods.get((get("starts", ()), get("ends", ())), ("", "")) if periods else ("", "")
        words = get("keywords", ()) + (tuple(tags(values["tags"])) if "tags" in values else ())
        ad = Ad(
            cells.id_of(values["id"][0]) if "id" in values else "",
            texts[0],
            cells.joined(texts[1:]),
            first_url(values["url"][0]) if "url" in values else "",
            cells.keywords(words + keywords_at(place)),
            cells.landing_text(" ".join(values["landing_text"])) if "landing_text" in values else "",
            "paused" if status == "active" and "" < ends < today else status,
            next(filter(None, map(image_url, values["image"])), "") if "image" in values else "",
            price_of(values) if "price" in values or "sale_price" in values else "",
            starts,
            ends,
            cells.id_of(values["product"][0]) if "product" in values else "",
        )
        ads.append(row := AdRow(ad, place, cells.levels(get("category", ()))))
        if not ad.id and not (segmented and any(place)):
            row.repeat = repeats[same := (content(ad), place)]
            repeats[same] = row.repeat + 1

    for status in sorted(set(unknown.values())):
        listing = listed(word for word, meant in unknown.items() if meant == status)
        meaning = "active" if status == "active" else "not active"
        notes.append(f"these statuses are unknown, and count as {meaning}: {listing}.")
    if skipped := len(account.rows) - len(rows):
        notes.append(f"{counted(skipped, 'row')} without words made no ad.")
    return ads, notes


def _joined(values: Values, more: Values) -> Values:
    return values | {name: values.get(name, ()) + found for name, found in more.items()} if more else values


def _periods(rows: list[Values], month_first: bool) -> tuple[dict[object, tuple[str, str]], list[str]]:
    """The days that fit all of a row's start and end cells. Ad platforms put the month first."""
    pairs = dict.fromkeys((values.get("starts", ()), values.get("ends", ())) for values in rows)
    written = list({cell: None for starts, ends in pairs for cell in starts + ends})
    days, notes = {}, []
    for cell, (dmy, mdy) in zip(written, date_readings(written), strict=True):
        days[cell] = {mdy} if month_first and "/" in cell and mdy else {dmy, mdy} - {""}
        if len(days[cell]) > 1:
            notes = [
                f"{cell} may have the day or the month first, so ads run only on the days that fit both."
            ]
    return {
        (starts, ends): (
            max((day for cell in starts for day in days[cell]), default=""),
            min((day for cell in ends for day in days[cell] if day != _NO_END), default=""),
        )
        for starts, ends in pairs
    }, notes
