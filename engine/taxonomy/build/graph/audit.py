"""Checks each rare subject against all the ads that it was given.

Among very many ads, a few use almost any cue in another sense: phones take "microSD" cards, and a brand of
television is called "Cello". Those few would make a category with a wrong name.
"""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import TINY, Matrix, scale_columns, sums, tally
from bayleaf.engine.taxonomy.build.graph.cells import Sample
from bayleaf.engine.taxonomy.build.limits import FEWEST
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

_RARE = 0.01  # the share of the ads below which a subject is checked
_BACKED = 0.3  # how strongly its ads' trusted cues must show it, on average
_WELL_BACKED, _TINY = 0.4, 20  # the same for a department's odds and ends, and for fewer ads than this
_AT_HOME = 0.75  # the share of its links that must stay in its department, for that to keep the other ads
_BENEFIT = 2  # uses of each cue that are taken to be in its usual sense
_OWN_CUES = 0.9  # the trust that its cues need if all its links lead to one other subject


def audited(subjects: Ints, cell_of: Ints, mentions: Matrix, sample: Sample) -> Ints:
    """The cells' `subjects`, corrected. `cell_of` and `mentions` are of every point."""
    departments, numbers = vocabulary().departments, np.arange(len(vocabulary().subjects))
    given, found = np.append(subjects, UNKNOWN)[cell_of], subjects.copy()
    sizes = np.bincount(given + 1, minlength=len(numbers) + 1)[1:]
    rare = np.flatnonzero((sizes >= FEWEST) & (sizes < _RARE * len(given)))
    if not len(rare):
        return subjects
    trusted = scale_columns(mentions, _trust(mentions, given))
    links = _links(given[sample.points], sample.graph)
    for subject in rare.tolist():
        points, cells = np.flatnonzero(given == subject), np.flatnonzero(subjects == subject)
        kin = (numbers == subject) | (numbers == departments[subject]) | (departments == subject)
        cues = vocabulary().strengths @ kin
        said, backing = (np.minimum(each[points] @ cues, 1) for each in (mentions, trusted))
        least = _WELL_BACKED if len(points) < _TINY or departments[subject] == subject else _BACKED
        if backing.sum() < _OWN_CUES * links[subject].max() ** 2 * said.sum():  # other ads use its cues too
            found[cells] = links[subject].argmax()
        elif backing.mean() < least:  # it keeps the cells that do show it
            surplus = sums(cell_of[points], backing - _BACKED, len(subjects))
            is_at_home = links[subject] @ (departments == departments[subject]) >= _AT_HOME
            found[cells[surplus[cells] < 0]] = departments[subject] if is_at_home else UNKNOWN
    return found


def _trust(mentions: Matrix, subjects: Ints) -> Floats:
    """The share of each cue's uses that are on ads of a subject that it shows."""
    uses, shows = mentions.tocoo(), vocabulary().strengths.toarray() > 0
    subject = subjects[uses.row]
    fits = shows[uses.col, subject] | shows[uses.col, vocabulary().departments[subject]]
    weights = uses.data**2
    fitting = sums(uses.col, weights * fits * (subject != UNKNOWN), mentions.shape[1])
    return np.asarray((fitting + _BENEFIT) / (sums(uses.col, weights, mentions.shape[1]) + _BENEFIT))


def _links(subjects: Ints, graph: Matrix) -> Floats:
    """For each subject, the share of its links to others that lead to each."""
    links, count = graph.tocoo(), len(vocabulary().subjects) + 1
    between = tally(subjects[links.row] + 1, subjects[links.col] + 1, (count, count), links.data).toarray()
    np.fill_diagonal(between, 0)
    return np.asarray(between / (between.sum(axis=1, keepdims=True) + TINY))[1:, 1:]
