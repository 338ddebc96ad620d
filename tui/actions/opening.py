"""From the user's files, or the demo, to changes of the workspace. Runs on a job thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.progress import Progress
from bayleaf.tui.actions import preparing
from bayleaf.tui.defaults import settings_or_usual
from bayleaf.tui.wording import options_named
from bayleaf.tui.workspace import (
    DEMO_FOLDER,
    DEMO_SETTINGS,
    AdFormat,
    OpenModel,
    OpenTaxonomy,
    OpenVisits,
    Options,
    Origin,
    Workspace,
)

if TYPE_CHECKING:
    from bayleaf.datasets.settings import Settings

NewParts = dict[str, Any]  # fields of Workspace
Kinds = dict[str, list[Path]]


def sort_by_kind(paths: Sequence[Path], ads: AdFormat) -> Kinds:
    from bayleaf.datasets.kinds import kind_of

    kinds: Kinds = {} if paths else {"clicks": []}  # only the content that the command line names
    for path in paths:
        kinds.setdefault(kind_of(path, ads.columns, ads.encoding), []).append(path)
    for kind, most in {"model": 2, "taxonomy": 1, "settings": 1, "titles": 1, "categories": 1}.items():
        if len(kinds.get(kind, ())) > most:
            raise BayleafError(f"Open at most {most} {kind} {'files' if most > 1 else 'file'} at a time.")
    if "taxonomy" in kinds and "ads" in kinds:
        raise BayleafError("Open a taxonomy or ads, not both. U in the Ads pane then joins the two.")
    if "categories" in kinds and "ads" not in kinds and len(kinds) > 1:
        raise BayleafError("Open categories together with an export of ads, or after the ads.")
    return kinds


def replaced_by(kinds: Kinds) -> set[str]:
    """The parts of the workspace that opening these replaces."""
    opened = {"model"} if kinds.keys() & {"clicks", "model", "titles", "content"} else set()
    return opened | ({"taxonomy"} if kinds.keys() & {"ads", "taxonomy"} else set())


def open_demo(options: Options, now: Workspace, progress: Progress) -> Iterator[NewParts]:
    """Its visits are made in memory, to be used at once. Its log is read last, as a user's would be."""
    from bayleaf.datasets import demo_ads, demo_visits
    from bayleaf.datasets.clicks.report import Reading, Report
    from bayleaf.datasets.demo.ads import demo_categories, demo_examples

    source = Origin([DEMO_FOLDER / "access.log"], {"content": [DEMO_FOLDER / "content.csv"]}, demo=True)
    visits = preparing.prepared_visits(source, Reading(demo_visits(), Report()), now.settings)
    opened = _first_model(visits, options, now.settings, progress)
    nothing = dict.fromkeys(("rival", "taxonomy", "saved_pages", "pages_folder", "site_folder"))
    yield {"visits": visits, "model": opened, "viewed": (), "rule_edits": (), **nothing}
    progress.step("Filing ads")
    filed = {"categories": DEMO_FOLDER / "categories.txt", "examples": DEMO_FOLDER / "examples.csv"}
    ads = Origin([DEMO_FOLDER / "ads.csv"], filed, demo=True)
    yield {
        "taxonomy": preparing.built_taxonomy(ads, demo_ads(), progress, demo_categories(), demo_examples())
    }
    yield {"visits": _visits(source, now.settings, progress)}


def reopen_visits(source: Origin, options: Options, now: Workspace, progress: Progress) -> Iterator[NewParts]:
    visits = _visits(source.under(now.settings_file), now.settings, progress)
    yield {"visits": visits, "model": _first_model(visits, options, now.settings, progress), "rival": None}


@contextmanager
def on_disk(source: Origin) -> Iterator[Origin]:
    """The demo's log and content are written to a temporary folder, for as long as they are read."""
    if not source.demo:
        yield source
        return
    from bayleaf.datasets.demo.files import demo_content
    from bayleaf.datasets.demo.log import demo_log

    with TemporaryDirectory(prefix="bayleaf-") as folder:
        log, content = Path(folder, "access.log"), Path(folder, "content.csv")
        log.write_text(demo_log(), "utf-8")
        content.write_text(demo_content(), "utf-8")
        yield Origin([log], {"content": [content]})


def open_files(kinds: Kinds, options: Options, now: Workspace, progress: Progress) -> Iterator[NewParts]:
    """What is open stays until its replacement is whole. The model comes first, to be used meanwhile."""
    changes = _without_demo(now) if replaced_by(kinds) else {}
    settings = changes.get("settings", now.settings)
    usual = None if settings else settings_or_usual(options.settings_file)
    if settings_file := kinds.get("settings", [usual])[0]:
        from bayleaf.datasets.settings import read_settings

        settings = read_settings(settings_file)
        changes |= {"settings": settings, "settings_file": settings_file, "rule_edits": ()}
    if "pages" in kinds:
        folder = kinds["pages"][0] if kinds["pages"][0].is_dir() else None
        changes |= {"saved_pages": preparing.saved_pages_in(kinds["pages"], progress), "pages_folder": folder}
    if "model" in replaced_by(kinds):
        reading = _read_options(kinds, options, now, changes.get("pages_folder"))
        reading["settings"] = changes.get("settings_file", now.settings_file)
        changes |= _models(kinds, Options(reading, options.learning), settings, now, progress)
        yield changes
        changes = {}
    if "taxonomy" in replaced_by(kinds):
        changes["taxonomy"] = _taxonomy(kinds, options.ads, progress)
    yield changes


