"""The slow steps that make the parts of a workspace. They run on job threads, which also do the importing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayleaf.engine.progress import Progress
from bayleaf.tui.search import Index
from bayleaf.tui.workspace import Catalogue, Site, Source, Traffic

if TYPE_CHECKING:
    from bayleaf.datasets.clicks.report import Reading
    from bayleaf.datasets.settings import Settings
    from bayleaf.engine import Ad, Model, Taxonomy
    from bayleaf.engine.pages.content import PageContent


def traffic_of(source: Source, reading: "Reading", settings: "Settings | None") -> Traffic:
    from bayleaf.engine import Rules

    return Traffic(source, reading.visits, reading.facts(settings.rules if settings else Rules()))


def site_of(source: Source, model: "Model", settings: "Settings | None", **details: Any) -> Site:
    index = Index(f"{page} {model.titles.get(page, '')}" for page in model.pages)
    children: list[list[int]] = [[] for _ in model.pages]
    homes: dict[int, int] = {}
    for parent, child in sorted(
        model.network.arcs.tolist(), key=lambda arc: -model.network.arc(*arc).strength
    ):
        children[parent].append(child)
        homes.setdefault(child, parent)
    return under_rules(Site(source, model, index, children, homes, **details), settings)


def under_rules(site: Site, settings: "Settings | None") -> Site:
    """With the owner's rules, and asked once, so that the first key does not wait for a kernel to load."""
    model = site.model.with_rules(settings.rules) if settings else site.model
    model.answer(model.pages[:1])
    return replace(site, model=model)


def learned_site(
    traffic: Traffic, options: Mapping[str, Any], settings: "Settings | None", progress: Progress
) -> Site:
    from bayleaf.engine import learn

    progress.step("Learning")
    model = learn(traffic.visits, **options, progress=progress)
    progress.step("Preparing answers")
    return site_of(traffic.source, model, settings, options=options)


def catalogue_of(source: Source, taxonomy: "Taxonomy", ads: Sequence["Ad"], **details: Any) -> Catalogue:
    index = Index(" ".join((ad.title, ad.text, *ad.keywords, ad.id)) for ad in ads)
    return Catalogue(source, taxonomy, ads, index, *_category_search(taxonomy), **details)


def built_catalogue(source: Source, ads: Sequence["Ad"], progress: Progress, **details: Any) -> Catalogue:
    return catalogue_of(source, build(ads, None, source.demo, progress), ads, **details)


def build(ads: Sequence["Ad"], threshold: float | None, synthetic: bool, progress: Progress) -> "Taxonomy":
    """By the greedy method if there is a threshold."""
    from bayleaf.engine import build_taxonomy

    method: dict[str, Any] = {} if threshold is None else {"method": "greedy", "threshold": threshold}
    taxonomy = build_taxonomy(ads, **method, progress=progress)
    taxonomy.synthetic = synthetic
    return taxonomy


def with_taxonomy(catalogue: Catalogue, taxonomy: "Taxonomy", **changes: Any) -> Catalogue:
    """The same ads in another tree."""
    categories, index = _category_search(taxonomy)
    return replace(catalogue, taxonomy=taxonomy, categories=categories, category_index=index, **changes)


def saved_pages_in(paths: Sequence[Path], progress: Progress) -> Mapping[str, "PageContent"]:
    """The pages of a folder, or single saved pages under their file names."""
    from bayleaf.datasets.content.saved_pages import read_saved_pages
    from bayleaf.datasets.io.html import read_page

    if paths[0].is_dir():
        return read_saved_pages(paths[0], progress)
    return {str(path): read_page(path) for path in paths}


def _category_search(taxonomy: "Taxonomy") -> tuple[list[str], Index]:
    categories = taxonomy.categories
    return list(categories), Index(category.label for category in categories.values())
