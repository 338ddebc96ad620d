"""From ads to a taxonomy."""

from collections.abc import Iterable

import numpy as np

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.taxonomy.names import DEFAULT_SEMANTIC_MODEL as DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.taxonomy.tree import Taxonomy
from bayleaf.engine.taxonomy.vectors import Vectors
from bayleaf.engine.taxonomy.words import find_languages


def build_taxonomy(
    ads: Iterable[Ad],
    method: str = "graph",
    *,
    threshold: float = 0.5,
    semantic: str | None = None,
    progress: Progress | None = None,
) -> Taxonomy:
    (progress or Progress()).step("Grouping ads")
    stored, _ = checked_ads(ads)
    taxonomy = Taxonomy(Category(ads=stored), find_languages([f"{ad.title} {ad.text}" for ad in stored]))
    root = Category(children=divide(taxonomy, taxonomy.root))
    for child in root.children:
        if len(child.ads) > 12 and len(parts := divide(taxonomy, child)) > 1:
            child.children, child.ads = parts, []
    return Taxonomy(root, taxonomy.languages, method)


def divide(taxonomy: Taxonomy, category: Category) -> list[Category]:
    from scipy.cluster.hierarchy import fcluster, linkage

    ads = category.ads
    matrix = Vectors(ads, {}, taxonomy.languages).matrix
    parts = min(12, int(len(ads) ** 0.5) + 1)
    groups = fcluster(linkage(matrix.toarray(), "ward"), parts, "maxclust") if ads[1:] else np.ones(len(ads))
    holder = Category(
        children=[Category(ads=[ads[i] for i in np.flatnonzero(groups == g)]) for g in set(groups)]
    )
    name_categories(taxonomy, holder)
    return holder.children


def name_categories(taxonomy: Taxonomy, parent: Category) -> None:
    for child in parent.children:
        if not child.words:
            vectors = Vectors(child.all_ads(), {}, taxonomy.languages)
            child.words = tuple(vectors.names[i] for i in np.argsort(-vectors.matrix.sum(axis=0))[:6])
            child.label = child.label or " ".join(child.words[:2])
