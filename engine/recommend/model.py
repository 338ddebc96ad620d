"""A learned site: answers what else, or what next, a visitor will view."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self, cast

import numpy as np

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import StrPath
from bayleaf.engine.frames import ResultList, frame_of
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.addresses import spellings
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.ranking import (
    BY_CONTENT,
    BY_VISITS,
    FILLER,
    MOST_STRANGERS,
    NO_PAGE,
    NO_PAGES,
    Query,
    Ranked,
    as_set,
    best_pages,
    filler,
)
from bayleaf.engine.recommend.rules import Rules
from bayleaf.engine.recommend.storage import StoredModel, read_model, write_model
from bayleaf.engine.recommend.text.index import Neighbours
from bayleaf.engine.recommend.text.words import PageWords, TermRow
from bayleaf.engine.text import counted

Basis = Literal["visits", "content", "popular", "pinned"]
SharedWords = Callable[[list[Ranked]], dict[int, tuple[str, ...]]]  # for each page, with its evidence
Chooser = Callable[[list[Ranked], SharedWords], list[Ranked]]
_BASES: dict[int, Basis] = {FILLER: "popular", BY_VISITS: "visits", BY_CONTENT: "content"}
_BECAUSE = attrgetter("because")


class Recommendation(NamedTuple):
    page: str
    title: str | None
    probability: float
    lift: float  # the probability over what it would be without evidence
    because: str | None  # the evidence page that most drove it; None if no evidence raised it
    support: int | None = None  # the blend's count of visits that viewed both it and `because`
    pinned: bool = False
    basis: Basis = "popular"
    words: tuple[str, ...] = ()  # that it shares with `because`
    likeness: float = 0.0  # the cosine of its words with those of `because`, if it is among the closest
    via: tuple[str, ...] = ()  # the pages that lead to it from `because`, if nothing ties the two directly
    image: str | None = None
    date: str | None = None

    def to_json(self) -> dict[str, Any]:
        """As `_asdict`, in a third of the time."""
        page, title, probability, lift, because, support, pinned, basis, words, likeness, via, image, date = (
            self
        )
        return {
            "page": page,
            "title": title,
            "probability": probability,
            "lift": lift,
            "because": because,
            "support": support,
            "pinned": pinned,
            "basis": basis,
            "words": words,
            "likeness": likeness,
            "via": via,
            "image": image,
            "date": date,
        }

    @property
    def reason(self) -> str:
        if self.pinned or not self.because:
            return "pinned" if self.pinned else "popular"
        facts = [counted(self.support, "visit")] if self.support else []
        if self.words:
            facts.insert(len(facts) if self.basis == "visits" else 0, f"shares {', '.join(self.words)}")
        if self.via:
            facts.append(f"by way of {' and '.join(self.via)}")
        return f"{self.because} ({'; '.join(facts)})" if facts else self.because


class _Strangers(NamedTuple):
    """Pages of evidence that the model lacks, and that have the words of some that it knows."""

    addresses: Sequence[str] = ()
    rows: Sequence[TermRow] = ()
    neighbours: Neighbours | None = None


_NO_STRANGERS = _Strangers()


class Answer(NamedTuple):
    evidence: list[str]
    unknown: list[str]
    recommendations: list[Recommendation]
    popular: bool  # nothing in the evidence speaks for any of them: they are filler
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"recommendations": [each.to_json() for each in self.recommendations]}

    def to_frame(self) -> Any:
        return frame_of(self.recommendations, Recommendation._fields)


@dataclass(frozen=True, eq=False, repr=False)
class Model(StoredModel):
    rules: Rules = field(default_factory=Rules)  # the owner's, given at each use and never stored

    def recommend(
        self, evidence: Iterable[str], n: int = LIST_LENGTH, next: bool = False
    ) -> ResultList[Recommendation]:
        """The `n` pages most likely to be viewed too or, with `next`, to be the next new page."""
        return ResultList(self.answer(evidence, n, next).recommendations, Recommendation._fields)

    def answer(
        self,
        evidence: Iterable[str],
        n: int = LIST_LENGTH,
        next: bool = False,
        without: Flags | None = None,
        choose: Chooser | None = None,
    ) -> Answer:
        """`recommend`, with what became of the evidence.

        `without` flags more of `pages` to leave out, and `choose` picks from the `n` that are found.
        """
        if n < 1:
            raise UsageError("Ask for at least one recommendation.")
        if next and not self.ordered:
            raise BayleafError(
                "This model cannot tell the next page: its visits had no real click order. "
                "Leave out `next=`, or train on a log or a table with times."
            )
        addresses = as_addresses(evidence)
        numbers = self._evidence_numbers(addresses)
        clicks = [number for number in numbers if number is not None]
        viewed, unknown, strangers = [self.pages[page] for page in dict.fromkeys(clicks)], [], _NO_STRANGERS
        if len(clicks) < len(numbers):
            unknown = list(
                {each: 0 for each, number in zip(addresses, numbers, strict=True) if number is None}
            )
            strangers = self._read(self._readable(unknown[-MOST_STRANGERS:]))
            extra = {address: number for number, address in enumerate(strangers.addresses, len(self.pages))}
            found = map(extra.get, addresses, numbers)
            clicks = [number for number in found if number is not None]
        pins, pinned = self._pins_besides(viewed + unknown, n) if self.pins else ([], NO_PAGES)
        barred = self._barred if without is None else self._barred | without
        asked = np.array(clicks if next else sorted(set(clicks)), np.int32)
        query = Query(asked, n, next, barred, pinned, strangers.neighbours)
        ranking = self.ranker.explained(query) if clicks else self._popular(query)
        if choose:
            ranking = choose(ranking, partial(self._shared_words, strangers=strangers))
        results = self._described(ranking, strangers)
        if not clicks:
            results = [each._replace(lift=1.0) for each in results]
        if pins:
            results = self.led_by(pins, results)[:n]
        popular = not any(map(_BECAUSE, results[len(pins) :]))
        return Answer(viewed, unknown, results, popular, self._caveats[bool(next)].copy() if clicks else [])

    def probabilities(self, evidence: Iterable[str]) -> Floats:
        """The network's posterior of every page, in the order of `pages`."""
        known = [number for number in self._evidence_numbers(as_addresses(evidence)) if number is not None]
        return self.network.posteriors(as_set(np.array(known)))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Where each name stands in `pages`."""
        return {page: number for number, page in enumerate(self.pages)}

    @cached_property
    def pins(self) -> list[str]:
        """The pages that lead every list."""
        return [pin for pin in dict.fromkeys(map(self.name, self.rules.pin)) if pin not in self.gone]

    def led_by(self, pins: Sequence[str], results: list[Recommendation]) -> list[Recommendation]:
        """A pinned page that the model lacks is shown all the same."""
        rest = {result.page: result for result in results}
        leaders = [rest.pop(pin, self.suggestion(pin)) for pin in pins]
        return [leader._replace(pinned=True, basis="pinned") for leader in leaders] + list(rest.values())

    def suggestion(self, page: str) -> Recommendation:
        """A page with its title, image and date, and no reason."""
        image, date = self.images.get(page), self.dates.get(page)
        return Recommendation(page, self.titles.get(page), 0.0, 0.0, None, image=image, date=date)

    def name(self, address: str) -> str:
        """The page's name, whether or not the model knows it."""
        number = self.number(address)
        return self.page_rule.normalise(address) or address if number is None else self.pages[number]

    def number(self, page: str) -> int | None:
        """Where a page, by its name or any address of it, stands in `pages`."""
        number = self.numbers.get(page)
        if number is None and (name := self.page_rule.normalise(page)):
            return next(
                (self.numbers[each] for each in (name, *spellings(name)) if each in self.numbers), None
            )
        return number

    def with_rules(self, rules: Rules) -> Self:
        return replace(self, rules=rules)

    def save(self, path: StrPath) -> None:
        write_model(self, path)

    def summary(self) -> dict[str, Any]:
        return {
            "learner": self.learner,
            "visits": self.visit_count,
            "pages": len(self.pages),
            "arcs": len(self.network.arcs),
            "ordered": self.ordered,
            "synthetic": self.synthetic,
            "exact": self.network.exact,
            "facts": self.network.facts,
            "notes": self.notes,
        }

    @property
    def notes(self) -> list[str]:
        """What a user should know about how the model was learned."""
        return [*self.network.notes, *self.ranker.notes]

    def __repr__(self) -> str:
        return f"<Model: {self.learner}, {len(self.pages):,} pages, {self.visit_count:,} visits>"

    def __str__(self) -> str:
        """With its most viewed pages, and its notes."""
        pages = (
            (
                self.pages[page],
                self.titles.get(self.pages[page]),
                counted(self.visits_per_page[page], "visit"),
            )
            for page in np.argsort(-self.visits_per_page, kind="stable")[:LIST_LENGTH]
        )
        rows = ("  " + "  ".join(filter(None, page)) for page in pages)
        return "\n".join([repr(self)[1:-1], *rows, *self.notes])

    @cached_property
    def _shares(self) -> Floats:
        """Of the visits, for each page. Without any, the pages share alike."""
        return (self.visits_per_page + 0.5) / (self.visit_count + 1 if self.visit_count else len(self.pages))

    @cached_property
    def _priors(self) -> list[float]:
        priors = self.network.priors if self.visit_count else self._shares
        if self.ranker.words:  # words give a new page a real chance, so compare it with an average page
            priors = np.where(self.visits_per_page > 0, priors, priors.mean())
        return cast(list[float], priors.tolist())

    @cached_property
    def _blocked(self) -> Flags:
        return self.rules.blocked(self.pages, self.page_rule.host)

    @cached_property
    def _barred(self) -> Flags:
        barred = self._blocked.copy()
        barred[[self.numbers[page] for page in (*self.gone, *self.pins) if page in self.numbers]] = True
        return barred

    def _pins_besides(self, evidence: list[str], n: int) -> tuple[list[str], Ints]:
        """The pages that lead this list, and the numbers of those that the model knows."""
        viewed = set(map(self.name, evidence))
        pins = [pin for pin in self.pins if pin not in viewed][:n]
        return pins, np.array([self.numbers[pin] for pin in pins if pin in self.numbers], np.int32)

    def _evidence_numbers(self, addresses: list[str]) -> list[int | None]:
        return list(map(self.number, addresses))

    def _readable(self, addresses: list[str]) -> list[str]:
        """Those of the unknown pages whose words may be used."""
        return addresses

    def _read(self, addresses: list[str]) -> _Strangers:
        names = {name: each for each in sorted(addresses) if (name := self.page_rule.normalise(each))}
        if not (names and self.ranker.words):
            return _NO_STRANGERS
        rows, (similar, cosines) = self.ranker.words.read(tuple(names))
        if not (kept := np.flatnonzero(cosines[:, 0]).tolist()):
            return _NO_STRANGERS
        addresses = list(names.values())
        neighbours = Neighbours(similar[kept], cosines[kept])
        return _Strangers([addresses[each] for each in kept], [rows[each] for each in kept], neighbours)

    def _popular(self, query: Query) -> list[Ranked]:
        shares = self._shares
        return [filler(page, float(shares[page])) for page in best_pages(shares, query).tolist()]

    def _described(self, ranking: list[Ranked], strangers: _Strangers) -> list[Recommendation]:
        names, priors, results = self.pages, self._priors, []
        titles, images, dates = self.titles, self.images, self.dates
        words = self._shared_words(ranking, strangers) if self.ranker.words else {}
        for page, probability, basis, driver, support, cosine, first, second in ranking:
            name, because = names[page], None
            if driver != NO_PAGE:
                because = names[driver] if driver < len(names) else strangers.addresses[driver - len(names)]
            via = () if first == NO_PAGE else (names[first], *([] if second == NO_PAGE else [names[second]]))
            fields = (
                name,
                titles.get(name),
                probability,
                probability / priors[page],
                because,
                support or None,
                False,
                _BASES[basis],
                words[page] if cosine else (),
                cosine,
                via,
                images.get(name),
                dates.get(name),
            )
            results.append(tuple.__new__(Recommendation, fields))  # twice as quick as the constructor
        return results

    def _shared_words(self, ranking: list[Ranked], strangers: _Strangers) -> dict[int, tuple[str, ...]]:
        """For each page that is like the evidence that drove it."""
        words, alike = cast(PageWords, self.ranker.words), defaultdict(list)
        shared: dict[int, tuple[str, ...]] = {}
        for page, _, _, because, _, cosine, _, _ in ranking:
            if cosine:
                alike[because].append(page)
        for because, pages in alike.items():
            row = words.row(because) if because < len(words) else strangers.rows[because - len(words)]
            shared.update(zip(pages, words.shared(row, pages), strict=True))
        return shared

    @cached_property
    def _caveats(self) -> tuple[list[str], list[str]]:
        """For what else is viewed, and for the next page."""
        rough = "These probabilities are approximate: the network is too dense for exact inference."
        orderless = f"The {self.learner} learner ignores click order. Train the blend for the next page."
        caveats = [] if self.network.exact else [rough]
        return caveats, caveats if self.ranker.knows_order else [*caveats, orderless]


def as_addresses(pages: Iterable[str]) -> list[str]:
    """One string is one page, and not a page for each of its letters."""
    return [pages] if isinstance(pages, str) else list(map(str, pages))


def load_model(path: StrPath) -> Model:
    return Model(**vars(read_model(path)))
