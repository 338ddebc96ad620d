"""What the vocabulary knows of ads and names: that a Lumia is a phone, and that 冷蔵庫 belongs under 家電."""

from collections.abc import Sequence

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.language.sparse import Matrix, tally
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.features import AdFeatures
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, vocabulary

_HINT = 0.35  # a name that has only a hint this strong, such as "Drinks", means it
_AISLE, _DEPARTMENT = 0.15, 0.12  # what it adds to their similarity that an ad and a name share one


def subjects_of_ads(subjects: Ints) -> Matrix:
    """Ones at each ad's department and at its aisle."""
    rows = np.flatnonzero(subjects != UNKNOWN)
    known, departments = subjects[rows], vocabulary().departments
    shape = (len(subjects), len(departments))
    return tally(rows, known, shape).maximum(tally(rows, departments[known], shape))


def subjects_of_names(labels: Sequence[str], levels: Matrix, languages: Sequence[str]) -> Matrix:
    """`levels` has a row for each category, with the weight of each of `labels` in its path."""
    known = vocabulary()
    names = AdFeatures([Ad(str(row), label) for row, label in enumerate(labels)], {}, languages)
    said = (names.mentions @ known.strengths).toarray()
    numbers = {subject: number for number, subject in enumerate(known.subjects)}
    general = {
        name.casefold(): [numbers[subject]]
        if subject in numbers
        else [numbers[part] for part in subject.parts]
        for subject in [*known.divisions, *known.subjects]
        for name in (subject.english, subject.japanese)
    }
    for row, label in enumerate(labels):
        said[row, general.get(label.casefold(), [])] = 1
    said = levels @ said
    is_department = known.departments == np.arange(len(known.subjects))
    departments = said @ (known.departments[:, None] == np.arange(len(known.subjects)))
    departments /= np.maximum(departments.max(axis=1, keepdims=True), _HINT)
    weights = np.where(is_department, _DEPARTMENT * departments, _AISLE * np.minimum(said, 1))
    rows, columns = np.nonzero(weights)
    return tally(rows, columns, (len(weights), len(known.subjects)), weights[rows, columns])
