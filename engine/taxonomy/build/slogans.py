"""Tells the words of one kind of ad from slogans, brands and tags, which turn up on every kind."""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.sparse import Matrix, membership, ones
from bayleaf.engine.language.topics import topicality
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

USUAL_TOPICALITY = float(topicality(np.zeros(1), np.zeros(1))[0])  # of a word that nothing is known of


def specificity(counts: Matrix, subjects: Ints) -> Floats:
    """For each term, 1 if its ads tend to share an aisle or a department, and down to 0 if they do not."""
    departments = np.where(subjects == UNKNOWN, UNKNOWN, vocabulary().departments[subjects])
    best = np.maximum(class_topicality(counts, subjects), class_topicality(counts, departments))
    return np.asarray(np.minimum(best / USUAL_TOPICALITY, 1))


def class_topicality(counts: Matrix, classes: Ints) -> Floats:
    """How much more often than by chance two ads with a word are of one class. Some have no class."""
    rows = np.flatnonzero(classes != UNKNOWN)
    members = membership(np.unique(classes[rows], return_inverse=True)[1])
    if members.shape[0] < 2:
        return topicality(np.zeros(counts.shape[1]), np.zeros(counts.shape[1]))
    uses = members @ ones(counts[rows])
    users, chance = uses.sum(axis=0).astype(float), ((members.sum(axis=1) / len(rows)) ** 2).sum()
    agreeing = uses.power(2).sum(axis=0) - users
    return topicality((agreeing - chance * users * (users - 1)) / (1 - chance), users)
