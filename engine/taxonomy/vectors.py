"""Ads as rows of counted and weighted terms."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.lexicon import Lexicon, Tokens
from bayleaf.engine.taxonomy.sparse import Rows, row_counts, scale_columns, tally, unit_rows, with_values
from bayleaf.engine.taxonomy.words import Analyser

PAIR_WEIGHT = 0.6  # against a single word


class Vectors:
    """A column for each term, and then one for each pair of words that several headings share.

    An ad's heading is its title and the advertiser's keywords.
    """

    def __init__(
        self,
        ads: Sequence[Ad],
        landing_keywords: Mapping[str, Sequence[str]],
        analyse: Analyser,
        progress: Progress | None = None,
    ) -> None:
        self.ads, self.analyse = ads, analyse
        fields = [
            [" . ".join((ad.title, *ad.keywords)) for ad in ads],
            [ad.text for ad in ads],
            [" ".join(landing_keywords.get(ad.id, ())) for ad in ads],
        ]
        self.lexicon = lexicon = Lexicon(fields, analyse, progress or Progress())
        rows, first, second = lexicon.tokens[0].pairs()
        codes = lexicon.term_of[first].astype(np.int64) * len(lexicon.terms) + lexicon.term_of[second]
        distinct, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        self.pairs = distinct[counts > 1]
        self.shape = (len(ads), len(lexicon.terms) + len(self.pairs))
        shared = counts[which] > 1
        columns = len(lexicon.terms) + np.cumsum(counts > 1)[which[shared]] - 1
        self._pair_uses = (columns, first[shared], second[shared])
        headings, self.text, self.landing = map(self._count, lexicon.tokens)
        self.headings = headings + tally(rows[shared], columns, self.shape)
        self.counts = self.headings + self.text + self.landing
        self.frequencies = row_counts(self.counts)
        self.idf = 1 + np.log((len(ads) + 1) / (self.frequencies + 1))
        self.is_pair = np.arange(self.shape[1]) >= len(lexicon.terms)

    def _count(self, tokens: Tokens) -> Rows:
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

    def weighted(self, weights: Floats) -> Rows:
        """Unit rows in which heading, text and landing page have the same say, however long they are."""
        weights = weights * np.where(self.is_pair, PAIR_WEIGHT, 1)
        headings, text, landing = (
            unit_rows(scale_columns(with_values(counts, 1 + np.log(counts.data)), weights))
            for counts in (self.headings, self.text, self.landing)
        )
        return unit_rows(scale_columns(headings + text + landing, 1 + self.headship))
