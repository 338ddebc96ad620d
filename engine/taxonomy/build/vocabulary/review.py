"""A second opinion on each ad's subject, from how this inventory uses the ad's words.

The vocabulary knows what a word usually means. The ads that name their subject plainly show what it means
here: among washing machines, "Hoover" is no vacuum cleaner. They also speak for ads that the vocabulary
cannot read, such as German titles in an English shop, which have the same brands and model numbers.
"""

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import TINY, Matrix, mean_rows
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, by_department, vocabulary
from bayleaf.engine.taxonomy.build.vocabulary.votes import CLEAR, are_agreed, word_votes

NAMED = 0.38  # how strongly cues show the subject of an ad that names it; a hint has 0.35
_STEPS = 3  # the width, in links, of the neighbourhood in which unsure ads vote together
_CUE = 0.1  # the votes that a plain cue is worth, whatever other ads say
_OUTVOTED = 3  # a subject is given up for one with this many times its votes
_CHANCE = 30  # divided by the number of ads, the votes that may come from words shared by chance
_AGREED, _AGREED_AISLE = 0.55, 0.4  # the share of the votes that a new department needs, and an aisle in it
_CONVINCED = 0.8  # the share with which an ad speaks for others in turn
_MOST = 0.5  # ads that a department may gain for each of its own, so that its name still fits


def reviewed(subjects: Ints, said: Floats, words: Matrix, graph: Matrix) -> Ints:
    """The subjects, corrected. `said` is how strongly each ad's cues show each subject."""
    ads, (departments, places) = np.arange(len(subjects)), vocabulary().department_places
    homes = places[subjects]
    broad, narrow = _votes(np.where(said[ads, subjects] >= NAMED, subjects, UNKNOWN), words, graph)
    leaving = (subjects == UNKNOWN) | _outvoted(homes, broad, by_department(said))
    homes = np.where(leaving, broad.argmax(axis=1), homes)
    narrow *= places == homes[:, None]
    moving = leaving | ((subjects != departments[homes]) & _outvoted(subjects, narrow, said))
    has_aisle = narrow.max(axis=1) > _AGREED_AISLE * narrow.sum(axis=1) + TINY
    found = np.where(moving, np.where(has_aisle, narrow.argmax(axis=1), departments[homes]), subjects)
    arriving = leaving & are_agreed(broad, _AGREED)
    gains, kept = (np.bincount(homes[some], minlength=len(departments)) for some in (arriving, ~leaving))
    return np.where(~leaving | (arriving & (gains <= _MOST * kept)[homes]), found, UNKNOWN)


def _votes(named: Ints, words: Matrix, graph: Matrix) -> tuple[Floats, Floats]:
    """Each ad's votes for each department and for each subject, from the ads that have `named` theirs."""
    departments, places = vocabulary().department_places
    unsure = np.flatnonzero(named == UNKNOWN)
    step = mean_rows(graph[unsure][:, unsure])

    def votes(classes: Ints, count: int, asking: Ints) -> Floats:
        found = np.zeros((len(named), count), np.float32)
        found[asking] = word_votes(words, classes, count, asking)
        chosen = np.ix_(unsure, np.flatnonzero(found.any(axis=0)))
        shared = found[chosen]
        for _ in range(_STEPS):
            shared = step @ shared
        found[chosen] = shared
        return found

    # Those that are convinced teach their other words, such as the German for "dishwasher".
    homes, everyone = np.where(named == UNKNOWN, UNKNOWN, places[named]), np.arange(len(named))
    first = votes(homes, len(departments), unsure)
    homes = np.where(are_agreed(first, _CONVINCED), first.argmax(axis=1), homes)
    narrow = votes(named, len(places), everyone)  # in a shop of one department, only its aisles get votes
    return np.maximum(votes(homes, len(departments), everyone), by_department(narrow)), narrow


def _outvoted(chosen: Ints, votes: Floats, said: Floats) -> Flags:
    own = np.arange(len(chosen)), chosen
    margin = CLEAR + _CHANCE / len(chosen)
    return np.asarray(votes.max(axis=1) > _OUTVOTED * (votes[own] + _CUE * said[own]) + margin)
