"""From ads to a taxonomy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayleaf.engine.errors import UsageError, check_choice
from bayleaf.engine.kernels import Floats
from bayleaf.engine.language.embeddings import embed, model_for
from bayleaf.engine.language.words import Analyser, find_languages
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.cut import BRANCHES
from bayleaf.engine.taxonomy.build.graph import group_by_graph
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.keywords import landing_keywords
from bayleaf.engine.taxonomy.build.labels import Labeller
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads
from bayleaf.engine.taxonomy.defaults import METHODS
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.taxonomy.vectors import AdVectors
from bayleaf.engine.text import xml_text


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
    grouping = group_ads(ads, semantic, progress, keywords, threshold if method == "greedy" else None)
    root = grouping.group.category(grouping.ads)
    name_tree(root, grouping, progress)
    if method == "graph":
        _drop_echoes(root)
    return Tree(root, grouping.languages, method, grouping.semantic, landing_keywords=grouping.keywords)


@dataclass(frozen=True)
class Grouping:
    """A tree without names, and what was learned about the ads on the way."""

    ads: Sequence[Ad]  # as they are stored
    languages: tuple[str, ...]
    keywords: dict[str, tuple[str, ...]]  # from landing pages, by ad id
    vectors: AdVectors
    topicality: Floats  # of each column of the vectors
    embeddings: Floats | None
    semantic: str | None  # the model that made them
    group: Group  # its members are numbers of ads


def group_ads(
    ads: Iterable[Ad],
    semantic: str | None,
    progress: Progress,
    keywords: Mapping[str, tuple[str, ...]] | None = None,
    threshold: float | None = None,
) -> Grouping:
    """By the graph method or, given a threshold, by the greedy one."""
    stored, pages = checked_ads(ads)
    languages = languages_of(stored, pages)
    analyse = Analyser(languages)
    keywords = dict(keywords or landing_keywords(stored, pages, analyse, progress))
    vectors = AdVectors(stored, keywords, analyse, progress)
    semantic = semantic and model_for(semantic, languages)
    embeddings = embed(_texts(stored, pages, len(stored)), semantic, progress) if semantic else None
    if threshold:
        from bayleaf.engine.taxonomy.build.greedy import group_greedily  # SciPy's graphs are slow to import

        group, weights = group_greedily(vectors, threshold, progress), np.ones(vectors.shape[1])
    else:
        group, weights = group_by_graph(vectors, embeddings, progress)
    model = semantic and xml_text(semantic)
    return Grouping(stored, languages, keywords, vectors, weights, embeddings, model, group)


def name_tree(root: Category, grouping: Grouping, progress: Progress) -> None:
    """Name the categories that have no label."""
    Labeller(grouping.vectors, grouping.topicality).name_below(root, progress)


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
