"""bayleaf export"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.files import check_output, replacing
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.tui.cli.console import chat, progress_bar
from bayleaf.tui.cli.options import (
    AdsFile,
    ContentSources,
    ControlChoice,
    Count,
    HoldoutShare,
    ModelFile,
    Next,
    PagesFolder,
    SettingsFile,
    open_model,
    page_texts,
)
from bayleaf.tui.snippet import box_snippet

commands = typer.Typer()


@commands.command()
def export(
    model_file: ModelFile,
    to: Annotated[
        Literal["site", "json", "csv", "bif", "dot"],
        typer.Option(
            case_sensitive=False,
            help="site holds the box; json and csv, each page's list; bif and dot, the network.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="PATH", readable=False, help="The file or folder; else it is printed."
        ),
    ] = None,
    n: Count = LIST_LENGTH,
    next: Next = False,
    settings: SettingsFile = None,
    ads: AdsFile = None,
    pages: PagesFolder = None,
    content: ContentSources = None,
    holdout: HoldoutShare = 0.0,
    control: ControlChoice = "none",
) -> None:
    """Write the box for a web server, or a model for other programs.

    \b
    Example:
      bayleaf export site.bayleaf --to site -o /var/www/html/bayleaf --ads ads.xml
      bayleaf export site.bayleaf --to json -o also-viewed.json
    """
    from bayleaf.datasets.outputs import check_replaceable
    from bayleaf.engine.recommend.export import export_model

    if str(output) == "-":
        output = None
    if to == "site":
        if not output or next:
            raise UsageError("--to site needs a folder, as in -o bayleaf, and takes no --next.")
        if (pages or content) and not ads:
            raise UsageError("--pages and --content are what ads are matched to, so they need --ads.")
        _export_site(model_file, output, settings, ads, pages, content, n=n, holdout=holdout, control=control)
        return
    if ads or pages or content or holdout:
        raise UsageError("--ads, --pages, --content and --holdout go with --to site.")
    if output:
        check_output(output, [model_file, settings])
        check_replaceable(output, "export")
    model = open_model(model_file, settings)
    with (
        progress_bar() if output or not sys.stdout.isatty() else nullcontext() as progress,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as file,
    ):
        pieces = export_model(model, to, n, next, progress)
        file.writelines(piece.encode(errors="replace") for piece in pieces)
    if output:
        chat(f"Saved {output}.")


def _export_site(
    model_file: Path,
    folder: Path,
    settings: Path | None,
    ads: Path | None,
    pages: Path | None,
    content: list[Path] | None,
    **options: Any,
) -> None:
    from bayleaf.datasets.settings import read_settings
    from bayleaf.engine.recommend.model import load_model
    from bayleaf.engine.site.folder import export_site

    chosen = read_settings(settings)
    model = load_model(model_file).with_rules(chosen.rules)
    with progress_bar() as progress:
        if ads:
            from bayleaf.engine.taxonomy.taxonomy import load_taxonomy

            saved = page_texts(model, pages, content)
            options |= {"ads": load_taxonomy(ads), "ad_rules": chosen.ads, "saved_pages": saved}
        export_site(model, folder, **options, progress=progress)
    snippet = "\n  ".join(box_snippet(folder, bool(ads)))
    chat(f"Saved {folder}. Publish it, and put this in your pages:\n  {snippet}")
