"""How much each word counts in filing."""

from collections.abc import Sequence

import numpy as np

from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.language.sparse import Matrix, row_counts, scale_columns, unit_rows
from bayleaf.engine.taxonomy.build.builder import GroupedAds
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.slogans import USUAL_TOPICALITY, class_topicality, specificity
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN

_UNSEEN = 5  # made-up ads without any word, so that a word that two of three ads have still counts
_ENOUGH = 500  # examples, with which the classifier can tell a brand by itself
_OWN_LIST = 500  # categories; a longer list is a standard, which names every colour somewhere
_PROVEN = 1.3  # the weight of a word that many examples of just one category have


def weighted_words(grouping: GroupedAds, subjects: Ints, taught: Ints, labels: Sequence[str]) -> Matrix:
    """Unit rows. `subjects` are what the ads say they offer, and `taught` the examples' categories.

    Words count less if most ads have them, or ads of all kinds, as with a slogan or a brand. But they count
    in full where the examples show that the user's categories go by them.
    """
    vectors = grouping.vectors
    usual = USUAL_TOPICALITY
    proven = np.maximum(class_topicality(vectors.counts, taught) - usual, 0) / (1 - usual) * _PROVEN
    proven = np.maximum(proven, _named_attributes(vectors, labels))
    words = vectors.weighted(np.sqrt(vectors.idf) * np.maximum(grouping.topicality, proven))
    rarity = np.sqrt(1 - row_counts(words) / (words.shape[0] + _UNSEEN))
    judged = np.count_nonzero(taught != UNKNOWN) / _ENOUGH
    trust = np.minimum(np.maximum(specificity(vectors.counts, subjects), 2 * proven) + judged, 1)
    return unit_rows(scale_columns(words, rarity * trust))


def _named_attributes(vectors: AdFeatures, labels: Sequence[str]) -> Flags:
    """The colours and sizes that the user's categories go by, as in "Red wine" and "White wine"."""
    words = " ".join(labels).split() if len(labels) <= _OWN_LIST else []
    columns = [vectors.lexicon.terms.get(term, -1) for word in words for term, _ in vectors.analyse(word)]
    return np.isin(np.arange(len(vectors.telling)), columns) & ~vectors.telling
