"""From ads to a taxonomy."""

from collections.abc import Iterable, Mapping, Sequence

from bayleaf.engine.errors import UsageError, check_choice
from bayleaf.engine.kernels import Floats
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.text import xml_text
from bayleaf.engine.taxonomy.build.graph import group_by_graph
from bayleaf.engine.taxonomy.build.keywords import landing_keywords
from bayleaf.engine.taxonomy.build.labels import Labeller
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD, METHODS
from bayleaf.engine.language.embeddings import embed, model_for
from bayleaf.engine.taxonomy.build.cut import BRANCHES
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.taxonomy.vectors import AdVectors
from bayleaf.engine.language.words import Analyser, find_languages


def build_tree(
    ads: Iterable[Ad],
    method: str,
    threshold: float,
    semantic: str | None,
    progress: Progress,
    keywords: Mapping[str, tuple[str, ...]] | None = None,
) -> Tree:
    """`keywords` stand for the ads' landing pages, where only they have been kept."""
    check_choice("method", method, METHODS)
    if not 0 < threshold <= 1:
        raise UsageError("`threshold=` must be above 0 and at most 1.")
    if semantic and method != "graph":
        raise UsageError("`semantic=` works only with the graph method.")
    stored, pages = checked_ads(ads)
    languages = languages_of(stored, pages)
    analyse = Analyser(languages)
    keywords = dict(keywords or landing_keywords(stored, pages, analyse, progress))
    vectors = AdVectors(stored, keywords, analyse, progress)
    weights: Floats | None = None
    if method == "greedy":
        from bayleaf.engine.taxonomy.build.greedy import group_greedily  # SciPy's graph module is slow to import

        group = group_greedily(vectors, threshold, progress)
    else:
        semantic = semantic and model_for(semantic, languages)
        meanings = embed(_texts(stored, pages, len(stored)), semantic, progress) if semantic else None
        group, weights = group_by_graph(vectors, meanings, progress)
    root = group.category(stored)
    Labeller(vectors, weights).name_below(root, progress)
    if method == "graph":
        _drop_echoes(root)
    return Tree(root, languages, method, semantic and xml_text(semantic), landing_keywords=keywords)


def _drop_echoes(parent: Category) -> None:
    """A category that only repeats its parent's label gives way to its subcategories, if there is room."""
    for child in parent.children:
        _drop_echoes(child)
    for echo in [child for child in parent.children if child.label == parent.label and child.children]:
        opened = [child for child in parent.children if child is not echo] + echo.children
        if len({child.label for child in opened}) == len(opened) <= BRANCHES:
            parent.children = opened


def languages_of(ads: Sequence[Ad], pages: Sequence[str]) -> tuple[str, ...]:
    return find_languages(_texts(ads, pages, most=1000))


def _texts(ads: Sequence[Ad], pages: Sequence[str], most: int) -> list[str]:
    """Running text for at most `most` evenly spaced ads."""
    step = -(-len(ads) // most)
    return [
        ". ".join(filter(None, (ad.title, ad.text, *ad.keywords, page[:1000])))
        for ad, page in zip(ads[::step], pages[::step], strict=True)
    ]


def divide(tree: Tree, category: Category) -> list[Category]:
    """One level of named groups of a category's own ads."""
    vectors = AdVectors(category.ads, tree.landing_keywords, Analyser(tree.languages))
    return group_by_graph(vectors, None, Progress(), levels=1)[0].category(category.ads).children


def name_categories(tree: Tree, parent: Category, progress: Progress | None = None) -> None:
    """Name the new categories below `parent`."""
    vectors = AdVectors(parent.all_ads(), tree.landing_keywords, Analyser(tree.languages), progress)
    Labeller(vectors).name_below(parent, progress or Progress(), tree.path(parent))
