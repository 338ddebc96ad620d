"""bayleaf ads build"""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bayleaf.engine.errors import UsageError
from bayleaf.engine.files import check_output
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD
from bayleaf.engine.text import counted, printable
from bayleaf.tui.cli.ads.options import AllowPrivate, Encoding, NamedColumns, named_columns, open_taxonomy
from bayleaf.tui.cli.console import JsonOption, chat, progress_bar, show_json, tell
from bayleaf.tui.cli.options import spare_other_files
from bayleaf.tui.wording import for_commands

if TYPE_CHECKING:
    from bayleaf.datasets.ads.reading import AdReading
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy
    from bayleaf.engine.taxonomy.updating import Changes

_NOTES_SHOWN = 20


def build(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", readable=False, help="Exports of ads.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="XML", readable=False, help="The taxonomy.")
    ],
    method: Annotated[
        Literal["graph", "greedy"] | None, typer.Option(help="graph, or the paper's greedy rule.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="T", help=f"Where greedy starts; {DEFAULT_THRESHOLD} if not given."
        ),
    ] = None,
    semantic: Annotated[bool, typer.Option("--semantic", help="Add sentence embeddings (an extra).")] = False,
    semantic_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The embedding model: a Hugging Face name or a folder.")
    ] = None,
    pages: Annotated[
        Path | None, typer.Option(metavar="FOLDER", readable=False, help="Saved landing pages.")
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Download the landing pages.")] = False,
    allow_private: AllowPrivate = False,
    update: Annotated[bool, typer.Option("--update", help="Keep the ids and edits of the output.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Start afresh even if the output holds edits.")
    ] = False,
    columns: NamedColumns = None,
    encoding: Encoding = None,
    as_json: JsonOption = False,
) -> None:
    """Build a category tree from ad exports.

    Reads tables (CSV, xlsx, JSON Lines), Google Ads reports and Editor exports, Microsoft bulk files and
    Merchant feeds.

    \b
    Example:
      bayleaf ads build ads.csv -o ads.xml
      bayleaf ads build this-week.csv -o ads.xml --update
    """
    if threshold is not None and method != "greedy":
        raise UsageError("--threshold is for --method greedy. The default method needs none.")
    if update and force:
        raise UsageError("--update keeps edits and --force discards them. Give one.")
    check_output(output, chain(files, pages.rglob("*.htm*") if pages else ()))

    from bayleaf.datasets.ads.reading import AdOptions, read_ad_files
    from bayleaf.engine.taxonomy.storage import check_nothing_is_lost

    options = AdOptions(named_columns(columns), encoding, pages, fetch, allow_private)
    old = open_taxonomy(output) if update and output.exists() else None
    model = semantic_model or (DEFAULT_SEMANTIC_MODEL if semantic else None)
    if old and (method not in (None, old.method) or (model and not old.semantic)):
        built = f"--method {old.method}" + (" and" if old.semantic else " and no") + " --semantic"
        raise UsageError(f"{output} was built with {built}, and --update cannot change that.")
    if not (update or force):
        spare_other_files(output, "taxonomy", ".xml")
        check_nothing_is_lost(output)
    with progress_bar() as progress:
        reading = read_ad_files(files, options, progress)
        if old:
            from bayleaf.engine.taxonomy.updating import update_taxonomy

            taxonomy, changes = update_taxonomy(old, reading.ads, progress)
        else:
            from bayleaf.engine.taxonomy.taxonomy import build_taxonomy

            start = DEFAULT_THRESHOLD if threshold is None else threshold
            taxonomy = build_taxonomy(
                reading.ads, method or "graph", threshold=start, semantic=model, progress=progress
            )
            changes = None
    taxonomy.save(output, force=force)
    _report(output, taxonomy, reading, changes, as_json)


def _report(
    output: Path, taxonomy: "Taxonomy", reading: "AdReading", changes: "Changes | None", as_json: bool
) -> None:
    for note in reading.notes[:_NOTES_SHOWN]:
        tell(note)
    if len(reading.notes) > _NOTES_SHOWN:
        tell(f"... and {len(reading.notes) - _NOTES_SHOWN:,} more, which --json lists.")
    categories, inactive = len(taxonomy.categories) - 1, sum(not ad.active for ad in reading.ads)
    if as_json:
        show_json(
            {
                "ads": len(taxonomy.ads),
                "inactive": inactive,
                "with_landing_text": sum(bool(ad.landing_text) for ad in reading.ads),
                "categories": categories,
                "files": [vars(source) for source in reading.sources],
                "notes": list(map(for_commands, reading.notes)),
                "changes": changes and changes.to_json(),
            }
        )
        return
    for line in changes.lines() if changes else ():
        print(printable(line))
    for source in reading.sources:
        chat(f"Read {source.path}" + (f" as {source.encoding}." if source.encoding else "."))
    ads = counted(len(taxonomy.ads), "ad") + (f" ({inactive:,} not active)" if inactive else "")
    chat(f"Saved {ads} in {counted(categories, 'category', 'categories')} to {output}.")
