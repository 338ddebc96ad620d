"""The words that a landing page adds to its ad: its top words by tf-idf."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.language.sparse import largest, row_counts, tally, with_values
from bayleaf.engine.language.words import FAMILY, Analyser
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.vocabulary.attributes import without_markup

KEYWORDS = 30
_PAGE_CHARACTERS = 20_000  # read from the start of each page


def landing_keywords(
    ads: Sequence[Ad], pages: Sequence[str], analyse: Analyser, progress: Progress
) -> dict[str, tuple[str, ...]]:
    """By ad id, the most telling first. A page that many ads share counts once."""
    distinct = list(dict.fromkeys(pages))
    lexicon = Lexicon([[without_markup(page[:_PAGE_CHARACTERS]) for page in distinct]], analyse, progress)
    rows, words = lexicon.tokens[0].usable()
    names = lexicon.usual_spellings(words)
    counts = tally(rows, lexicon.term_of[words], (len(distinct), len(names)))
    # The square root keeps words that only one page has from crowding out those that link ads.
    idf = np.sqrt(np.log((len(distinct) + 2) / np.maximum(row_counts(counts), 1)))
    idf[[term.startswith(FAMILY) for term in lexicon.terms]] = 0  # a family has no spelling to store
    top = largest(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]), KEYWORDS)
    chosen = np.array(names, object)[top.indices].tolist()
    found = {
        page: tuple(chosen[start:end])
        for page, (start, end) in zip(distinct, pairwise(top.indptr.tolist()), strict=True)
    }
    return {ad.id: found[page] for ad, page in zip(ads, pages, strict=True) if found[page]}
