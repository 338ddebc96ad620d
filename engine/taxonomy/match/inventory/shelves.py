"""Tells the goods of one aisle apart: an article on pasta calls for saucepans, and not for muffin tins.

Word vectors cannot, since such goods are close in meaning. So `shelves.toml` lists them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.language.sparse import entries, largest, scale_rows, tally, with_values
from bayleaf.engine.language.words import listed
from bayleaf.engine.taxonomy.match.inventory.cache import IndexArrays
from bayleaf.engine.taxonomy.match.inventory.spellings import Spellings, word_lists
from bayleaf.engine.taxonomy.match.inventory.subjects import Subjects, subject_number

_CALL = 0.8  # the strength of a word of articles, against a name of the goods
_ON_SUBJECT = 0.15  # the least chance of a shelf's subject, for an ad to stand on it
_PLACES = 2  # the shelves that an ad can stand on
# A shelf is wanted from 0 to 1. Its ads gain this many times what that lies above a half, or lose it.
_GAIN = 0.7
_CLEAR = 1.25  # the demand for a shelf at which half of that gain applies


class _Table(NamedTuple):
    subjects: Ints  # of each shelf
    names: Spellings  # of goods
    calls: Spellings  # those and the words of articles


class Shelves:
    def __init__(self, arrays: IndexArrays) -> None:
        self._places, self._shares = arrays["shelves"], arrays["shelf_shares"]
        shelved = self._shares[0].nonzero()[0]
        self._members = tally(self._places[0, shelved], shelved, (_table().names.size, self._places.shape[1]))

    def demand(self, words: list[str], subjects: Floats) -> Floats:
        """How much a page calls for each shelf, given its words and its chances of subjects."""
        return np.asarray(_table().calls.said(words) * np.sqrt(subjects).take(_table().subjects))

    def members(self, shelf: int) -> Ints:
        return self._members.indices[self._members.indptr[shelf] : self._members.indptr[shelf + 1]]

    def welcome(self, demand: Floats, rows: Ints) -> Floats | float:
        """The factor of each ad's score."""
        if not (most := float(demand.max())):
            return 1
        gain = _GAIN * most**2 / (most**2 + _CLEAR**2)
        lifts = (gain * (demand / most - 0.5)).take(self._places.take(rows, axis=1))
        return np.asarray(1 + (lifts * self._shares.take(rows, axis=1)).sum(axis=0))


def shelf_arrays(lexicon: Lexicon, subjects: Subjects, count: int) -> IndexArrays:
    """All that `Shelves` needs: the shelves that each ad's title names, and the ad's share in each."""
    table, ads = _table(), np.arange(count)
    named = table.names.in_texts(lexicon, lexicon.tokens[0], count)
    rows, shelves, words = entries(named, ads)
    chances = subjects.chances(rows, table.subjects[shelves])
    votes = with_values(named, words * np.sqrt(chances) * (chances > _ON_SUBJECT))
    best = largest(scale_rows(votes, 1 / np.maximum(votes.sum(axis=1), 1)), _PLACES)
    rows, shelves, values = entries(best, ads)
    at = np.arange(len(rows)) - best.indptr[rows], rows
    places, shares = np.zeros((_PLACES, count), np.int16), np.zeros((_PLACES, count), np.float32)
    places[at], shares[at] = shelves, values
    return {"shelves": places, "shelf_shares": shares}


@cache
def _table() -> _Table:
    subjects, names, calls = [], [], []
    for subject, shelves in word_lists("shelves").items():
        for goods, others in shelves.values():
            subjects.append(subject_number(subject))
            names.append(dict.fromkeys(listed(goods), 1.0))
            calls.append(dict.fromkeys(listed(others), _CALL) | names[-1])
    return _Table(np.array(subjects), Spellings(names), Spellings(calls))
