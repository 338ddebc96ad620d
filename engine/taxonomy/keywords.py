"""The words that a landing page adds to its ad: its top words by tf-idf."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.lexicon import Lexicon
from bayleaf.engine.taxonomy.sparse import largest, row_counts, tally, with_values
from bayleaf.engine.taxonomy.words import Analyser

KEYWORDS = 30
_PAGE_CHARACTERS = 20_000  # read from the start of each page
_BATCH = 10_000


def landing_keywords(pages: Sequence[str], analyse: Analyser, progress: Progress) -> list[tuple[str, ...]]:
    """For each page, the most telling first. A page that many ads share counts once."""
    distinct = list(dict.fromkeys(pages))
    lexicon = Lexicon([[page[:_PAGE_CHARACTERS] for page in distinct]], analyse, progress)
    rows, words = lexicon.tokens[0].usable()
    names = lexicon.usual_spellings(words)
    counts = tally(rows, lexicon.term_of[words], (len(distinct), len(names)))
    # A word that one page alone has links its ad to no other, so the idf stops rising before that.
    idf = np.sqrt(np.log((len(distinct) + 2) / np.maximum(row_counts(counts), CAP(len(distinct)))))
    top = largest(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]), KEYWORDS)
    chosen = np.array(names, object)[top.indices].tolist()
    found = (tuple(chosen[start:end]) for start, end in pairwise(top.indptr.tolist()))
    return list(map(dict(zip(distinct, found, strict=True)).__getitem__, pages))
CAP=lambda n:1
