"""Arguments and options that several commands on models share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.site.defaults import Control
from bayleaf.tui.defaults import SETTINGS_FILE, settings_or_usual

if TYPE_CHECKING:
    from bayleaf.engine.pages.content import PageContent
    from bayleaf.engine.recommend.model import Model

ModelFile = Annotated[
    Path, typer.Argument(metavar="MODEL", readable=False, help="A file from `bayleaf train`.")
]
SettingsFile = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        readable=False,
        callback=settings_or_usual,
        help=f"A TOML file of rules for pages and ads. By default ./{SETTINGS_FILE}, if it exists.",
    ),
]
Count = Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many pages to recommend.")]
Next = Annotated[
    bool, typer.Option("--next", help="Take the pages as clicks in order, and predict the next one.")
]
AdsFile = Annotated[
    Path | None, typer.Option("--ads", metavar="XML", readable=False, help="A taxonomy, to show ads from.")
]
PagesFolder = Annotated[
    Path | None,
    typer.Option(
        "--pages", metavar="FOLDER", readable=False, help="Your site's saved pages, for better ads."
    ),
]
ContentSources = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="SOURCE", readable=False, help="As --pages, but from a feed or a table. Repeatable."
    ),
]
HoldoutShare = Annotated[
    float,
    typer.Option(metavar="SHARE", help="Keep the box from this share of visits, such as 0.2, for `report`."),
]
ControlChoice = Annotated[
    Control, typer.Option(case_sensitive=False, help="What those visits get: nothing, or the popular pages.")
]
Epsilon = Annotated[
    float,
    typer.Option(
        min=0, max=1, metavar="E", help="Span only pages and pairs seen in more than this share of visits."
    ),
]
MinVisitors = Annotated[
    int, typer.Option(min=1, metavar="N", help="Leave out pages that fewer visitors saw.")
]
MaxParents = Annotated[int, typer.Option(min=1, metavar="N", help="The most parents that a page may have.")]
Seconds = Annotated[float, typer.Option(min=0, metavar="S", help="The time budget of an aic or mdl search.")]


def open_model(path: Path, settings: Path | None = None) -> "Model":
    from bayleaf.engine.recommend.model import load_model

    if settings is None:
        return load_model(path)
    from bayleaf.datasets.settings import read_settings

    return load_model(path).with_rules(read_settings(settings).rules)


def page_texts(
    model: "Model", pages: Path | None, content: list[Path] | None
) -> "Mapping[str, PageContent] | None":
    """What ads are matched to, by the model's names for the pages."""
    if pages and content:
        raise UsageError("Give --pages or --content, not both. --content takes a folder of pages too.")
    if pages:
        from bayleaf.datasets.content.saved_pages import read_saved_pages

        return read_saved_pages(pages)
    if not content:
        return None
    from bayleaf.datasets import read_content
    from bayleaf.engine.content import no_visits, with_content

    return with_content(no_visits(model.page_rule).over(model.pages), read_content(content)).content
