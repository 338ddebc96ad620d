"""The slow steps that make the parts of a workspace. They run on job threads, which also do the importing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayleaf.engine.progress import Progress
from bayleaf.tui.arcs import ArcOutline
from bayleaf.tui.search import Index
from bayleaf.tui.workspace import OpenModel, OpenTaxonomy, OpenVisits, Origin

if TYPE_CHECKING:
    from bayleaf.datasets.clicks.report import Reading
    from bayleaf.datasets.settings import Settings
    from bayleaf.engine import Ad, Model, Taxonomy
    from bayleaf.engine.pages.content import PageContent
    from bayleaf.engine.taxonomy.given import Categories, FiledAds


def prepared_visits(source: Origin, reading: "Reading", settings: "Settings | None") -> OpenVisits:
    from bayleaf.engine import Rules

    return OpenVisits(source, reading.visits, reading.facts(settings.rules if settings else Rules()))


def prepared_model(source: Origin, model: "Model", settings: "Settings | None", **details: Any) -> OpenModel:
    """With the owner's rules, and asked once, so that the first key does not wait for a kernel to load."""
    model = model.with_rules(settings.rules) if settings else model
    model.answer(model.pages[:1])
    index = Index(f"{page} {model.titles.get(page, '')}" for page in model.pages)
    return OpenModel(source, model, index, ArcOutline.of(model.network, len(model.pages)), **details)


def learned_model(
    visits: OpenVisits, options: Mapping[str, Any], settings: "Settings | None", progress: Progress
) -> OpenModel:
    from bayleaf.engine import learn

    progress.step("Learning")
    model = learn(visits.kept, **options, progress=progress)
    progress.step("Preparing answers")
    return prepared_model(visits.source, model, settings, options=options)


def prepared_taxonomy(
    source: Origin, taxonomy: "Taxonomy", ads: Sequence["Ad"], **details: Any
) -> OpenTaxonomy:
    return OpenTaxonomy(source, taxonomy, ads, _ad_index(ads), **_lookups(taxonomy), **details)


def built_taxonomy(
    source: Origin,
    ads: Sequence["Ad"],
    progress: Progress,
    categories: "Categories | None" = None,
    examples: "FiledAds | None" = None,
    **details: Any,
) -> OpenTaxonomy:
    from bayleaf.engine import build_taxonomy

    tree = build_taxonomy(ads, categories=categories, examples=examples, progress=progress)
    tree.synthetic = source.demo
    return prepared_taxonomy(source, tree, ads, **details)


def with_tree(opened: OpenTaxonomy, taxonomy: "Taxonomy", **changes: Any) -> OpenTaxonomy:
    """The same ads in another tree."""
    return replace(opened, tree=taxonomy, **_lookups(taxonomy), **changes)


def with_its_ads(opened: OpenTaxonomy, taxonomy: "Taxonomy") -> OpenTaxonomy:
    """For a tree whose ads are no longer those of the files that were read."""
    ads = list(taxonomy.ads.values())
    return replace(opened, ads=ads, index=_ad_index(ads), from_xml=True, build=object())


def saved_pages_in(paths: Sequence[Path], progress: Progress) -> Mapping[str, "PageContent"]:
    """The pages of a folder, or single saved pages under their file names."""
    from bayleaf.datasets.content.saved_pages import read_saved_pages
    from bayleaf.datasets.io.html import read_page

    if paths[0].is_dir():
        return read_saved_pages(paths[0], progress)
    return {str(path): read_page(path) for path in paths}


def _ad_index(ads: Sequence["Ad"]) -> Index:
    return Index(" ".join((ad.title, ad.text, *ad.keywords, ad.id)) for ad in ads)


def _lookups(taxonomy: "Taxonomy") -> dict[str, Any]:
    return {
        "categories": list(taxonomy.categories),
        "category_index": Index(category.label for category in taxonomy.categories.values()),
        "doubtful": taxonomy.doubtful() if taxonomy.given else [],
    }
