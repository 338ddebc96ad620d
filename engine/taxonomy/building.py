"""From ads to a taxonomy."""

from collections.abc import Iterable

from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.taxonomy.graph import graph_groups
from bayleaf.engine.taxonomy.keywords import landing_keywords
from bayleaf.engine.taxonomy.labels import Labeller
from bayleaf.engine.taxonomy.names import DEFAULT_SEMANTIC_MODEL as DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.taxonomy.tree import Taxonomy
from bayleaf.engine.taxonomy.vectors import Vectors
from bayleaf.engine.taxonomy.words import Analyser, find_languages


def build_taxonomy(
    ads: Iterable[Ad],
    method: str = "graph",
    *,
    threshold: float = 0.5,
    semantic: str | None = None,
    progress: Progress | None = None,
) -> Taxonomy:
    progress = progress or Progress()
    stored, pages = checked_ads(ads)
    languages = find_languages([f"{ad.title} {ad.text} {page[:300]}" for ad, page in zip(stored, pages)])
    analyse = Analyser(languages)
    keywords = {ad.id: words for ad, words in zip(stored, landing_keywords(pages, analyse, progress)) if words}
    vectors = Vectors(stored, keywords, analyse, progress)
    root = Category(children=[_category(g, stored) for g in graph_groups(vectors, progress)[0]])
    Labeller(vectors).name_below(root, progress)
    return Taxonomy(root, languages, method, landing_keywords=keywords)


def _category(group, ads):
    return Category(children=[_category(g, ads) for g in group.children], ads=[ads[m] for m in group.members])


def divide(taxonomy: Taxonomy, category: Category) -> list[Category]:
    vectors = Vectors(category.ads, taxonomy.landing_keywords, Analyser(taxonomy.languages))
    root = Category(children=[_category(g, category.ads) for g in graph_groups(vectors, Progress(), 1)[0]])
    Labeller(vectors).name_below(root, Progress())
    return root.children


def name_categories(taxonomy: Taxonomy, parent: Category) -> None:
    vectors = Vectors(parent.all_ads(), taxonomy.landing_keywords, Analyser(taxonomy.languages))
    Labeller(vectors).name_below(parent, Progress())
