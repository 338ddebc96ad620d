"""From ads to a taxonomy."""

from collections.abc import Iterable, Sequence

from bayleaf.engine.errors import UsageError
from bayleaf.engine.kernels import Floats
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.cleaning import checked_ads, xml_text
from bayleaf.engine.taxonomy.graph import group_by_graph
from bayleaf.engine.taxonomy.keywords import landing_keywords
from bayleaf.engine.taxonomy.labels import Labeller
from bayleaf.engine.taxonomy.names import DEFAULT_THRESHOLD, METHODS
from bayleaf.engine.taxonomy.semantic import embed, model_for
from bayleaf.engine.taxonomy.shaping import BRANCHES
from bayleaf.engine.taxonomy.tree import Taxonomy
from bayleaf.engine.taxonomy.vectors import Vectors
from bayleaf.engine.taxonomy.words import Analyser, find_languages


def build_taxonomy(
    ads: Iterable[Ad],
    method: str = "graph",
    *,
    threshold: float = DEFAULT_THRESHOLD,
    semantic: str | None = None,
    progress: Progress | None = None,
) -> Taxonomy:
    """`threshold` is where the greedy method starts. `semantic` is an embedding model's name or folder."""
    if method not in METHODS:
        raise UsageError(f"There is no method {method!r}. Choose {' or '.join(METHODS)}.")
    if not 0 < threshold <= 1:
        raise UsageError("--threshold must be above 0 and at most 1.")
    if semantic and method != "graph":
        raise UsageError("--semantic works only with the graph method.")
    progress = progress or Progress()
    stored, pages = checked_ads(ads)
    languages = languages_of(stored, pages)
    analyse = Analyser(languages)
    keywords = landing_keywords(stored, pages, analyse, progress)
    vectors = Vectors(stored, keywords, analyse, progress)
    weights: Floats | None = None
    if method == "greedy":
        from bayleaf.engine.taxonomy.greedy import group_greedily  # SciPy's graph module is slow to import

        group = group_greedily(vectors, threshold, progress)
    else:
        semantic = semantic and model_for(semantic, languages)
        meanings = embed(_texts(stored, pages, len(stored)), semantic, progress) if semantic else None
        group, weights = group_by_graph(vectors, meanings, progress)
    root = group.category(stored)
    Labeller(vectors, weights).name_below(root, progress)
    if method == "graph":
        _drop_echoes(root)
    return Taxonomy(root, languages, method, semantic and xml_text(semantic), landing_keywords=keywords)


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


def divide(taxonomy: Taxonomy, category: Category) -> list[Category]:
    """One level of named groups of a category's own ads."""
    vectors = Vectors(category.ads, taxonomy.landing_keywords, Analyser(taxonomy.languages))
    return group_by_graph(vectors, None, Progress(), levels=1)[0].category(category.ads).children


def name_categories(taxonomy: Taxonomy, parent: Category, progress: Progress | None = None) -> None:
    """Name the new categories below `parent`."""
    vectors = Vectors(parent.all_ads(), taxonomy.landing_keywords, Analyser(taxonomy.languages), progress)
    Labeller(vectors).name_below(parent, progress or Progress(), taxonomy.path(parent))
