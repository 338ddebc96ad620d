"""How an English text sounds, whatever its words: kernel ridge regression on static vectors.

The kernel is the cubed cosine, so a text that is like none of the examples gets a tone of about zero.
"""

from functools import cache
from pathlib import Path

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.taxonomy.match.safety.vocabulary import words_of

_RIDGE = 0.5


def tone_of(text: str, file: str, lifted: frozenset[str] = frozenset()) -> tuple[str, float]:
    """The heading in a `file` of examples that a text is nearest to, and its tone.

    That is below zero if it is like the examples under `[harmless]` or a `lifted` heading, and else above.
    """
    headings, examples = _examples(file)
    parts = _kernel(examples @ static_vectors([text])[0]) * _weights(file, lifted)
    return headings[parts.argmax()], float(parts.sum())


@cache
def _weights(file: str, lifted: frozenset[str]) -> Floats:
    headings, examples = _examples(file)
    targets = [-1.0 if heading == "harmless" or heading in lifted else 1.0 for heading in headings]
    return np.linalg.solve(_kernel(examples @ examples.T) + _RIDGE * np.eye(len(targets)), targets)


def _kernel(cosines: Floats) -> Floats:
    return np.maximum(cosines, 0) * cosines * cosines


@cache
def _examples(file: str) -> tuple[list[str], Floats]:
    headings, texts = [], []
    for section in Path(__file__).with_name(file).read_text("utf-8").split("\n[")[1:]:
        heading, *lines = section.strip().splitlines()
        headings += [heading.removesuffix("]")] * len(lines)
        texts += [" ".join(words_of(line)) for line in lines]
    return headings, static_vectors(texts)
