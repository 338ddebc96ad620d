"""Brings new files to the open taxonomy: the user's own categories, filed ads, or a newer export."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayleaf.engine.errors import ConflictError
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted
from bayleaf.tui.actions import preparing
from bayleaf.tui.actions.saving import unless_lost
from bayleaf.tui.base import BaseApp
from bayleaf.tui.command_line import command
from bayleaf.tui.dialogs.browsing import Browse
from bayleaf.tui.dialogs.prompts import Confirm
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.workspace import OpenTaxonomy, Origin

if TYPE_CHECKING:
    from bayleaf.datasets.ads.reading import AdOptions

_Outcome = tuple[OpenTaxonomy, str]  # and what to tell the user
_ASKED = {
    "categories": "Open your categories: a list, or Google's, IAB's or Shopify's",
    "examples": "Open ads that are filed already, with a column for the category",
}


def ask_to_file(app: BaseApp, option: str) -> None:
    app.ask(Browse(_ASKED[option]), lambda paths: file_by(app, option, paths))


def file_by(app: BaseApp, option: str, paths: Sequence[Path]) -> None:
    """`option` is categories or examples. A tree that has the user's categories already keeps its edits."""
    opened, files = app.workspace.taxonomy, {option: paths[0]}
    if paths[1:] or not opened:
        app.notify(f"Open your ads, and then one file of {option}.", severity="warning")
    elif opened.tree.given:
        _start(app, "Filing the ads", partial(_updated, opened, opened.source, files))
    else:
        refile = partial(_start, app, "Filing the ads", partial(_refiled, opened, files))
        unless_lost(app, app.workspace.unsaved({"taxonomy"}), refile)


def update_ads(app: BaseApp) -> None:
    def chosen(paths: Sequence[Path], force: bool = False) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, ConflictError):
                return app.jobs.complain(error)
            question = "This export lacks most of the tree's ads. It may be cut short, or have other ids."
            return app.ask(Confirm("Remove most ads?", question, "Update"), lambda _: chosen(paths, True))

        if opened := app.workspace.taxonomy:
            before = {} if opened.source.demo else opened.source.options
            source = Origin(paths, {**app.options.ads.as_options(), **before})
            _start(app, "Updating", lambda progress: _updated(opened, source, {}, progress, force), failed)

    app.ask(Browse("Update from a new export of ads; your edits stay"), chosen)


def _start(
    app: BaseApp,
    label: str,
    work: Callable[[Progress], _Outcome],
    failed: Callable[[Exception], None] | None = None,
) -> None:
    def done(outcome: _Outcome) -> None:
        opened, news = outcome
        app.change(taxonomy=opened)
        doubts = f" w shows {counted(len(opened.doubtful), 'doubtful ad')}." if opened.doubtful else ""
        app.notify(news + doubts)

    if not app.busy_with(JobKey.OPEN, JobKey.TAXONOMY):
        app.jobs.start(JobKey.TAXONOMY, work, done, label=label, failed=failed)


def _refiled(opened: OpenTaxonomy, files: dict[str, Path], progress: Progress) -> _Outcome:
    source = replace(opened.source, options={**opened.source.options, **files})
    given = _read_given(opened, source, files)
    built = preparing.built_taxonomy(source, opened.ads, progress, **given, from_xml=opened.from_xml)
    return built, f"Filed {counted(len(built.tree.ads), 'ad')}."


def _updated(
    opened: OpenTaxonomy, source: Origin, files: dict[str, Path], progress: Progress, force: bool = False
) -> _Outcome:
    from bayleaf.datasets.ads.reading import read_ad_files
    from bayleaf.engine.taxonomy.updating import update_taxonomy

    ads, notes, from_xml = opened.ads, opened.notes, opened.from_xml
    if source is not opened.source:
        reading = read_ad_files(source.paths, _ad_options(source), progress)
        ads, notes, from_xml = reading.ads, reading.notes, False
    given = _read_given(opened, source, files)
    tree, summary = update_taxonomy(opened.tree, ads, progress, **given, force=force)
    options = {**source.options, "categories": None, "examples": None, **files}
    step = command("ads", "build", *source.paths, **options, o=opened.target, update=True, force=force)
    updated = preparing.prepared_taxonomy(
        replace(source, options={**source.options, **files}),
        tree,
        ads if tree.ads.keys() == {ad.id for ad in ads} else list(tree.ads.values()),  # ids may carry over
        from_xml=from_xml,
        notes=notes,
        threshold=opened.threshold,
        file=opened.file,
        unsaved=True,
        script=opened.script_with(None if from_xml else step),
    )
    return updated, f"{', '.join(summary.counts()) or 'No ad has changed'}."


def _ad_options(source: Origin) -> "AdOptions":
    from bayleaf.datasets.ads.columns import parse_columns
    from bayleaf.datasets.ads.reading import AdOptions

    columns = parse_columns(source.options.get("column"))
    return AdOptions(columns, source.options.get("encoding"), pages=source.options.get("pages"))


def _read_given(opened: OpenTaxonomy, source: Origin, files: dict[str, Path]) -> dict[str, Any]:
    from bayleaf.datasets.categories import read_categories
    from bayleaf.datasets.examples import read_examples

    options = _ad_options(source)
    return {
        option: read_categories(path, options.encoding)
        if option == "categories"
        else read_examples(path, opened.ads, options)
        for option, path in files.items()
    }
