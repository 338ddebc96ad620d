"""Reads examples: ads that are already filed."""

from collections.abc import Iterable
from itertools import pairwise

from bayleaf.datasets.ads.reading import AdOptions, read_labelled
from bayleaf.datasets.io.tables import fold
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import CategoryPath
from bayleaf.engine.text import spreadsheet_safe


def read_examples(
    path: StrPath, ads: Iterable[Ad], options: AdOptions | None = None
) -> dict[str | Ad, CategoryPath]:
    """The category of each row that has one: by id for one of `ads`, and by `Ad` for any other with a title.

    A row stands for the ads with its id or, failing that, with its address or its title.
    """
    reading, by_id = read_labelled(path, options), {ad.id: ad for ad in ads}
    has_ids = "id" in reading.sources[0].columns
    by_url: dict[str, list[Ad]] = {}
    by_title: dict[str, list[Ad]] = {}
    for ad in by_id.values():
        by_url.setdefault(ad.url, []).append(ad)
        by_title.setdefault(fold(ad.title), []).append(ad)
    examples: dict[str | Ad, CategoryPath] = {}
    exact: dict[str | Ad, CategoryPath] = {}
    for row in (row for row in reading.ads if row.id in reading.categories):
        labels = tuple(map(_unescaped, reading.categories[row.id]))
        same = by_id.get(row.id) or by_id.get(_unescaped(row.id))
        if same and _alike(same, row):
            exact[same.id] = labels
            continue
        found = by_title.get(fold(row.title)) if fold(row.title) else by_url.get(row.url) if row.url else None
        keys: list[str | Ad] = [ad.id for ad in found or ()]
        examples |= dict.fromkeys(keys or [row if row.title else row.id if has_ids else row.url], labels)
    if not (examples or exact):
        raise BayleafError(f"No row of {path} has a category.")
    return examples | exact


def _alike(ad: Ad, row: Ad) -> bool:
    """Whether a row with an ad's id is that ad. Another file may number other ads in the same way."""
    first, second = (set(pairwise(fold(each.title))) for each in (ad, row))
    return 2 * len(first & second) >= min(len(first), len(second))


def _unescaped(cell: str) -> str:
    """Without the mark that `ads export` puts before what could be a formula."""
    return cell[1:] if spreadsheet_safe(cell[1:]) == cell else cell
