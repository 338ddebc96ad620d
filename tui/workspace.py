"""All that the app has open. It is replaced whole on each change, so threads never see half of one."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from bayleaf.tui.arcs import ArcOutline
from bayleaf.tui.command_line import command
from bayleaf.tui.search import MAX_FOUND, Index

if TYPE_CHECKING:
    from bayleaf.datasets.settings import Settings
    from bayleaf.datasets.settings_edits import SettingsEdit
    from bayleaf.engine import Ad, Box, Model, Taxonomy, Visits
    from bayleaf.engine.pages.content import PageContent
    from bayleaf.engine.taxonomy.category import Category
    from bayleaf.engine.taxonomy.match.rules import AdRules

MODEL_FILE, TAXONOMY_FILE, DEMO_FOLDER = "site.bayleaf", "ads.xml", Path("demo")
DEMO_SETTINGS = "demo-rules.toml"  # in the state folder
_SAVE_FIRST = ("# This tree is in no file yet: press s in the Ads pane first.",)


@dataclass(frozen=True)
class AdFormat:
    """What the user says about an export of ads that is not recognised by itself."""

    encoding: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a field, and its columns

    def as_options(self) -> dict[str, object]:
        named = [f"{field}={name}" for field, names in self.columns.items() for name in names]
        return {"encoding": self.encoding, "column": named}


@dataclass(frozen=True)
class Options:
    """What the command line said, which holds for every file opened in this run."""

    reading: Mapping[str, Any] = field(default_factory=dict)  # of ReadOptions
    learning: Mapping[str, Any] = field(default_factory=dict)  # of `learn`
    settings_file: Path | None = None
    ads: AdFormat = field(default_factory=AdFormat)


@dataclass(frozen=True)
class Origin:
    """The files that something was read from, and the options that they were read with."""

    paths: Sequence[Path]
    options: Mapping[str, Any] = field(default_factory=dict)
    demo: bool = False  # the paths are where `bayleaf demo` would write it

    @property
    def name(self) -> str:
        if self.demo:
            return "Demo site (synthetic)"
        first, *others = self.paths or self.options.get("content") or ["the content"]
        name = Path(first).absolute().name
        return f"{name} and {len(others):,} more" if others else name

    @property
    def event_options(self) -> dict[str, Any]:
        """Those that bear on reading the box's events."""
        wanted = "since", "until", "keep_bots", "log_format"
        return {name: value for name, value in self.options.items() if name in wanted}

    def under(self, settings_file: Path | None) -> Self:
        return replace(self, options={**self.options, "settings": settings_file})

    def commands(self, *verb: str, **options: object) -> list[str]:
        line = command(*verb, *self.paths, **self.options, **options)
        return [command("demo", DEMO_FOLDER), line] if self.demo else [line]


@dataclass(frozen=True, eq=False)
class OpenVisits:
    source: Origin
    kept: "Visits"
    facts: Mapping[str, Any]  # as `inspect --json` gives them


@dataclass(frozen=True, eq=False)
class OpenModel:
    """A model, ready to search and to ask."""

    source: Origin
    learned: "Model"
    index: Index  # of `learned.pages`
    arcs: ArcOutline
    options: Mapping[str, object] = field(default_factory=dict)  # of `learn`
    file: Path | None = None
    unsaved: bool = False  # the user chose it, or waited long for it
    stands_in: bool = False  # for a slower learner's model

    @cached_property
    def arc_count(self) -> int:
        return len(self.learned.network.arcs)

    @cached_property
    def box(self) -> "Box":
        from bayleaf.engine import Box

        return Box(self.learned)

    def find(self, query: str) -> Sequence[int]:
        """The numbers of the matching pages. A page named in full, or by its URL, comes first."""
        hits, exact = self.index.find(query), self.learned.number(query.strip()) if query.strip() else None
        return hits if exact is None else [exact, *(hit for hit in hits if hit != exact)][:MAX_FOUND]

    def commands(self, verb: str, *words: object, draft: str = MODEL_FILE, **options: object) -> list[str]:
        """A model that is in no file is first trained into `draft`."""
        training = [] if self.file else self.source.commands("train", **self.options, o=draft)
        return [*training, command(verb, self.file or draft, *words, **options)]


