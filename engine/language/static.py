"""The meanings of English texts, offline: the mean of WordLlama's static token vectors."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from bayleaf.engine.kernels import Flags, Floats
from bayleaf.engine.language.topics import unit
from bayleaf.engine.text import xml_text

_FEW = 8  # texts, for which a sparse product costs more than it saves


def static_vectors(texts: Sequence[str]) -> Floats:
    """A unit vector for each text, or zeros for an empty one."""
    tokenizer, vectors = _model()
    tokens: list[list[int]] = [
        tokenizer.encode(xml_text(text).lower(), add_special_tokens=False).ids if text else []
        for text in texts
    ]
    if 0 < len(texts) <= _FEW:
        return unit(np.array([np.ones(len(ids), np.float32) @ vectors.take(ids, axis=0) for ids in tokens]))
    columns = np.fromiter(chain.from_iterable(tokens), np.int32)
    starts = np.cumsum([0, *map(len, tokens)])
    counts = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(vectors)))
    return unit(counts @ vectors)


def are_common(words: Sequence[str]) -> Flags:
    """Which words have a vector of their own, as common English words do, and not one made of pieces."""
    tokenizer = _model()[0]
    return np.array([len(tokenizer.encode(word, add_special_tokens=False).ids) == 1 for word in words], bool)


@cache
def _model() -> tuple[Any, Floats]:
    """The package's own loader looks online, so its files are read directly. Its version is pinned."""
    folder = distribution("wordllama").locate_file("wordllama")
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizers/l2_supercat_tokenizer_config.json")
    vectors = load_file(f"{folder}/weights/l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer.compile(), vectors.astype(np.float32)
