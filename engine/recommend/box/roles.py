"""What each page is to the box: navigation, a listing, a file, or another view of some page."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayleaf.engine.recommend.box.structure import (
    folder_of,
    has_label,
    is_category,
    is_download,
    is_generated,
    is_home,
    is_listing,
    is_menu_page,
    original,
    section_of,
    subject_of,
)
from bayleaf.engine.recommend.public import PublicModel

# Only some pages lead anybody to a menu page, though all link to it: at least this share and this many.
MENU_SHARE, MENU_PAGES = 0.15, 20
# The most pages, and of the site, in a folder whose pages belong together.
SMALL_FOLDER, SMALL_SHARE = 25, 0.25
# The least pages, and of the views, in a section whose front page is surely in the menu.
MAIN_SECTION, MAIN_SHARE = 4, 0.05
RARE_SHARE = 0.25  # of the views. Where nameless pages have more, they are what the site is made of

HOME, MENU = "home page", "linked from everywhere"


class PageRole(NamedTuple):
    name: str
    number: int | None  # None if the model lacks it, or hides it
    original: str  # the name that it shares with its variants
    title: str | None  # if it is its own
    navigation: str | None  # HOME or MENU
    listing: bool
    category: bool
    front: bool  # of a main section, such as /events
    file: bool
    nameless: bool  # a link to it could show only its address, unlike most on the site
    subject: str  # by its address
    slug: str  # the end of `subject`, which its mirrors and releases share


class Roles:
    def __init__(self, model: PublicModel) -> None:
        self.model = model

    def of(self, name: str) -> PageRole:
        model = self.model
        stem, hidden = original(name, model.numbers), name in model.blocked
        title = None if hidden else self._title(name)
        in_menu = is_menu_page(stem) or (not hidden and name in self._menu)
        subject = subject_of(stem)
        return PageRole(
            name=name,
            number=None if hidden else model.numbers.get(name),
            original=stem,
            title=title,
            navigation=HOME if is_home(stem or name[:1]) else MENU if in_menu else None,
            listing=is_listing(name),
            category=is_category(stem),
            front=stem in self._main_sections,
            file=is_generated(name) or (is_download(name) and not title),
            nameless=not (title or has_label(name)) and self._has_names,
            subject=subject,
            slug=subject.rpartition("/")[2],
        )

    def _title(self, page: str) -> str | None:
        title = self.model.titles.get(page)
        return None if title in self._stock_titles else title

    @cached_property
    def _menu(self) -> frozenset[str]:
        """By referrers where the logs have them, and by where visits go."""
        pages, shares = self.model.pages, self.model.linked_from
        usual = float(np.median([shares.get(page, 0.0) for page in pages])) if shares else 0
        least = max(3 * usual, min(max(MENU_SHARE, MENU_PAGES / len(pages)), 0.5))
        hubs = (pages[page] for page in self.model.ranker.hubs())
        return frozenset(hubs).union(page for page, share in shares.items() if share >= least)

    @cached_property
    def _main_sections(self) -> set[str]:
        pages, views = defaultdict[str, list[str]](list), Counter[str]()
        for page, visits in zip(self.model.pages, self.model.visits_per_page.tolist(), strict=True):
            if page not in self.model.blocked:
                pages[section := section_of(page)].append(page)
                views[section] += visits + 1
        least = MAIN_SHARE * views.total()
        return {each for each in pages if views[each] >= least and self._are_several(pages[each])}

    def _are_several(self, pages: list[str]) -> bool:
        """Enough for a main section. The later pages and print views of one article count as one."""
        originals = set()
        for page in pages:
            originals.add(original(page, self.model.numbers))
            if len(originals) >= MAIN_SECTION:
                return True
        return False

    @cached_property
    def _has_names(self) -> bool:
        model = self.model
        nameless = [not (self._title(page) or has_label(page)) for page in model.pages]
        return bool(model.visits_per_page[nameless].sum() < RARE_SHARE * model.visits_per_page.sum())

    @cached_property
    def small_folders(self) -> set[str]:
        pages = self.model.pages
        counts = Counter(folder_of(page.rstrip("/")) for page in pages)
        most = min(SMALL_FOLDER, SMALL_SHARE * len(pages))
        small = (folder for folder, count in counts.items() if folder and count <= most)
        return {folder for folder in small if not folder.rpartition("/")[2].isdecimal()}  # not a date

    @cached_property
    def _stock_titles(self) -> set[str]:
        """Such as the site's name, on every page that has no title of its own."""
        counts, most = Counter(self.model.titles.values()), max(3, len(self.model.titles) / 10)
        return {title for title, count in counts.items() if count > most}
