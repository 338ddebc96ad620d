"""Finds the pages that are public however few people saw them, since search engines have them."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.publishing import evidence as shown
from bayleaf.engine.pages.publishing.evidence import MANY, SEVERAL, Evidence
from bayleaf.engine.pages.publishing.hints import is_minor

# An article is named in several words. Stray files, tools and old copies of a site mostly have one.
_ARTICLE = re.compile(r"[^?\s]*/(?=[^/.]*[^\W\d_]{3})(?:[^\W_]++[-_][\w.-]++|[^/?\0-~]{4,})/?")
_UNFINISHED = re.compile(
    r"(?<![a-z])(?:drafts?|preview|private|internal|unlisted|secret|hidden|staging|test|te?mp|old|copy|backup"
    r"|bak|trashed)(?![a-z])",
    re.IGNORECASE,
)


def indexed(evidence: Evidence, published: Flags) -> Flags:
    """Two search engines were served the page, or one was and something else speaks for it."""
    engines, readers, answers = evidence.search_engines, evidence.readers, evidence.answers
    fetched = published & (engines > 0)
    if not fetched.any():
        return fetched
    # Crawlers also try every listing, filter, form and stray file.
    fetched[fetched] = [not is_minor(page) for page in compress(evidence.pages, fetched)]

    searchers = np.flatnonzero(fetched[readers.pages] & (readers.marks & shown.FROM_SEARCH != 0))
    searchers = searchers[~np.isin(readers.people[searchers], answers.people[answers.having(shown.IS_BOT)])]
    found = fetched & (engines + (evidence.per_page(readers.pages[searchers]) > 0) > 1)
    found |= _among_public_pages(evidence, fetched & ~found, found)
    if (unread := found & (evidence.visitors_per_page == 0)).any():
        found[unread] = ~_are_offshoots(evidence, unread, published)
    if with_query := [page for page in np.flatnonzero(found).tolist() if "?" in evidence.pages[page]]:
        reached = evidence.people(shown.REACHED)
        found[with_query] = ((reached > 0) & (evidence.in_family(reached) >= SEVERAL))[with_query]
    return found


def _among_public_pages(evidence: Evidence, doubtful: Flags, public: Flags) -> Flags:
    """Articles in a section with many public pages, fetched by a crawler that was served several."""
    served = evidence.served_to_search_engines
    served = served.last_of_each(served.people)
    proven = np.bincount(served.people, public[served.pages])[served.people] >= SEVERAL
    found = doubtful & (evidence.in_family(public) >= MANY) & (evidence.per_page(served.pages[proven]) > 0)
    names = compress(evidence.pages, found)
    found[found] = [bool(_ARTICLE.fullmatch(name)) and not _UNFINISHED.search(name) for name in names]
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
