"""Simple ways to recommend, which a learner has to beat to be worth its cost."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.ranking import Query, best_pages
from bayleaf.engine.recommend.text.fields import has_words, page_fields
from bayleaf.engine.recommend.text.index import no_neighbours
from bayleaf.engine.recommend.text.words import PageWords
from bayleaf.engine.visits import Visits

Baseline = Callable[[Ints], Floats]


def popularity(visits: Visits) -> Baseline:
    counts = visits.visits_per_page.astype(float)
    return lambda evidence: counts


def co_visit(visits: Visits) -> Baseline:
    """The sum of P(page | evidence page)."""
    viewed = visits.matrix.astype(np.float32)
    by_page = viewed.T.tocsr()
    shares = 1 / np.maximum(visits.visits_per_page, 1)
    rows: dict[int, sparse.csr_array] = {}  # counted when first asked for: all of them may not fit in memory

    def score(evidence: Ints) -> Floats:
        scores = np.zeros(len(shares))
        for page in set(evidence.tolist()):
            if page not in rows:
                rows[page] = by_page[page : page + 1] @ viewed
            scores[rows[page].indices] += rows[page].data * shares[page]
        return scores

    return score


def markov(visits: Visits) -> Baseline:
    """How often each page directly follows the last click."""
    follows = np.ones(len(visits.views) + 1, bool)
    follows[visits.offsets] = False
    steps = np.flatnonzero(follows)
    size = len(visits.pages)
    counts = sparse.csr_array(
        (np.ones(len(steps)), (visits.views[steps - 1], visits.views[steps])), (size, size)
    )

    def score(evidence: Ints) -> Floats:
        row = slice(*counts.indptr[evidence[-1] : evidence[-1] + 2])
        return np.bincount(counts.indices[row], counts.data[row], size).astype(float)

    return score


def text(visits: Visits) -> Baseline:
    """The sum of the tf-idf cosines with the evidence, as in plug-ins for related posts."""
    words, size = PageWords.of(visits, Progress()), len(visits.pages)
    similar, cosines = words.neighbours(Progress()) if words else no_neighbours(size)

    def score(evidence: Ints) -> Floats:
        pages = np.unique(evidence)
        return np.bincount(similar[pages].ravel(), cosines[pages].ravel(), size).astype(float)

    return score


def ranked_by(scorer: Baseline) -> Callable[[Query], Ints]:
    return lambda query: best_pages(scorer(query.evidence), query)


def baselines_for(visits: Visits, next: bool) -> dict[str, Callable[[Visits], Baseline]]:
    """Those that can answer such questions about these pages."""
    return {
        "popularity": popularity,
        "co-visit": co_visit,
        **({"markov": markov} if next else {}),
        **({"text": text} if has_words(page_fields(visits)) else {}),
    }
