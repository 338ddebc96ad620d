"""Ways to turn test visits into questions with known answers, and to score a list of pages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bayleaf.engine.recommend.defaults import BOX_PAGES, COMPARED_PAGES, LIST_LENGTH

PAPER_PAGES = 5
BOX_QUESTIONS = 5  # per visit
HALF_LIFE = 5


class Question(NamedTuple):
    evidence: tuple[int, ...]
    wanted: frozenset[int]


@dataclass(frozen=True)
class Protocol:
    measure: str
    fewest_pages: int  # that a test visit must hold
    questions: Callable[[Sequence[int], np.random.Generator], Iterator[Question]]
    score: Callable[[Sequence[int], frozenset[int]], float]
    list_length: int = LIST_LENGTH
    next: bool = False
    pages: int = COMPARED_PAGES  # that are compared, unless the user says
    most_held_out: float = 0.2  # the share of the visits, where fewer give too few tests


def _patterns_of_five(clicks: Sequence[int], random: np.random.Generator) -> Iterator[Question]:
    five = sorted(random.choice(sorted(set(clicks)), PAPER_PAGES, replace=False).tolist())
    for count in range(PAPER_PAGES):
        for evidence in combinations(five, count):
            yield Question(evidence, frozenset(five).difference(evidence))


def _one_hidden(clicks: Sequence[int], random: np.random.Generator) -> Iterator[Question]:
    pages = sorted(set(clicks))
    hidden = pages.pop(random.integers(len(pages)))
    yield Question(tuple(pages), frozenset([hidden]))


def _random_prefix(clicks: Sequence[int], random: np.random.Generator) -> Iterator[Question]:
    """A prefix that some new page follows."""
    pages = list(dict.fromkeys(clicks))
    prefix = clicks[: int(random.integers(1, clicks.index(pages[-1]) + 1))]
    yield Question(tuple(prefix), frozenset([pages[len(set(prefix))]]))


def _single_pages(clicks: Sequence[int], random: np.random.Generator) -> Iterator[Question]:
    """The share of all other pages is the mean over drawing one of them, with less noise."""
    pages = sorted(set(clicks))
    for page in random.permutation(pages)[:BOX_QUESTIONS].tolist():
        yield Question((page,), frozenset(pages) - {page})


def _share_found(pages: Sequence[int], wanted: frozenset[int]) -> float:
    return len(wanted.intersection(pages)) / len(wanted)


def _ranked_score(pages: Sequence[int], wanted: frozenset[int]) -> float:
    return sum(0.5 ** (rank / HALF_LIFE) for rank, page in enumerate(pages) if page in wanted)


PROTOCOL_BY_NAME = {
    "paper": Protocol(
        "the share of the other pages in the top 8", PAPER_PAGES, _patterns_of_five, _share_found
    ),
    "next-page": Protocol(
        "how often the next new page is in the top 8", 2, _random_prefix, _share_found, next=True
    ),
    # Rank 64 is worth 0.0001, so the list can stop there.
    "all-but-one": Protocol(
        "the ranked score of the hidden page, half-life 5", 2, _one_hidden, _ranked_score, 64
    ),
    "box": Protocol(
        "how often another page of the visit is in one page's top 8",
        2,
        _single_pages,
        _share_found,
        pages=BOX_PAGES,
        most_held_out=0.5,
    ),
}
