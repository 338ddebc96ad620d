"""Makes an ad of each ad row, with what its campaign and ad group hand down."""

from collections import ChainMap, Counter
from datetime import date
from functools import cache
from itertools import chain

from bayleaf.datasets.ads import cells
from bayleaf.datasets.ads.accounts import Account, Place
from bayleaf.datasets.ads.exports import listed
from bayleaf.datasets.ads.identity import AdRow, made_id
from bayleaf.datasets.ads.products import price_of
from bayleaf.datasets.ads.statuses import judge_statuses
from bayleaf.datasets.io.cells import Values, first, first_url, image_url, tags
from bayleaf.datasets.io.dates import date_readings
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.text import counted

MAX_GROUP_KEYWORDS = 50  # the shortest, which are the most general
_DATES = [f"{owner}{name}" for name in ("starts", "ends") for owner in ("", "campaign_", "group_")]
_NO_END = {"2037-12-30", "2037-12-31"}  # as Google and Yahoo write it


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
    def handed_down(place: Place) -> Values:
        owners = ((place[0], ""), place) if any(place) else ()
        return {**ChainMap(*(part.handed_down.get(owner, {}) for part in parts for owner in owners))}

    # A row's own word on its campaign or group comes first: another account may use the same names.
    rows = [
        (handed_down(place) | values, place, texts or [""])
        for values, place in account.rows
        if (texts := cells.texts(values.get("title", ()) + values.get("text", ())))
        or wordless
        or values.keys() & {"keywords", "landing_text"}
    ]
    statuses, unknown = judge_statuses([values for values, _, _ in rows])
    periods, notes = _periods([values for values, _, _ in rows], any(any(place) for _, place, _ in rows))
    ads, repeats, today = [], Counter[object](), date.today().isoformat()
    for (values, place, texts), status, (starts, ends) in zip(rows, statuses, periods, strict=True):
        title, text, url = texts[0], cells.joined(texts[1:]), first_url(first(values, "url"))
        id, repeat = cells.id_of(first(values, "id")), None
        if not id:
            id, repeat = made_id(title, text, url), repeats.get(same := (title, text, url, place), 0)
            repeats[same] = repeat + (not (segmented and any(place)))
        labels = tuple(tags(values["tags"])) if "tags" in values else ()
        ad = Ad(
            *(id, title, text, url),
            cells.keywords(values.get("keywords", ()) + labels + keywords_at(place)),
            cells.landing_text(" ".join(values["landing_text"])) if "landing_text" in values else "",
            "paused" if status == "active" and "" < ends < today else status,
            next(filter(None, map(image_url, values["image"])), "") if "image" in values else "",
            price_of(values) if "price" in values or "sale_price" in values else "",
            *(starts, ends),
            cells.id_of(values["product"][0]) if "product" in values else "",
        )
        ads.append(AdRow(ad, place, cells.levels(values.get("category", ())), repeat))

    for status in sorted(set(unknown.values())):
        listing = listed(word for word, meant in unknown.items() if meant == status)
        meaning = "active" if status == "active" else "not active"
        notes.append(f"these statuses are unknown, and count as {meaning}: {listing}.")
    if skipped := len(account.rows) - len(rows):
        notes.append(f"{counted(skipped, 'row')} without words made no ad.")
    return ads, notes


def _periods(rows: list[Values], month_first: bool) -> tuple[list[tuple[str, str]], list[str]]:
    """For each row, the days that fit all its start and end cells. Ad platforms put the month first."""
    said = [tuple(map(values.get, _DATES)) for values in rows]
    written = list({cell: None for kind in dict.fromkeys(said) for found in kind for cell in found or ()})
    days = {
        cell: {mdy} if month_first and "/" in cell and mdy else {dmy, mdy} - {""}
        for cell, (dmy, mdy) in zip(written, date_readings(written), strict=True)
    }

    @cache
    def period(*kind: tuple[str, ...] | None) -> tuple[str, str]:
        found = [{day for cell in each or () for day in days[cell]} - _NO_END for each in kind]
        return max(chain(*found[:3]), default=""), min(chain(*found[3:]), default="")

    note = "{} may have the day or the month first, so ads run only on the days that fit both."
    return [period(*kind) for kind in said], [note.format(cell) for cell in days if len(days[cell]) > 1][-1:]
