"""Ads or pages as rows of counted and weighted terms."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.lexicon import Lexicon, Tokens
from bayleaf.engine.language.sparse import Matrix, row_counts, scale_columns, tally, unit_rows, with_values
from bayleaf.engine.language.words import Analyser
from bayleaf.engine.progress import Progress

PAIR_WEIGHT = 0.6  # against a single word


class Vectors:
    """A column for each term, and then one for each pair of words that several headings share."""

    def __init__(
        self,
        headings: Sequence[str],
        texts: Sequence[str],
        keywords: Sequence[str],
        analyse: Analyser,
        progress: Progress | None = None,
    ) -> None:
        """Each document has one of each, which may be empty."""
        self.analyse, documents = analyse, len(headings)
        self.lexicon = lexicon = Lexicon([headings, texts, keywords], analyse, progress or Progress())
        rows, first, second = lexicon.tokens[0].pairs()
        codes = lexicon.term_of[first].astype(np.int64) * len(lexicon.terms) + lexicon.term_of[second]
        distinct, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        self.pairs = distinct[counts > 1]
        self.shape = (documents, len(lexicon.terms) + len(self.pairs))
        shared = counts[which] > 1
        columns = len(lexicon.terms) + np.cumsum(counts > 1)[which[shared]] - 1
        self._pair_uses = (columns, first[shared], second[shared])
        words, self.text, self.keywords = map(self._count, lexicon.tokens)
        self.headings = words + tally(rows[shared], columns, self.shape)
        self.counts = self.headings + self.text + self.keywords
        self.frequencies = row_counts(self.counts)
        self.idf = 1 + np.log((documents + 1) / (self.frequencies + 1))
        self.is_pair = np.arange(self.shape[1]) >= len(lexicon.terms)

    def _count(self, tokens: Tokens) -> Matrix:
        rows, words = tokens.usable()
        return tally(rows, self.lexicon.term_of[words], self.shape)

    @cached_property
    def headship(self) -> Floats:
        """How often a term ends a title's first phrase, from 0 to 1. Such words say what is on offer."""
        heads = np.bincount(self.lexicon.term_of[self.lexicon.tokens[0].heads()], minlength=self.shape[1])
        return heads / (row_counts(self.headings) + 3)

    @cached_property
    def names(self) -> list[str]:
        """The commonest spelling of each column."""
        spellings = self.lexicon.spellings
        terms = self.lexicon.usual_spellings(np.concatenate([tokens.words for tokens in self.lexicon.tokens]))
        columns, first, second = self._pair_uses
        _, examples, counts = np.unique(
            first.astype(np.int64) << 32 | second, return_index=True, return_counts=True
        )
        rising = examples[np.argsort(counts, kind="stable")]
        usual = dict(zip(columns[rising].tolist(), rising.tolist(), strict=True))
        return terms + [
            f"{spellings[first[use]]} {spellings[second[use]]}" for _, use in sorted(usual.items())
        ]

    def weighted(self, weights: Floats) -> Matrix:
        """Unit rows in which heading, text and keywords have the same say, however long they are."""
        weights = weights * np.where(self.is_pair, PAIR_WEIGHT, 1)
        headings, text, keywords = (
            unit_rows(scale_columns(with_values(counts, 1 + np.log(counts.data)), weights))
            for counts in (self.headings, self.text, self.keywords)
        )
        return unit_rows(scale_columns(headings + text + keywords, 1 + self.headship))
