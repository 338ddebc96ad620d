"""Subjects for ads that the vocabulary cannot read, from the words that they share with ads that it can.

German titles in an English shop, say, have the brands and model numbers of the English ones of their kind.
"""

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import (
    TINY,
    Matrix,
    mean_rows,
    ones,
    row_counts,
    scale_columns,
    tally,
    with_values,
)
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

_STEPS = 6  # the width, in links, of the neighbourhood that decides together
_DOUBT = 0.1  # how much each unread ad with a word counts against what the few read ones say of it
_SHARED = 0.02  # the share of an ad's words, by weight, that must point to one department
_AGREED = 0.6  # the share of the votes that a department needs,
_AGREED_AISLE = 0.4  # and of the department's that an aisle needs
_MOST = 0.5  # ads that a department may gain for each of its own, so that its name still fits


def with_unread(subjects: Ints, read: Flags, words: Matrix, graph: Matrix) -> Ints:
    """`read` are the ads whose own cues show their subject."""
    unread, departments = np.flatnonzero(subjects == UNKNOWN), vocabulary().departments
    shape = (len(departments), len(subjects))
    uses = tally(subjects[read], np.flatnonzero(read), shape) @ ones(words)
    in_department = tally(departments, np.arange(shape[0]), (shape[0], shape[0]))
    doubt = 1 + _DOUBT * row_counts(words[unread])
    step = mean_rows(graph[unread][:, unread])

    def votes(uses: Matrix) -> Floats:
        """A word votes the more for a subject, the more it belongs to that alone."""
        shares = scale_columns(uses, 1 / (uses.sum(axis=0) + doubt))
        found = (words[unread].power(2) @ with_values(shares, shares.data**3).T.tocsr()).toarray()
        for _ in range(_STEPS):
            found = step @ found
        return np.asarray(found)

    broad = votes(in_department @ uses)
    best, support = broad.argmax(axis=1), broad.max(axis=1)
    narrow = votes(uses) * (departments == best[:, None])
    has_aisle = narrow.max(axis=1) > _AGREED_AISLE * narrow.sum(axis=1) + TINY
    sure = support >= np.maximum(_SHARED, _AGREED * broad.sum(axis=1))
    own = np.bincount(departments[subjects[subjects != UNKNOWN]], minlength=shape[0])
    sure &= (np.bincount(best[sure], minlength=shape[0]) <= _MOST * own)[best]
    found = subjects.copy()
    found[unread[sure]] = np.where(has_aisle, narrow.argmax(axis=1), best)[sure]
    return found
