"""Synthetic ads for the demo site's shelves."""

from collections.abc import Iterator
from random import Random

from bayleaf.datasets.demo.site import HOST, Shelf, demo_site
from bayleaf.engine.taxonomy.ad import Ad

_ENGLISH = (
    ["{}", "Buy {}", "{} Offer", "Our Best {}", "{} Online", "New: {}", "{} for Less"],
    ["Free delivery.", "Order today.", "Save 15% this week.", "Easy returns.", "", "", ""],
)
_JAPANESE = (["{}", "{}の通販", "人気の{}", "{}が今だけお得"], ["送料無料。", "本日発送。", "", ""])
_STATUSES = {17: "paused", 29: "out of stock"}  # of each 40 ads
_FILED_EVERY = 12


def demo_ads(seed: int = 0) -> list[Ad]:
    return [ad for ad, _ in labelled_demo_ads(seed)]


def labelled_demo_ads(seed: int = 0) -> list[tuple[Ad, tuple[str, str]]]:
    """Each ad with its true category: the department and the shelf that it was made for."""
    random = Random(seed)
    drafts = [(shelf, *draft) for shelf in demo_site().shelves.values() for draft in _drafts(shelf, random)]
    drafts.sort(key=lambda _: random.random())
    return [
        (
            Ad(
                f"ad{number:03}",
                title,
                text,
                f"https://{HOST}{path}",
                (shelf.page.title.lower(),) if number % 2 else (),
                status=_STATUSES.get(number % 40, "active"),
            ),
            (shelf.department.title, shelf.page.title),
        )
        for number, (shelf, title, text, path) in enumerate(drafts, 1)
    ]


def demo_categories() -> list[str]:
    """The shop's own: its departments and shelves."""
    return [f"{shelf.department.title} > {shelf.page.title}" for shelf in demo_site().shelves.values()]


def demo_examples() -> dict[str, tuple[str, str]]:
    """The ads that the shop has filed so far, by id."""
    return {ad.id: category for ad, category in labelled_demo_ads()[::_FILED_EVERY]}


def _drafts(shelf: Shelf, random: Random) -> Iterator[tuple[str, str, str]]:
    """A title, a text and a landing page: twice for each product and for the shelf itself."""
    english = shelf.page.title.isascii()
    headlines, offers = _ENGLISH if english else _JAPANESE
    for page in (*shelf.products, shelf.page):
        for headline in _some(headlines, 2, random):
            sentences = [*_some(shelf.claims, 2, random), *_some(offers, 1, random)]
            yield headline.format(page.title), (" " if english else "").join(sentences).strip(), page.path


def _some(choices: list[str], count: int, random: Random) -> list[str]:
    """Unlike `Random.sample`, this is sure to draw the same in every Python."""
    return sorted(choices, key=lambda _: random.random())[:count]
