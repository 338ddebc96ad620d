"""bayleaf serve"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bayleaf.engine.cores import usable_cores
from bayleaf.engine.errors import UsageError
from bayleaf.tui.cli.options import (
    AdsFile,
    ContentSources,
    ControlChoice,
    HoldoutShare,
    ModelFile,
    PagesFolder,
    SettingsFile,
    page_texts,
)

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from bayleaf.engine.site.display import Holdout

commands = typer.Typer()


@commands.command()
def serve(
    model_file: ModelFile,
    ads: AdsFile = None,
    pages: PagesFolder = None,
    content: ContentSources = None,
    settings: SettingsFile = None,
    holdout: HoldoutShare = 0.0,
    control: ControlChoice = "none",
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")] = 8000,
    workers: Annotated[
        int, typer.Option(min=0, max=256, metavar="N", help="Processes that answer; 0 is one for each core.")
    ] = 1,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let pages from this origin, or * for any, call it. Repeatable."),
    ] = None,
) -> None:
    """Serve the box, and answer /recommend, /box, /ads and /health over HTTP.

    A model, taxonomy or settings file that is replaced is picked up without a restart.

    \b
    Example:
      bayleaf serve site.bayleaf --ads ads.xml
      curl 'http://127.0.0.1:8000/recommend?page=/teas&page=/shipping'
    """
    origins = [origin.rstrip("/").lower() for origin in cors or ()]
    if any(origin != "*" and ("://" not in origin or origin.count("/") > 2) for origin in origins):
        raise UsageError("--cors takes an origin with no path, such as https://www.example.com.")
    if not host:
        raise UsageError("--host is empty. To listen on every address, give 0.0.0.0.")
    import logging

    from bayleaf.engine.service.live import log
    from bayleaf.engine.service.server import run
    from bayleaf.engine.site.display import Holdout

    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    files = model_file, settings, ads, pages, content
    make = partial(_application, *files, Holdout(holdout, control), origins)
    run(make, host, port, workers or usable_cores())


def _application(
    model_file: Path,
    settings: Path | None,
    ads: Path | None,
    pages: Path | None,
    content: list[Path] | None,
    holdout: "Holdout",
    origins: list[str],
) -> "ASGIApp":
    from bayleaf.datasets.settings import read_settings
    from bayleaf.engine.recommend.model import load_model
    from bayleaf.engine.service.application import Service, live_taxonomy
    from bayleaf.engine.service.cache import AnswerCache
    from bayleaf.engine.service.live import Live

    def load() -> AnswerCache:
        model, chosen = load_model(model_file), read_settings(settings)
        return AnswerCache(model.with_rules(chosen.rules), chosen.ads)

    recommender = Live(load, [model_file, settings])
    texts = page_texts(recommender.current.model, pages, content)
    return Service(recommender, live_taxonomy(ads) if ads else None, texts, holdout).application(origins)
