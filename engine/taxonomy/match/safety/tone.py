"""How grave an English text sounds, whatever its words: kernel ridge regression on static vectors.

The kernel is the squared cosine, so a text that is like none of the examples gets a tone of about zero.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.taxonomy.match.safety.vocabulary import words_of

_RIDGE = 1.0


def grave_tone(words: Sequence[str], lifted: frozenset[str]) -> tuple[str, float]:
    """The subject that the words are nearest to, and their tone: above zero if grave, below if light."""
    subjects, examples = _examples()
    parts = _kernel(examples @ static_vectors([" ".join(words)])[0]) * _weights(lifted)
    return subjects[parts.argmax()], float(parts.sum())


@cache
def _weights(lifted: frozenset[str]) -> Floats:
    subjects, examples = _examples()
    targets = [-1.0 if subject == "harmless" or subject in lifted else 1.0 for subject in subjects]
    return np.linalg.solve(_kernel(examples @ examples.T) + _RIDGE * np.eye(len(targets)), targets)


def _kernel(cosines: Floats) -> Floats:
    return np.maximum(cosines, 0) ** 2


@cache
def _examples() -> tuple[list[str], Floats]:
    subjects, texts = [], []
    for section in Path(__file__).with_name("examples.txt").read_text("utf-8").split("\n[")[1:]:
        heading, *lines = section.strip().splitlines()
        subjects += [heading.removesuffix("]")] * len(lines)
        texts += [" ".join(words_of(line)) for line in lines]
    return subjects, static_vectors(texts)
