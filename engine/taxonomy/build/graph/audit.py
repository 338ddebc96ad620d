"""Checks each rare subject against all the ads that it was given.

Among very many ads, a few use almost any cue in another sense: phones take "microSD" cards, and a brand of
television is called "Cello". Those few would make a category with a wrong name. They join the ads that they
resemble if those use the cue too. A subject that its cues hardly show loses the ads that were only guessed.
"""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import TINY, Matrix, sums, tally
from bayleaf.engine.taxonomy.build.graph.cells import Sample
from bayleaf.engine.taxonomy.build.limits import FEWEST
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, by_department, vocabulary

_RARE = 0.01  # the share of the ads below which a subject is checked
_BACKED = 0.3  # how strongly its ads' trusted cues must show it, on average
_WELL_BACKED, _TINY = 0.4, 20  # the same for a department's odds and ends, and for fewer ads than this
_AT_HOME = 0.75  # the share of its links that must stay in its department, for that to keep the other ads
_BENEFIT = 2  # uses of each cue that are taken to be in its usual sense
_OWN_CUES = 0.9  # the trust that its cues need if all its links lead to one other subject


def audited(subjects: Ints, cell_of: Ints, mentions: Matrix, sample: Sample) -> Ints:
    """The cells' `subjects`, corrected. `cell_of` and `mentions` are of every point."""
    departments, given = vocabulary().departments, np.append(subjects, UNKNOWN)[cell_of]
    said, backing = _shown(mentions, given)
    sizes, all_said, all_backing = (
        sums(given + 1, each, len(departments) + 1)[1:] for each in (np.ones(len(given)), said, backing)
    )
    is_guess = sums(cell_of + 1, backing - _BACKED, len(subjects) + 1)[1:] < 0
    links, found = _links(given[sample.points], sample.graph), subjects.copy()
    for subject in np.flatnonzero((sizes >= FEWEST) & (sizes < _RARE * len(given))).tolist():
        cells, department = subjects == subject, departments[subject]
        least = _WELL_BACKED if sizes[subject] < _TINY or department == subject else _BACKED
        if all_backing[subject] < _OWN_CUES * links[subject].max() ** 2 * all_said[subject]:
            found[cells] = links[subject].argmax()
        elif all_backing[subject] < least * sizes[subject]:
            is_at_home = links[subject] @ (departments == department) >= _AT_HOME
            found[cells & is_guess] = department if is_at_home else UNKNOWN
    return found


def _shown(mentions: Matrix, subjects: Ints) -> tuple[Floats, Floats]:
    """How strongly each point's cues show its subject, and the same as far as those cues are trusted.

    A cue is trusted by the share of its uses that are on ads of a subject that it shows.
    """
    uses, departments = mentions.tocoo(), vocabulary().departments
    own, strengths = subjects[uses.row], vocabulary().strengths.toarray()
    is_aisle = departments[own] != own
    direct = (strengths[uses.col, own] + strengths[uses.col, departments[own]] * is_aisle) * (own != UNKNOWN)
    fitting, total = (sums(uses.col, uses.data**2 * some, len(strengths)) for some in (direct > 0, 1))
    trust = (fitting + _BENEFIT) / (total + _BENEFIT)
    # The cues of its aisles speak for a department too.
    anywhere = by_department(strengths)[uses.col, vocabulary().department_places[1][own]]
    shown = uses.data * np.where(is_aisle, direct, anywhere)
    said, backing = (sums(uses.row, shown * each, len(subjects)) for each in (1, trust[uses.col]))
    return np.minimum(said, 1), np.minimum(backing, 1)


def _links(subjects: Ints, graph: Matrix) -> Floats:
    """For each subject, the share of its links to others that lead to each."""
    links, count = graph.tocoo(), len(vocabulary().subjects) + 1
    between = tally(subjects[links.row] + 1, subjects[links.col] + 1, (count, count), links.data).toarray()
    np.fill_diagonal(between, 0)
    return np.asarray(between / (between.sum(axis=1, keepdims=True) + TINY))[1:, 1:]
