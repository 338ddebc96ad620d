"""How much each word counts in filing."""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import Matrix, membership, ones, row_counts, scale_columns, unit_rows
from bayleaf.engine.language.topics import topicality
from bayleaf.engine.taxonomy.build.builder import Grouping
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

_UNSEEN = 5  # made-up ads without any word, so that a word that two of three ads have still counts
_ENOUGH = 500  # examples, with which the classifier can tell a brand by itself
_PROVEN = 1.3  # the weight of a word that many examples of just one category have


def weighted_words(grouping: Grouping, subjects: Ints, taught: Ints) -> Matrix:
    """Unit rows. `subjects` are what the ads say they offer, and `taught` the examples' categories.

    Words count less if most ads have them, or ads of all kinds, as with a slogan or a brand. But they count
    in full where the examples show that the user's categories go by them.
    """
    vectors = grouping.vectors
    usual = topicality(np.zeros(1), np.zeros(1))  # of a word that nothing is known of
    departments = np.where(subjects == UNKNOWN, UNKNOWN, vocabulary().departments[subjects])
    of_one_kind = np.maximum(_topicality(vectors.counts, subjects), _topicality(vectors.counts, departments))
    proven = np.maximum(_topicality(vectors.counts, taught) - usual, 0) / (1 - usual) * _PROVEN
    words = vectors.weighted(np.sqrt(vectors.idf) * np.maximum(grouping.topicality, proven))
    rarity = np.sqrt(1 - row_counts(words) / (words.shape[0] + _UNSEEN))
    judged = np.count_nonzero(taught != UNKNOWN) / _ENOUGH
    trust = np.minimum(np.maximum(of_one_kind / usual, 2 * proven) + judged, 1)
    return unit_rows(scale_columns(words, rarity * trust))


def _topicality(counts: Matrix, classes: Ints) -> Floats:
    """How much more often than by chance two ads with a word are of one class. Some have no class."""
    rows = np.flatnonzero(classes != UNKNOWN)
    members = membership(np.unique(classes[rows], return_inverse=True)[1])
    if members.shape[0] < 2:
        return topicality(np.zeros(counts.shape[1]), np.zeros(counts.shape[1]))
    uses = members @ ones(counts[rows])
    users, chance = uses.sum(axis=0).astype(float), ((members.sum(axis=1) / len(rows)) ** 2).sum()
    agreeing = uses.power(2).sum(axis=0) - users
    return topicality((agreeing - chance * users * (users - 1)) / (1 - chance), users)