@dataclass(frozen=True, eq=False)
class OpenTaxonomy:
    """A taxonomy, ready to search and to rebuild."""

    source: Origin
    tree: "Taxonomy"
    ads: Sequence["Ad"]  # as read, with their landing text
    index: Index  # of `ads`
    categories: Sequence[str]  # ids
    category_index: Index
    doubtful: Sequence["Ad"]  # the least sure first
    build: object = field(default_factory=object)  # the same for as long as category ids are
    from_xml: bool = False  # the source is a saved taxonomy, and not ad exports
    notes: Sequence[str] = ()  # the reader's warnings
    threshold: float | None = None  # of the greedy method
    file: Path | None = None
    table: Path | None = None  # where it was exported as CSV
    unsaved: bool = False
    script: tuple[str, ...] = ()  # the commands that make it, once it has been edited or updated

    @property
    def target(self) -> Path | str:
        return self.file or TAXONOMY_FILE

    @cached_property
    def destinations(self) -> dict[str, tuple[str, ...]]:
        """Where ads can go, and its path: each category by id, and by path the given ones that hold no ad."""
        tree = self.tree
        used = {category.given for category in tree.categories.values()}
        unused = {" > ".join(path): path for path in tree.given if path not in used}
        return {id: tree.path(id) for id in self.categories} | unused

    def find(self, query: str) -> tuple[list["Category"], list["Ad"]]:
        ids = (self.categories[hit] for hit in self.category_index.find(query))
        return [self.tree.categories[id] for id in ids], [self.ads[hit] for hit in self.index.find(query)]

    def making(self) -> tuple[str, ...]:
        """The commands that put this tree into `target`."""
        if self.script or self.file:
            return self.script
        if self.from_xml:
            return _SAVE_FIRST
        method = "greedy" if self.threshold is not None else None
        return (
            *self.source.commands("ads", "build", method=method, threshold=self.threshold, o=self.target),
        )

    def script_with(self, step: str | None) -> tuple[str, ...]:
        """None is a step that no command can take."""
        return _SAVE_FIRST if step is None or self.making() == _SAVE_FIRST else (*self.making(), step)

    def commands(self, verb: str, *words: object, **more: object) -> list[str]:
        exporting = [command("ads", "export", self.target, o=self.table)] if self.table else []
        return [*self.making(), *exporting, command("ads", verb, self.target, *words, **more)]


@dataclass(frozen=True, eq=False)
class Workspace:
    visits: OpenVisits | None = None
    model: OpenModel | None = None
    rival: OpenModel | None = None  # a second model, to set beside the first
    taxonomy: OpenTaxonomy | None = None
    saved_pages: Mapping[str, "PageContent"] | None = None
    pages_folder: Path | None = None
    settings: "Settings | None" = None
    settings_file: Path | None = None
    viewed: tuple[str, ...] = ()  # the evidence, in click order
    rule_edits: tuple["SettingsEdit", ...] = ()  # those that can be undone, the latest last
    site_folder: Path | None = None  # where the box was exported

    def under_its_rules(self) -> Self:
        """The rules may have changed while a model was being learned."""
        if not self.settings:
            return self
        rules = self.settings.rules
        ruled: dict[str, Any] = {
            name: replace(opened, learned=opened.learned.with_rules(rules))
            for name, opened in {"model": self.model, "rival": self.rival}.items()
            if opened and opened.learned.rules != rules
        }
        return replace(self, **ruled) if ruled else self

    @property
    def page_texts(self) -> Mapping[str, "PageContent"] | None:
        """What ads are matched to."""
        return self.saved_pages or (self.visits.kept.content if self.visits else None)

    def export_commands(self) -> list[str]:
        """What follows the model's own commands, once the box has been exported."""
        if not (self.model and self.site_folder):
            return []
        options: dict[str, Any] = {"to": "site", "o": self.site_folder, "settings": self.settings_file}
        if self.taxonomy:
            content = self.visits.source.options.get("content") if self.visits else None
            options["ads"] = self.taxonomy.target
            options |= {"pages": self.pages_folder} if self.pages_folder else {"content": content}
        building = self.taxonomy.making() if self.taxonomy else ()
        building = tuple(each for each in building if each != command("demo", DEMO_FOLDER))
        return [*building, self.model.commands("export", **options)[-1]]

    @property
    def inputs(self) -> list[Path]:
        """The user's own files, which no save may replace."""
        files = [self.settings_file] if self.settings_file else []
        if self.visits and not self.is_demo:
            options = self.visits.source.options
            named = [*self.visits.facts["formats"], options.get("titles"), *options.get("content", ())]
            files += map(Path, filter(None, named))
        if self.taxonomy and not (self.taxonomy.source.demo or self.taxonomy.from_xml):
            files += self.taxonomy.source.paths
        if self.taxonomy and not self.taxonomy.source.demo:
            files += filter(None, map(self.taxonomy.source.options.get, ("categories", "examples")))
        return files

    @property
    def ad_rules(self) -> "AdRules | None":
        return self.settings.ads if self.settings else None

    @property
    def is_demo(self) -> bool:
        return self.visits is not None and self.visits.source.demo

    def unsaved(self, parts: Container[str] = ("model", "taxonomy")) -> list[str]:
        """What would be lost with these parts."""
        work = {
            "model": (self.model, "the model"),
            "taxonomy": (self.taxonomy, "your edits to the taxonomy"),
        }
        return [words for name, (part, words) in work.items() if part and part.unsaved and name in parts]

    def toggled(self, page: str) -> tuple[str, ...]:
        others = tuple(other for other in self.viewed if other != page)
        return others if page in self.viewed else (*others, page)
