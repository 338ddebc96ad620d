"""How much each word counts in filing."""

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.language.sparse import Matrix, row_counts, scale_columns, unit_rows
from bayleaf.engine.taxonomy.build.builder import GroupedAds
from bayleaf.engine.taxonomy.build.slogans import USUAL_TOPICALITY, class_topicality, specificity
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN

_UNSEEN = 5  # made-up ads without any word, so that a word that two of three ads have still counts
_ENOUGH = 500  # examples, with which the classifier can tell a brand by itself
_PROVEN = 1.3  # the weight of a word that many examples of just one category have


def weighted_words(grouping: GroupedAds, subjects: Ints, taught: Ints) -> Matrix:
    """Unit rows. `subjects` are what the ads say they offer, and `taught` the examples' categories.

    Words count less if most ads have them, or ads of all kinds, as with a slogan or a brand. But they count
    in full where the examples show that the user's categories go by them.
    """
    vectors = grouping.vectors
    usual = USUAL_TOPICALITY
    proven = np.maximum(class_topicality(vectors.counts, taught) - usual, 0) / (1 - usual) * _PROVEN
    words = vectors.weighted(np.sqrt(vectors.idf) * np.maximum(grouping.topicality, proven))
    rarity = np.sqrt(1 - row_counts(words) / (words.shape[0] + _UNSEEN))
    judged = np.count_nonzero(taught != UNKNOWN) / _ENOUGH
    trust = np.minimum(np.maximum(specificity(vectors.counts, subjects), 2 * proven) + judged, 1)
    return unit_rows(scale_columns(words, rarity * trust))
