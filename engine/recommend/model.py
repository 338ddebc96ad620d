"""A learned site: answers what else, or what next, a visitor will view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import numpy as np

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import StrPath
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.addresses import spellings
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.ranking import (
    NO_PAGE,
    NO_PAGES,
    Query,
    Ranked,
    as_set,
    best_pages,
)
from bayleaf.engine.recommend.rules import Rules
from bayleaf.engine.recommend.storage import StoredModel, read_model, write_model
from bayleaf.engine.text import counted


class Recommendation(NamedTuple):
    page: str
    title: str | None
    probability: float
    lift: float  # the probability over what it would be without evidence
    because: str | None  # the evidence page that most drove it; None if no evidence raised it
    support: int | None = None  # the blend's count of visits that back `because`
    pinned: bool = False

    @property
    def reason(self) -> str:
        if self.pinned or not self.because:
            return "pinned" if self.pinned else "popular"
        return f"{self.because} ({counted(self.support, 'visit')})" if self.support else self.because


class Answer(NamedTuple):
    evidence: list[str]
    unknown: list[str]
    recommendations: list[Recommendation]
    popular: bool  # no evidence was usable, so these are just the most viewed pages
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"recommendations": [each._asdict() for each in self.recommendations]}


@dataclass(frozen=True, eq=False, repr=False)
class Model(StoredModel):
    rules: Rules = field(default_factory=Rules)  # the owner's, given at each use and never stored

    def recommend(
        self, evidence: Iterable[str], n: int = LIST_LENGTH, next: bool = False
    ) -> list[Recommendation]:
        """The `n` pages most likely to be viewed too or, with `next`, to be the next new page."""
        return self.answer(evidence, n, next).recommendations

    def answer(self, evidence: Iterable[str], n: int = LIST_LENGTH, next: bool = False) -> Answer:
        """`recommend`, with what became of the evidence."""
        if n < 1:
            raise UsageError("Ask for at least one recommendation.")
        if next and not self.ordered:
            raise BayleafError(
                "This model cannot tell the next page: its visits had no real click order. "
                "Leave out `next=`, or train on a log or a table with times."
            )
        clicks, unknown = self._resolve(evidence)
        known = list(dict.fromkeys(clicks))
        viewed = [self.pages[page] for page in known]
        pins, pinned = self._pins_besides(viewed + unknown, n) if self._pins else ([], NO_PAGES)
        query = Query(np.array(clicks if next else sorted(known), np.int32), n, next, self._barred, pinned)
        results = self._described(self.ranker.explained(query)) if known else self._popular(query)
        if pins:
            results = self._led_by(pins, results)[:n]
        return Answer(viewed, unknown, results, not known, self._caveats(next) if known else [])

    def probabilities(self, evidence: Iterable[str]) -> Floats:
        """The network's posterior of every page, in the order of `pages`."""
        return self.network.posteriors(as_set(np.array(self._resolve(evidence)[0])))

    def number(self, page: str) -> int | None:
        """Where a page, by its name or any address of it, stands in `pages`."""
        number = self._numbers.get(page)
        if number is None and (name := self.page_rule.normalise(page)):
            return next(
                (self._numbers[each] for each in (name, *spellings(name)) if each in self._numbers), None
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

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {page: number for number, page in enumerate(self.pages)}

    @cached_property
    def _priors(self) -> list[float]:
        return cast(list[float], self.network.priors.tolist())

    @cached_property
    def _pins(self) -> list[str]:
        return [pin for pin in dict.fromkeys(map(self._name, self.rules.pin)) if pin not in self.gone]

    @cached_property
    def _barred(self) -> Flags:
        barred = self.rules.blocked(self.pages, self.page_rule.host)
        barred[[self._numbers[page] for page in (*self.gone, *self._pins) if page in self._numbers]] = True
        return barred

    def _pins_besides(self, evidence: list[str], n: int) -> tuple[list[str], Ints]:
        """The pages that lead this list, and the numbers of those that the model knows."""
        viewed = set(map(self._name, evidence))
        pins = [pin for pin in self._pins if pin not in viewed][:n]
        return pins, np.array([self._numbers[pin] for pin in pins if pin in self._numbers], np.int32)

    def _name(self, address: str) -> str:
        number = self.number(address)
        return self.page_rule.normalise(address) or address if number is None else self.pages[number]

    def _resolve(self, evidence: Iterable[str]) -> tuple[list[int], list[str]]:
        known, unknown = [], {}
        for page in [evidence] if isinstance(evidence, str) else map(str, evidence):
            number = self.number(page)
            if number is None:
                unknown[page] = True
            else:
                known.append(number)
        return known, list(unknown)

    def _popular(self, query: Query) -> list[Recommendation]:
        shares = (self.visits_per_page + 0.5) / (self.visit_count + 1)
        best = [(self.pages[page], float(shares[page])) for page in best_pages(shares, query)]
        return [Recommendation(page, self.titles.get(page), share, 1.0, None) for page, share in best]

    def _described(self, ranking: list[Ranked]) -> list[Recommendation]:
        names, title, priors, make = self.pages, self.titles.get, self._priors, Recommendation._make
        return [
            make(
                (
                    name := names[page],
                    title(name),
                    probability,
                    probability / priors[page],
                    None if because == NO_PAGE else names[because],
                    support or None,
                    False,
                )
            )
            for page, probability, because, support in ranking
        ]

    @staticmethod
    def _led_by(pins: Sequence[str], results: list[Recommendation]) -> list[Recommendation]:
        """A pinned page that no visit has viewed yet is shown all the same."""
        rest = {result.page: result for result in results}
        leaders = [rest.pop(pin, Recommendation(pin, None, 0.0, 0.0, None)) for pin in pins]
        return [leader._replace(pinned=True) for leader in leaders] + list(rest.values())

    def _caveats(self, next: bool) -> list[str]:
        caveats = []
        if not self.network.exact:
            caveats.append(
                "These probabilities are approximate: the network is too dense for exact inference."
            )
        if next and not self.ranker.knows_order:
            caveats.append(
                f"The {self.learner} learner ignores click order. Train the blend for the next page."
            )
        return caveats


def load_model(path: StrPath) -> Model:
    return Model(**vars(read_model(path)))
