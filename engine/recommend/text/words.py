"""What a model keeps of its pages' words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.arrays import Arrays, are_rows
from bayleaf.engine.recommend.text.fields import fields_of, has_words, page_fields
from bayleaf.engine.recommend.text.index import (
    SIMILAR,
    Neighbours,
    TermTable,
    find_copies,
    find_similar,
    no_neighbours,
    postings_of,
    shared_terms,
)
from bayleaf.engine.visits import Visits

_BLOCK = 4096  # pages per call of the kernel
_MOST_REMEMBERED = 512
_LISTS = ("languages", "terms", "spellings")

TermRow = tuple[Ints, Floats]  # a page's terms and their weights


@dataclass(frozen=True, eq=False)
class PageWords:
    """Each page's weightiest terms, cut from a row of length 1."""

    languages: tuple[str, ...]
    terms: Sequence[str]
    spellings: Sequence[str]
    rarities: Floats
    table: TermTable

    @classmethod
    def of(cls, visits: Visits, progress: Progress) -> Self | None:
        """From content, titles and paths. None where pages have no words, as when they are numbered."""
        fields = page_fields(visits)
        if not has_words(fields):
            return None
        from bayleaf.engine.language.japanese import release_dictionary
        from bayleaf.engine.recommend.text.terms import (
            count_uses,
            languages_of,
            rarity,
            unshared_rarity,
            weighted,
        )

        languages = languages_of(fields)
        uses = count_uses(fields, languages, progress)
        release_dictionary()
        rarities = rarity(np.bincount(uses.columns, minlength=len(uses.terms)), len(fields))
        table = weighted(
            uses, rarities, np.arange(len(uses.terms)), len(fields), unshared_rarity(len(fields))
        )
        used = np.bincount(table.columns, minlength=len(uses.terms)) > 0
        if not (kept := np.flatnonzero(used).tolist()):
            return None
        return cls(
            languages,
            [uses.terms[term] for term in kept],
            [uses.spellings[term] for term in kept],
            rarities[used],
            table._replace(columns=(np.cumsum(used, dtype=np.int32) - 1)[table.columns]),
        )

    def __len__(self) -> int:
        return len(self.table.starts) - 1

    def neighbours(self, progress: Progress) -> Neighbours:
        """Those of every page."""
        found = no_neighbours(len(self), SIMILAR)
        for first in range(0, len(self), _BLOCK):
            progress.step("Finding similar pages", first, len(self))
            texts = self.table._replace(starts=self.table.starts[first:])
            rows = slice(first, first + _BLOCK)
            find_similar(texts, first, self.table, self._postings, found.similar[rows], found.cosines[rows])
        return found

    def read(self, pages: tuple[str, ...]) -> tuple[list[TermRow], Neighbours]:
        """The terms and neighbours of pages that the model lacks, from their paths.

        They are remembered: reading takes ten times as long as an answer, and a new page has many readers.
        """
        if not (found := self._remembered.get(pages)):
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            found = self._remembered[pages] = self._read(pages)
        return found

    def _read(self, pages: Sequence[str]) -> tuple[list[TermRow], Neighbours]:
        from bayleaf.engine.recommend.text.terms import count_uses, unshared_rarity, weighted

        uses = count_uses([fields_of(page) for page in pages], self.languages, Progress())
        numbers = np.array([self._numbers.get(term, -1) for term in uses.terms])
        unshared = unshared_rarity(len(self))
        rarities = np.where(numbers < 0, unshared, self.rarities[numbers])
        table = weighted(uses, rarities, numbers, len(pages), unshared)
        found = no_neighbours(len(pages), SIMILAR)
        find_similar(table, len(self), self.table, self._postings, *found)
        return [_row(table, page) for page in range(len(pages))], found

    def row(self, page: int) -> TermRow:
        return _row(self.table, page)

    def shared(self, row: TermRow, pages: Sequence[int]) -> list[tuple[str, ...]]:
        """For each page, the few words that do most to make it like `row`."""
        found, spellings = shared_terms(*self.table, *row, np.array(pages, np.int32)).tolist(), self.spellings
        return [tuple([spellings[term] for term in terms if term >= 0]) for terms in found]

    def copies(self, pages: Sequence[int | None]) -> list[tuple[int, int]]:
        """The later and the earlier place of each two of these pages that have nearly the same words."""
        return find_copies(*self.table, np.array([-1 if page is None else page for page in pages], np.int32))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        lists = {name: "".join(f"{each}\n" for each in getattr(self, name)).encode() for name in _LISTS}
        arrays: dict[str, NDArray[Any]] = {
            name: np.frombuffer(text, np.uint8) for name, text in lists.items()
        }
        return arrays | {"rarities": self.rarities} | self.table._asdict()

    @classmethod
    def from_arrays(cls, arrays: Arrays, pages: int) -> Self:
        """Raises ValueError unless the arrays fit together, since kernels check no bounds."""
        kinds = dict.fromkeys(_LISTS, "u1") | {
            "starts": "i8",
            "columns": "i4",
            "weights": "f4",
            "rarities": "f4",
        }
        if any(arrays[name].dtype != kind or arrays[name].ndim != 1 for name, kind in kinds.items()):
            raise ValueError("the pages' words are damaged")
        languages, terms, spellings = (arrays[name].tobytes().decode().split("\n") for name in _LISTS)
        starts, columns, weights = table = TermTable(*(arrays[name] for name in TermTable._fields))
        rarities = arrays["rarities"]
        if not (
            languages.pop() == terms.pop() == spellings.pop() == ""
            and 0 < len(terms) == len(spellings) == len(rarities)
            and are_rows(starts, pages, columns, weights, len(terms))
            and all(0 < part.min() <= part.max() < 100 for part in (weights, rarities))
        ):
            raise ValueError("the pages' words are damaged")
        return cls(tuple(languages), terms, spellings, rarities, table)

    @cached_property
    def _remembered(self) -> dict[tuple[str, ...], tuple[list[TermRow], Neighbours]]:
        return {}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def _postings(self) -> TermTable:
        return postings_of(self.table, len(self.terms))


def _row(table: TermTable, page: int) -> TermRow:
    span = slice(table.starts[page], table.starts[page + 1])
    return table.columns[span], table.weights[span]
