"""A few words on each choice that the app offers."""

from collections import defaultdict

ABOUT: dict[str, str] = defaultdict(
    str,
    {
        "mwst": "The exact best tree; the fastest",
        "polytree": "That tree, with arcs directed by the data",
        "aic": "A dense network, by search; slow on many pages",
        "mdl": "The same, with a higher price on each arc",
        "blend": "The tree with co-visits and click order",
        "paper": "Some of five pages are known: are the rest in the top 8?",
        "next-page": "A visit so far is known: is its next page in the top 8?",
        "all-but-one": "One page is hidden: how high does it rank?",
        "graph": "Groups ads by their nearest neighbours; the default",
        "greedy": "The paper's rule: joins ads more alike than a threshold",
    },
)
