"""Ads as tf-idf vectors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.words import Analyser


def unit_rows(matrix):
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return csr_array(matrix * (1 / np.maximum(lengths, 1e-12))[:, None], dtype=np.float32)


class Vectors:
    def __init__(self, ads: Sequence[Ad], keywords: Mapping[str, Sequence[str]], languages: Sequence[str]):
        self.analyse = Analyser(languages)
        self.terms = defaultdict(count().__next__)
        self.spellings = {}
        rows = []
        for ad in ads:
            text = " ".join((ad.title, ad.title, ad.text, *ad.keywords, *keywords.get(ad.id, ())))
            words = [word for chunk in text.split() for word in self.analyse(chunk)]
            self.spellings |= words
            rows.append([self.terms[term] for term, _ in words])
        columns = np.fromiter(chain.from_iterable(rows), np.int32)
        starts = np.cumsum([0, *map(len, rows)])
        counts = csr_array((np.ones(len(columns)), columns, starts), (len(ads), len(self.terms) + 1))
        counts.sum_duplicates()
        self.idf = 1 + np.log((1 + len(ads)) / (1 + (counts > 0).sum(axis=0)))
        self.matrix = unit_rows(counts * self.idf)
        self.names = [self.spellings[term] for term in self.terms] + [""]
