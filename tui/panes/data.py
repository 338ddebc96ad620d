"""Data: open files, and see what was kept and dropped."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from bayleaf.engine.recommend.defaults import MIN_VISITORS
from bayleaf.engine.text import counted
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, Column, Rows
from bayleaf.tui.widgets.text import KEY, MARKED, MUTED, Part, bar, line, lines, percent, short_path
from bayleaf.tui.workspace import Catalogue, Site, Traffic, Workspace

EXAMPLES_NEED = 190  # columns, for an example beside each reason
LISTED = 5  # names in one sentence
Choice = str | list[str]  # the key of an action, or files opened before


class DataPane(Pane):
    HELP = (
        "Open access logs (plain, compressed or a whole folder), tables of page views, lists of visits, "
        "a model, ads, a taxonomy, page titles, saved pages or a settings file. The kind is recognised.\n\n"
        "Visits are learned from at once, and ads are grouped at once, so the other panes are then ready."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", tooltip="Open the chosen entry"),
        Binding("slash", "app.open", "Type a path", tooltip="Type the path of a file or folder"),
        Binding("d", "app.demo", "Demo"),
    ]
    DEFAULT_CSS = """
    DataPane {
        & > .body { layout: grid; grid-size: 2; grid-columns: 29 1fr; grid-rows: 1fr 9; }
        &.-tall > .body { grid-rows: 1fr 15; }
        &.-wide > .body { grid-columns: 1fr 2fr; }
        &.-wide #lengths { column-span: 2; }
        &.-wide #top-pages { dock: right; width: 40%; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.home = self.choices = Rows((Column(width=1), Column()), _choice_cells, click_picks=True)
        self._report = Prose()
        self._report_panel = Panel("", self._report)
        columns = (
            Column("Pages", 5),
            Column(),
            Column("Visits", 9, right=True, needs=36),
            Column("Share", 6, right=True),
        )
        self._lengths = Rows(
            columns, self._length_cells, detail=lambda _: [""] * 4, empty="Open visits to see this."
        )
        self._lengths.can_focus = False
        self._top = Rows((), self._top_cells, empty="Open visits or a model to see this.")

    def body(self) -> ComposeResult:
        yield Panel("Open", self.choices)
        yield self._report_panel
        yield Panel("Visit lengths", self._lengths, id="lengths")
        yield Panel("Top pages", self._top, id="top-pages")

    def show(self, before: Workspace) -> None:
        now = self.workspace
        choices: list[Choice] = ["o", "d", *self.app.memory.recent]
        if choices != self.choices.items:
            self.choices.show(choices)
        if now is before:
            return
        sections = [lines(*section) for section in _sections(now, self.app.size.width >= EXAMPLES_NEED)]
        self._report.update(Content("\n\n").join(sections) if sections else _WELCOME)
        self._report_panel.label("What was read" if sections else "Welcome")
        self._lengths.show(list(now.traffic.facts["visit_lengths"].items()) if now.traffic else [])
        unit = "Visitors" if now.traffic else "Visits"
        self._top.columns = Column("Page", share=4), Column(), Column(unit, 9, right=True)
        if now.traffic:
            self._top.show(list(now.traffic.facts["pages"].items()))
        elif now.site:
            self._top.show(
                list(zip(now.site.model.pages, now.site.model.visits_per_page.tolist(), strict=True))
            )
        else:
            self._top.show([])

    def commands(self) -> list[str]:
        now = self.workspace
        if now.traffic:
            return now.traffic.source.commands("inspect")
        part = now.site or now.catalogue
        return part.commands("show") if part else []

    def offers(self, action: str) -> bool:
        return action != "choose" or self.choices.has_focus

    def action_choose(self) -> None:
        if isinstance(choice := self.choices.current, list):
            self.app.files.open([Path(short_path(path)) for path in choice])
        elif choice == "o":
            self.app.action_open()
        else:
            self.app.action_demo()

    def _length_cells(self, row: tuple[str, int]) -> list[Cell]:
        pages, visits = row
        counts = [count for _, count in self._lengths.items]
        share = percent(visits / max(sum(counts), 1))
        return [pages, lambda width: bar(visits / max(*counts, 1), width), f"{visits:,}", (share, MUTED)]

    def _top_cells(self, row: tuple[str, int]) -> list[Cell]:
        page, count = row
        now, most = self.workspace, max(self._top.items[0][1], 1)
        titles = now.traffic.visits.titles if now.traffic else self.site.model.titles
        return [page_label(page, titles), lambda width: bar(count / most, width), f"{count:,}"]


_WELCOME = lines(
    ("Nothing is open yet.", "bold"),
    "",
    "Open access logs to get recommendations, or an export of text ads to get a category tree.",
    "",
    line(("o", KEY), " opens your files, and ", ("d", KEY), " the demo."),
)


def _choice_cells(choice: Choice) -> list[Cell]:
    if isinstance(choice, str):
        return [(choice, KEY), "Your files…" if choice == "o" else "The demo"]
    first = Path(choice[0])
    more = f" +{len(choice) - 1}" if choice[1:] else ""
    folder = "" if first.parent == Path.cwd() else f"  {short_path(first.parent)}"
    return [("↺", MUTED), line(first.name + more, (folder, MUTED))]


def _sections(now: Workspace, with_examples: bool) -> Iterator[Iterator[Part]]:
    if now.traffic:
        yield _about_traffic(now.traffic, with_examples)
    if now.site:
        yield _about_site(now.site, now.traffic)
    if now.catalogue:
        yield _about_ads(now.catalogue)
    if now.saved_pages:
        yield iter([line((counted(len(now.saved_pages), "saved page"), "bold"), (" to match ads to", MUTED))])


def _about_traffic(traffic: Traffic, with_examples: bool) -> Iterator[Part]:
    facts = traffic.facts
    yield line(
        (traffic.source.name, "bold"), (f"  {', '.join(dict.fromkeys(facts['formats'].values()))}", MUTED)
    )
    if facts["period"]:
        yield ("{} to {} UTC".format(*(time[:16].replace("T", " ") for time in facts["period"])), MUTED)
    sizes = {"visit": facts["visits"], "visitor": facts["visitors"], "page": len(facts["pages"])}
    order = "" if facts["ordered"] else ", no click order"
    yield ", ".join(counted(count, noun) for noun, count in sizes.items()) + order
    yield from _account(facts, with_examples)
    for warning in facts["warnings"]:
        yield line(("Note ", MARKED), warning)
    for key, heading in {"blocked": "Never recommended", "gone": "No longer served"}.items():
        if names := facts[key]:
            more = f" and {len(names) - LISTED:,} more" if names[LISTED:] else ""
            yield line((f"{heading}: ", MUTED), ", ".join(names[:LISTED]) + more)


def _account(facts: Mapping[str, Any], with_examples: bool) -> Iterator[Part]:
    width = len(f"{max([facts['page_views'], *facts['dropped'].values()]):,}")
    yield line(("Kept    ", MUTED), f"{facts['page_views']:>{width},} page views")
    for place, (reason, count) in enumerate(facts["dropped"].items()):
        examples = facts["examples"].get(reason, [])[:1] if with_examples else []
        example = (line(("  e.g. " + each, MUTED)).truncate(40, ellipsis=True) for each in examples)
        yield line(("        " if place else "Dropped ", MUTED), f"{count:>{width},} {reason}", *example)


def _about_site(site: Site, traffic: Traffic | None) -> Iterator[Part]:
    model = site.model
    yield line((site.file.name if site.file else "Model", "bold"), (f"  {model.learner}", MUTED))
    sizes = f"{counted(len(model.pages), 'page')}, {counted(site.arc_count, 'arc')}"
    yield f"{sizes}, from {counted(model.visit_count, 'synthetic visit' if model.synthetic else 'visit')}"
    learned_from_all = traffic and traffic.source is site.source and "pages" not in site.options
    if traffic and learned_from_all and (rare := len(traffic.facts["pages"]) - len(model.pages)):
        floor = site.options.get("min_visitors", MIN_VISITORS)
        yield (f"Left out: {counted(rare, 'page')} that fewer than {floor} visitors saw.", MUTED)
    yield from ((note, MUTED) for note in model.notes)


def _about_ads(catalogue: Catalogue) -> Iterator[Part]:
    taxonomy = catalogue.taxonomy
    yield line(
        ("Ads" if catalogue.source.demo else catalogue.source.name, "bold"), (f"  {taxonomy.method}", MUTED)
    )
    categories = counted(len(taxonomy.categories) - 1, "category", "categories")
    yield f"{counted(len(taxonomy.ads), 'ad')} in {categories}"
    yield from (line(("Note ", MARKED), note) for note in catalogue.notes)
