"""Chooses what the box shows. A short box beats a wrong one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from bayleaf.engine.errors import UsageError
from bayleaf.engine.frames import ResultList
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.recommend.box.structure import (
    folder_of,
    is_ancestor,
    is_download,
    is_generated,
    is_home,
    is_listing,
    is_menu_page,
    is_mirror,
    original,
    section_of,
    serial_numbers,
    subject_of,
)
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Answer, Model, Recommendation, SharedWords, as_addresses
from bayleaf.engine.recommend.public import PublicModel
from bayleaf.engine.recommend.ranking import Ranked
from bayleaf.engine.recommend.rules import BoxRule

CONSIDERED = 40  # predictions
EVIDENCE_PAGES = 3  # the latest of a visit; the earlier ones are only left out
# The likeness that a link needs. Texts on one subject share several words, so there one word says less.
ONE_WORD_OF_TEXT, ONE_WORD, TWO_WORDS, THREE_WORDS = 0.4, 0.28, 0.2, 0.12
FAINT_PLACES = 5  # the first predictions, among which a likeness under TWO_WORDS may do
# Visits that tie two pages with no word in common: this share of those of the more viewed one, within limits.
SHARED_SHARE, FEWEST_SHARED, ENOUGH_SHARED = 0.1, 3, 5
# Only some pages lead anybody to a menu page, though all link to it: at least this share and this many.
MENU_SHARE, MENU_PAGES = 0.15, 20
# The most pages, and of the site, in a folder whose pages belong together.
SMALL_FOLDER, SMALL_SHARE = 25, 0.25
REMEMBERED_PAGES = 200_000

# Why a related page is left out.
SEEN, HOME, MENU, ANCESTOR = "seen", "home page", "linked from everywhere", "ancestor"
VARIANT, DUPLICATE, FILE = "variant", "near-duplicate", "file"


class Selection(NamedTuple):
    answer: Answer
    left_out: dict[str, str]  # the related pages that were passed over, and why


class _Page(NamedTuple):
    name: str
    number: int | None  # None if the model lacks it, or hides it
    original: str
    title: str | None  # if it is its own
    navigation: str | None  # HOME or MENU
    listing: bool
    one_word: float  # the likeness at which one shared word is enough
    file: bool
    subject: str  # by its address
    last: str  # the end of `subject`, which its repeats share


class Box:
    """`Box(model).recommend(viewed)` takes pages in click order: the last is the one that shows the box."""

    def __init__(self, model: Model) -> None:
        self.model = PublicModel.of(model)
        self._page = lru_cache(REMEMBERED_PAGES)(self._looked_up)
        self._barred = lru_cache(64)(self._barred_by)

    def recommend(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> ResultList[Recommendation]:
        return ResultList(self.answer(viewed, n).recommendations, Recommendation._fields)

    def answer(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> Answer:
        return self.select(viewed, n).answer

    def select(self, viewed: Iterable[str], n: int = LIST_LENGTH) -> Selection:
        if n < 1:
            raise UsageError("Ask for at least one recommendation.")
        model, left_out = self.model, dict[str, str]()
        addresses = as_addresses(viewed)
        visit = [self._page(model.name(address)) for address in addresses or [""]]
        here, earlier = visit[-1], zip(addresses[:-1], visit, strict=False)
        evidence = [address for address, page in earlier if not page.navigation] + addresses[-1:]
        rule = model.rules.box_rule(here.name, model.page_rule.host)
        pins = self._pins(rule, visit)[:n] if rule.pin or model.pins else []

        def choose(ranking: list[Ranked], shared_words: SharedWords) -> list[Ranked]:
            shown = fixed = [here, *map(self._page, pins)]
            for related in self._backed(ranking, shared_words), self._siblings(ranking, here):
                if len(shown) == len(fixed):
                    shown = self._distinct(
                        fixed, self._fit(related, visit, pins, rule, left_out), n + 1, left_out
                    )
            numbers = {page.number for page in shown}
            return [each for each in ranking if each[0] in numbers]

        barred = self._barred(rule, section_of(here.name) if rule.same_section else None)
        answer = model.answer(evidence[-EVIDENCE_PAGES:], max(CONSIDERED, 2 * n), False, barred, choose)
        links = answer.recommendations
        if pins or model.pins:
            links = model.led_by(pins, [each for each in links if each.page in pins or not each.pinned])
        return Selection(Answer(answer.evidence, answer.unknown, links, False, answer.notes), left_out)

    def popular(self, n: int = LIST_LENGTH) -> list[Recommendation]:
        """The most viewed pages beside those of the menu: what a site could show without a model."""
        ranked = self.model.recommend([], n + CONSIDERED)
        return [each for each in ranked if not self._page(each.page).navigation][:n]

    @cached_property
    def without_pins(self) -> "Box":
        """The same box, but for the pins that lead every list."""
        return Box(self.model.with_rules(replace(self.model.rules, pin=())))

    def _pins(self, rule: BoxRule, visit: list[_Page]) -> list[str]:
        """The page's own, and then those of every list, unless the page's rule blocks them."""
        model, viewed = self.model, {page.name for page in visit}
        general = (pin for pin in model.pins if not rule.blocks(pin, model.page_rule.host))
        names = dict.fromkeys([*map(model.name, rule.pin), *general])
        return [name for name in names if name not in viewed and name not in model.gone]

    def _backed(self, ranking: list[Ranked], shared_words: SharedWords) -> Iterator[_Page]:
        """The pages that visits or words tie firmly to the evidence."""
        pages, vouches_for = self.model.pages, self.model.ranker.vouches_for
        words: dict[int, tuple[str, ...]] = {}
        for place, ranked in enumerate(ranking):
            number, _, _, because, support, likeness, _, _ = ranked
            if vouches_for(ranked) and (likeness or not self._is_chance(support, number, because)):
                yield self._page(pages[number])
            elif likeness >= (THREE_WORDS if place < FAINT_PLACES else TWO_WORDS):
                page = self._page(pages[number])
                needed = 0 if likeness >= page.one_word else 2 if likeness >= TWO_WORDS else 3
                if needed and number not in words:
                    words = shared_words(ranking[place : place + LIST_LENGTH])
                if len(words.get(number, ())) >= needed and not page.listing:
                    yield page

    def _is_chance(self, shared: int, one: int, other: int) -> bool:
        """Whether a few curious people, or a crawler, explain the shared visits. 0 is for uncounted."""
        if not 0 < shared < ENOUGH_SHARED:
            return False
        visits = self.model.visits_per_page
        return shared < max(FEWEST_SHARED, SHARED_SHARE * max(visits.item(one), visits.item(other)))

    def _siblings(self, ranking: list[Ranked], here: _Page) -> Iterator[_Page]:
        """The other pages of a small folder whose name says something, such as the other talks in /talks."""
        if (folder := folder_of(here.original)) in self._small_folders:
            pages = self.model.pages
            alike = (self._page(pages[number]) for number, *_, likeness, _, _ in ranking if likeness)
            yield from (page for page in alike if folder_of(page.original) == folder and not page.listing)

    def _fit(
        self,
        related: Iterator[_Page],
        visit: list[_Page],
        pins: list[str],
        rule: BoxRule,
        left_out: dict[str, str],
    ) -> Iterator[_Page]:
        """Those that a visitor has no other ready way to."""
        model, here, seen = self.model, visit[-1].original, {page.original for page in visit}
        folder, among_files = folder_of(here), visit[-1].file and not visit[-1].name.endswith("/")
        for page in related:
            if page.name in pins or page.name in model.pins:
                continue
            is_above = is_ancestor(page.original, here) or (
                folder.endswith(page.last) and is_mirror(page.original, folder)
            )
            cause = page.navigation or (ANCESTOR if is_above else None)
            if page.file and (page.name.endswith("/") or not among_files):
                cause = cause or FILE
            if page.original in seen:
                left_out[page.name] = VARIANT if page.original == here else SEEN
            elif cause and not rule.allows(page.name, model.page_rule.host):
                left_out[page.name] = cause
            else:
                yield page

    def _distinct(
        self, kept: list[_Page], fit: Iterator[_Page], count: int, left_out: dict[str, str]
    ) -> list[_Page]:
        """Fills `kept` up to `count`, with pages that repeat none before them."""
        words, kept = self.model.ranker.words, kept.copy()
        while more := list(islice(fit, count - len(kept))):
            copies = words.copies([page.number for page in kept + more]) if words else []
            originals, titles = {page.original for page in kept}, {page.title for page in kept}
            lasts, compared = {page.last for page in kept}, kept + more
            for place, page in enumerate(more, len(kept)):
                twins = [compared[earlier] for later, earlier in copies if later == place]
                if (
                    page.original in originals
                    or (page.title and page.title in titles)
                    or (page.last in lasts and _is_repeat(page, kept))
                    or (twins and any(twin in kept and _serial(twin) == _serial(page) for twin in twins))
                ):
                    left_out[page.name] = DUPLICATE
                else:
                    kept.append(page)
                    originals.add(page.original)
                    titles.add(page.title)
                    lasts.add(page.last)
        return kept

    def _looked_up(self, name: str) -> _Page:
        model = self.model
        stem, hidden = original(name, model.numbers), name in model.blocked
        title = None if hidden else model.titles.get(name)
        in_menu = not hidden and name in self._menu
        title = None if title in self._stock_titles else title
        return _Page(
            name,
            None if hidden else model.numbers.get(name),
            stem,
            title,
            HOME if is_home(stem or name[:1]) else MENU if in_menu or is_menu_page(stem) else None,
            is_listing(name),
            ONE_WORD_OF_TEXT if name in model.openings else ONE_WORD,
            is_generated(name) or (is_download(name) and not title),
            subject := subject_of(stem),
            subject.rpartition("/")[2],
        )

    @cached_property
    def _menu(self) -> frozenset[str]:
        """By referrers where the logs have them, and by where visits go."""
        pages, shares = self.model.pages, self.model.linked_from
        usual = float(np.median([shares.get(page, 0.0) for page in pages])) if shares else 0
        least = max(3 * usual, min(max(MENU_SHARE, MENU_PAGES / len(pages)), 0.5))
        hubs = (pages[page] for page in self.model.ranker.hubs())
        return frozenset(hubs).union(page for page, share in shares.items() if share >= least)

    @cached_property
    def _small_folders(self) -> set[str]:
        pages = self.model.pages
        counts = Counter(folder_of(page.rstrip("/")) for page in pages)
        most = min(SMALL_FOLDER, SMALL_SHARE * len(pages))
        return {folder for folder, count in counts.items() if folder and count <= most}

    @cached_property
    def _stock_titles(self) -> set[str]:
        """Such as the site's name, on every page that has no title of its own."""
        counts, most = Counter(self.model.titles.values()), max(3, len(self.model.titles) / 10)
        return {title for title, count in counts.items() if count > most}

    def _barred_by(self, rule: BoxRule, section: str | None) -> Flags | None:
        if section is None:
            confined = rule.within or rule.block
            return rule.barred(self.model.pages, self.model.page_rule.host) if confined else None
        outside: Flags = self._sections != hash(section)
        return outside if (barred := self._barred(rule, None)) is None else outside | barred

    @cached_property
    def _sections(self) -> Ints:
        return np.array([hash(section_of(page)) for page in self.model.pages])


def _is_repeat(page: _Page, kept: list[_Page]) -> bool:
    """Whether its address shows it to be one of these again. The first has the box, and titles overrule."""
    here = kept[0]
    if not (page.title and here.title) and is_mirror(page.original, here.original):
        return True
    others = (each.subject for each in kept[1:] if not (page.title and each.title))
    return any(is_mirror(page.subject, other) for other in others)


def _serial(page: _Page) -> list[str]:
    return serial_numbers(page.title or page.name)
