"""Finds the pages that are public however few people saw them, since search engines have them."""

from collections import Counter
from itertools import compress

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import SEVERAL, Evidence
from bayleaf.engine.pages.publishing.hints import is_minor


def indexed(evidence: Evidence, published: Flags) -> Flags:
    """Two search engines were served the page, or one was and a reader came to it from a search."""
    engines, readers, answers = evidence.search_engines, evidence.readers, evidence.answers
    found = published & (engines > 0)
    if not found.any():
        return found
    searchers = np.flatnonzero(found[readers.pages] & (readers.marks & shown.FROM_SEARCH != 0))
    searchers = searchers[~np.isin(readers.people[searchers], answers.people[answers.having(shown.IS_BOT)])]
    found &= engines + (evidence.per_page(readers.pages[searchers]) > 0) > 1

    # Crawlers also try every listing, filter, form and stray file.
    found[found] = [not is_minor(page) for page in compress(evidence.pages, found)]
    if (unread := found & (evidence.visitors_per_page == 0)).any():
        found[unread] = ~_are_offshoots(evidence, unread, published)
    if with_query := [page for page in np.flatnonzero(found).tolist() if "?" in evidence.pages[page]]:
        reached = evidence.people(shown.REACHED)
        found[with_query] = ((reached > 0) & (evidence.in_family(reached) >= SEVERAL))[with_query]
    return found


def _are_offshoots(evidence: Evidence, chosen: Flags, published: Flags) -> Flags:
    """The bare form of a search, and what several pages have below them, such as /a-post/embed."""
    withheld = {page.partition("?")[0] for page in compress(evidence.pages, ~published)}
    names = list(compress(evidence.pages, chosen))
    parents = {page.rstrip("/") for page in evidence.pages}
    splits = (name.rstrip("/").rpartition("/") for name in names)
    endings = [last if parent in parents else None for parent, _, last in splits]
    common = {last for last, count in Counter(endings).items() if last and count >= SEVERAL}
    return np.array([name in withheld or last in common for name, last in zip(names, endings, strict=True)])
