"""Asks for a second sign of each ad's subject, and of each rare subject.

Among very many ads, a few use almost any cue in another sense: phones take "microSD" cards, and a brand of
television is called "Cello". Those few would make a category with a wrong name.
"""

from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import TINY, Matrix, sums, tally
from bayleaf.engine.language.topics import unit
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.graph.cells import Sample
from bayleaf.engine.taxonomy.build.limits import FEW, FEWEST
from bayleaf.engine.taxonomy.build.vocabulary.classifier import subject_meanings
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, by_department, vocabulary
from bayleaf.engine.taxonomy.build.vocabulary.votes import word_votes

_HINTED = 0.3  # how strongly an ad's cues show its department, if it needs no other sign
_NEAR, _FAINT = 0.85, 0.005  # words or a meaning are such a sign with this share of the best score, and this
_ROUNDS = 2  # of voting by words
_RARE = 0.01  # the share of the ads below which a subject is checked
_PLAIN = 0.3  # the share of a small department that must name it plainly
_BENEFIT = 2  # uses of each cue that are taken to be in its usual sense
_OWN_CUES = 0.9  # the trust that a subject's cues need if all its links lead to one other subject
_OWN_SAY = 0.5  # the weight of links at which an ad is half alone


class _Cues(NamedTuple):
    """How strongly each cue shows each subject, and each department."""

    subjects: Floats
    departments: Floats


def audit(
    subjects: Ints, cell_of: Ints, sample: Sample, mentions: Matrix, words: Matrix, features: AdFeatures
) -> tuple[Ints, Ints]:
    """The cells' `subjects` and each point's cell, corrected. `mentions` and `words` are of every point.

    Points whose department is a guess leave their cell. If they are most of it, it loses its subject instead.
    """
    given = np.append(subjects, UNKNOWN)[cell_of]
    strengths = vocabulary().strengths.toarray()
    cues = _Cues(strengths, by_department(strengths))
    subjects = np.append(_successors(given, mentions, cues, sample), UNKNOWN)[subjects]
    guessed = _are_guessed(np.append(subjects, UNKNOWN)[cell_of], mentions, cues, words, features)
    is_guess = sums(cell_of + 1, guessed - 0.5, len(subjects) + 1)[1:] > 0
    return np.where(is_guess, UNKNOWN, subjects), np.where(guessed & ~is_guess[cell_of], -1, cell_of)


def _are_guessed(subjects: Ints, mentions: Matrix, cues: _Cues, words: Matrix, features: AdFeatures) -> Flags:
    """The points that only their links put in a department: no cue, word or meaning of theirs shows it."""
    departments, places = vocabulary().department_places
    homes = np.append(places, UNKNOWN)[subjects]
    said = (mentions @ cues.departments)[np.arange(len(homes)), homes]
    guessed = (said < _HINTED) & (homes != UNKNOWN)
    for _ in range(_ROUNDS):  # those that their words back teach others, as German titles do
        rows = np.flatnonzero(guessed)
        votes = word_votes(words, np.where(guessed, UNKNOWN, homes), len(departments), rows)
        guessed[rows] = ~_favours(votes, np.arange(len(departments)) == homes[rows, None])
    rows = np.flatnonzero(guessed)
    if (meanings := features.meanings(words[rows])) is not None:
        guessed[rows] = ~_favours(unit(meanings) @ subject_meanings().T, places == homes[rows, None])
    return np.asarray(guessed)


def _favours(scores: Floats, own: Flags) -> Flags:
    """For each row, whether one of its `own` columns has the best score, or nearly."""
    return np.asarray((scores * own).max(axis=1) > np.maximum(_NEAR * scores.max(axis=1), _FAINT))


def _successors(subjects: Ints, mentions: Matrix, cues: _Cues, sample: Sample) -> Ints:
    """For each subject, the one that its points should have.

    A rare subject joins the ads that it resembles if those use its cues too. Otherwise it needs a few
    witnesses, which are ads that name it and resemble each other. Without them, an aisle's ads stand in
    their department, and a department's have no subject. Nor have they if they only hint at it.
    """
    departments, count = vocabulary().departments, len(vocabulary().subjects)
    if not (known := subjects != UNKNOWN).any():
        return np.arange(count)
    broad, rare = np.where(known, departments[subjects], UNKNOWN), _RARE * len(subjects)
    said, backing = _shown(mentions, cues, subjects)
    sizes, said, backing, plain = (
        sums(subjects[known], each[known], count) for each in (known * 1.0, said, backing, backing**2)
    )
    (staying, leaving), (at_home, _) = (
        _links(each[sample.points], sample.graph) for each in (subjects, broad)
    )
    found = np.where((sizes < rare) & (backing * staying < FEWEST), departments, np.arange(count))
    is_shared = (sizes < rare) & (backing < _OWN_CUES * leaving.max(axis=1) * said)
    sizes, backing, plain = (sums(departments, each, count) for each in (sizes, backing, plain))
    is_hinted = (sizes < min(2 * rare, FEW)) & (plain < _PLAIN * sizes)
    found[(is_hinted | ((sizes < rare) & (backing * at_home < FEWEST)))[departments]] = UNKNOWN
    return np.where(is_shared, found[leaving.argmax(axis=1)], found)


def _shown(mentions: Matrix, cues: _Cues, subjects: Ints) -> tuple[Floats, Floats]:
    """How strongly each point's cues show its subject, and the same as far as those cues are trusted.

    A cue is trusted by the share of its uses that are on ads of a subject that it shows.
    """
    uses, departments = mentions.tocoo(), vocabulary().departments
    own, strengths = subjects[uses.row], cues.subjects
    is_aisle = departments[own] != own
    direct = (strengths[uses.col, own] + strengths[uses.col, departments[own]] * is_aisle) * (own != UNKNOWN)
    fitting, total = (sums(uses.col, uses.data**2 * some, len(strengths)) for some in (direct > 0, 1))
    trust = (fitting + _BENEFIT) / (total + _BENEFIT)
    # The cues of its aisles speak for a department too.
    anywhere = cues.departments[uses.col, vocabulary().department_places[1][own]]
    shown = uses.data * np.where(is_aisle, direct, anywhere)
    said, backing = (sums(uses.row, shown * each, len(subjects)) for each in (1, trust[uses.col]))
    return np.minimum(said, 1), np.minimum(backing, 1)


def _links(subjects: Ints, graph: Matrix) -> tuple[Floats, Floats]:
    """For each subject, the share of its links that stay in it, and of the others that lead to each."""
    links, count = graph.tocoo(), len(vocabulary().subjects) + 1
    weights = np.where(links.row == links.col, _OWN_SAY, links.data)
    between = tally(subjects[links.row] + 1, subjects[links.col] + 1, (count, count), weights).toarray()
    staying = between.diagonal() / (between.sum(axis=1) + TINY)
    np.fill_diagonal(between, 0)
    return staying[1:], (between / (between.sum(axis=1, keepdims=True) + TINY))[1:, 1:]
