"""Which of the titles that came with the views of a page is its own, and not one person's."""

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.publishing.evidence import Evidence

_LEAST_SHARE = 0.4  # of the people who saw a title on the page


def usual_titles(evidence: Evidence, titles: Ints) -> dict[str, int]:
    """From a number for each view's title, which is 0 where it has none."""
    views = evidence.views.where(titles != 0)
    pairs, codes = np.unique(views.pages.astype(np.int64) << 32 | titles[titles != 0], return_inverse=True)
    people = np.bincount(np.unique(codes << 32 | views.people) >> 32)
    pages = pairs >> 32
    titled = evidence.per_page(np.unique(views.pages.astype(np.int64) << 32 | views.people) >> 32)
    # One person's phone and laptop may count as two, so a title needs three people where it has rivals.
    least = np.minimum(2 + (evidence.per_page(pages) > 1), evidence.visitors_per_page)
    usual = (people > _LEAST_SHARE * titled[pages]) & (people >= least[pages])
    rising = pairs[usual][np.argsort(people[usual], kind="stable")].tolist()
    return {evidence.pages[pair >> 32]: pair & 0xFFFFFFFF for pair in rising}
