"""bayleaf ads build"""

import warnings
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bayleaf.engine.errors import BayleafWarning, UsageError
from bayleaf.engine.files import check_output
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.taxonomy.defaults import DEFAULT_THRESHOLD
from bayleaf.engine.text import counted, printable, some_of
from bayleaf.tui.cli.ads.options import AllowPrivate, Encoding, NamedColumns, named_columns, open_taxonomy
from bayleaf.tui.cli.console import JsonOption, chat, progress_bar, show_json, tell
from bayleaf.tui.wording import for_commands

if TYPE_CHECKING:
    from bayleaf.datasets.ads.reading import AdReading
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy
    from bayleaf.engine.taxonomy.updating import UpdateSummary

_NOTES_SHOWN = 20


def build(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", readable=False, help="Exports of ads.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="XML", readable=False, help="The taxonomy.")
    ],
    categories: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Your categories: a list, or Google's, IAB's or Shopify's."
        ),
    ] = None,
    examples: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Ads that are filed already, with their category."),
    ] = None,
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
        bool, typer.Option("--force", help="Discard edits or, with --update, accept the loss of most ads.")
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
      bayleaf ads build ads.csv -o ads.xml --categories taxonomy-with-ids.en-US.txt
      bayleaf ads build this-week.csv -o ads.xml --update
    """
    if threshold is not None and method != "greedy":
        raise UsageError("--threshold is for --method greedy. The default method needs none.")
    check_output(output, chain(files, [categories, examples], pages.rglob("*.htm*") if pages else ()))

    from bayleaf.datasets.ads.reading import AdOptions, read_ad_files
    from bayleaf.datasets.categories import read_categories
    from bayleaf.datasets.examples import read_examples
    from bayleaf.datasets.outputs import check_replaceable
    from bayleaf.engine.taxonomy.storage import check_nothing_is_lost

    options = AdOptions(named_columns(columns), encoding, pages, fetch, allow_private)
    old = open_taxonomy(output) if update and output.exists() else None
    model = semantic_model or (DEFAULT_SEMANTIC_MODEL if semantic else None)
    if old and (method not in (None, old.method) or (model and not old.semantic)):
        built = f"--method {old.method}" + (" and" if old.semantic else " and no") + " --semantic"
        raise UsageError(f"{output} was built with {built}, and --update cannot change that.")
    check_replaceable(output, "taxonomy")
    if not (update or force):
        check_nothing_is_lost(output)
    given = read_categories(categories, encoding) if categories else None
    with progress_bar() as progress, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", BayleafWarning)
        # A column of categories need only be in the file of examples.
        of_ads = {
            field: names for field, names in options.columns.items() if not (examples and field == "category")
        }
        reading = read_ad_files(
            files, options if examples in files else replace(options, columns=of_ads), progress
        )
        filed = read_examples(examples, reading.ads, options) if examples else None
        if old:
            from bayleaf.engine.taxonomy.updating import update_taxonomy

            taxonomy, changes = update_taxonomy(
                old, reading.ads, progress, categories=given, examples=filed, force=force
            )
        else:
            from bayleaf.engine.taxonomy.taxonomy import build_taxonomy

            start = DEFAULT_THRESHOLD if threshold is None else threshold
            taxonomy = build_taxonomy(
                reading.ads,
                method or "graph",
                threshold=start,
                semantic=model,
                categories=given,
                examples=filed,
                progress=progress,
            )
            changes = None
    reading.notes.extend(str(each.message) for each in caught if each.category is BayleafWarning)
    taxonomy.save(output, force=force and not old)
    _report(output, taxonomy, reading, changes, as_json)


def _report(
    output: Path, taxonomy: "Taxonomy", reading: "AdReading", changes: "UpdateSummary | None", as_json: bool
) -> None:
    for note in reading.notes[:_NOTES_SHOWN]:
        tell(note)
    if len(reading.notes) > _NOTES_SHOWN:
        tell(f"... and {len(reading.notes) - _NOTES_SHOWN:,} more, which --json lists.")
    categories, inactive = len(taxonomy.categories) - 1, sum(not ad.active for ad in reading.ads)
    doubtful = len(taxonomy.doubtful()) if taxonomy.given else 0
    proposals = [c for c in taxonomy.root.walk() if c.proposed]
    if as_json:
        show_json(
            {
                "ads": len(taxonomy.ads),
                "inactive": inactive,
                "with_landing_text": sum(bool(ad.landing_text) for ad in reading.ads),
                "categories": categories,
                "doubtful": doubtful,
                "proposals": {category.id: category.label for category in proposals},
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
    if proposals:
        names = some_of([f"{category.id} '{category.label}'" for category in proposals], 5)
        chat(f"Proposed for ads that fit no category: {names}. Rename or move a proposal to accept it.")
    if doubtful:
        chat(f"The category of {counted(doubtful, 'ad')} is doubtful: bayleaf ads show {output} --doubtful")