def _read_options(kinds: Kinds, options: Options, now: Workspace, pages: Path | None) -> dict[str, Any]:
    """The open titles and content stay, unless the new logs are others than the open ones."""
    reading = dict(options.reading)
    if now.visits and not now.is_demo and _same_site(now.visits.source.paths, kinds.get("clicks", [])):
        reading |= now.visits.source.options
    with_ads = "ads" in kinds  # saved pages may then be the advertisers' own, so they only give titles
    if titles := kinds.get("titles", [pages if with_ads else None])[0]:
        reading["titles"] = titles
    if content := [*kinds.get("content", ()), *([pages] if pages and not with_ads else ())]:
        reading["content"] = list(dict.fromkeys([*reading.get("content", ()), *map(str, content)]))
    return reading


def _same_site(logs: Sequence[Path], new_logs: Sequence[Path]) -> bool:
    again = (log.absolute().is_relative_to(new.absolute()) for log in logs for new in new_logs)
    return not logs or not new_logs or any(again)


def _without_demo(now: Workspace) -> NewParts:
    """Invented pages and ads must not mix with real ones."""
    parts = {"visits": now.visits, "model": now.model, "rival": now.rival, "taxonomy": now.taxonomy}
    changes: NewParts = {name: None for name, part in parts.items() if part and part.source.demo}
    if now.is_demo:
        changes |= {"viewed": (), "saved_pages": None, "site_folder": None}
    if now.is_demo and now.settings_file and now.settings_file.name == DEMO_SETTINGS:
        changes |= {"settings": None, "settings_file": None, "rule_edits": ()}
    return changes


def _models(
    kinds: Kinds, options: Options, settings: "Settings | None", now: Workspace, progress: Progress
) -> NewParts:
    changes: NewParts = {"rival": None, "viewed": ()}
    if kinds.keys() & {"clicks", "titles", "content"}:
        paths = kinds.get("clicks", now.visits.source.paths if now.visits and not now.is_demo else [])
        if not (paths or options.reading.get("content")):
            raise BayleafError(f"{kinds['titles'][0]} holds page titles. Open it together with your logs.")
        changes["visits"] = _visits(Origin(paths, options.reading), settings, progress)
    if "model" not in kinds:
        return changes | {"model": _first_model(changes["visits"], options, settings, progress)}

    from bayleaf.engine import load_model

    for part, path in zip(("model", "rival"), kinds["model"], strict=False):
        progress.step("Loading the model")
        changes[part] = preparing.prepared_model(Origin([path]), load_model(path), settings, file=path)
    return changes


def _first_model(
    visits: OpenVisits, options: Options, settings: "Settings | None", progress: Progress
) -> OpenModel | None:
    """The tree takes a moment where other learners may take minutes, so it stands in until they are done.

    Visits that are too few give no model. They are opened all the same, so that content can join them.
    """
    if not len(visits.kept):
        return preparing.learned_model(visits, options.learning, settings, progress)
    try:
        opened = preparing.learned_model(visits, {**options.learning, "learner": "mwst"}, settings, progress)
    except BayleafError as error:
        if isinstance(error, UsageError) or "min_visitors" not in options_named(str(error)):
            raise
        return None
    return replace(opened, stands_in=options.learning.get("learner") != "mwst")


def _visits(source: Origin, settings: "Settings | None", progress: Progress) -> OpenVisits:
    from bayleaf.datasets.clicks.options import ReadOptions
    from bayleaf.datasets.clicks.reading import read_clicks

    with on_disk(source) as readable:
        options = {name: value for name, value in readable.options.items() if name != "settings"}
        if settings:
            options |= {"rule": settings.page_rule, "visitor_rule": settings.visitor_rule}
        reading = read_clicks(readable.paths, ReadOptions(**options), progress)
    if source.demo:
        reading = replace(reading, visits=replace(reading.visits, synthetic=True))
    return preparing.prepared_visits(source, reading, settings)


def _taxonomy(kinds: Kinds, ads: AdFormat, progress: Progress) -> OpenTaxonomy:
    if "taxonomy" in kinds:
        from bayleaf.engine import load_taxonomy

        progress.step("Loading the taxonomy")
        [path] = kinds["taxonomy"]
        taxonomy = load_taxonomy(path)
        return preparing.prepared_taxonomy(
            Origin([path]), taxonomy, [*taxonomy.ads.values()], file=path, from_xml=True
        )

    from bayleaf.datasets.ads.reading import AdOptions, read_ad_files
    from bayleaf.datasets.categories import read_categories

    landing = next((path for path in kinds.get("pages", ()) if path.is_dir()), None)
    reading = read_ad_files(kinds["ads"], AdOptions(ads.columns, ads.encoding, pages=landing), progress)
    listed = next(iter(kinds.get("categories", ())), None)
    source = Origin(kinds["ads"], {"pages": landing, "categories": listed, **ads.as_options()})
    categories = read_categories(listed, ads.encoding) if listed else None
    return preparing.built_taxonomy(source, reading.ads, progress, categories, notes=reading.notes)
