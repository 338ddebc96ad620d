"""Data: open files, and see what was kept and dropped."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from bayleaf.engine.recommend.defaults import MIN_VISITORS
from bayleaf.engine.text import counted
from bayleaf.tui.actions.files import Files
from bayleaf.tui.panes.base import Pane
from bayleaf.tui.widgets.pages import page_label
from bayleaf.tui.widgets.panel import Panel, Prose
from bayleaf.tui.widgets.rows import Cell, ListColumn, RowList
from bayleaf.tui.widgets.text import KEY, MARKED, MUTED, Part, bar, line, lines, percent, short_path
from bayleaf.tui.wording import for_app
from bayleaf.tui.workspace import OpenModel, OpenTaxonomy, OpenVisits, Workspace

EXAMPLES_NEED = 190  # columns, for an example beside each reason
LISTED = 5  # names in one sentence
Choice = str | list[str]  # the key of an action, or files opened before


class DataPane(Pane):
    HELP = (
        "Open access logs (plain, compressed or a whole folder), tables of page views, lists of visits, "
        "content, a model, ads, a taxonomy, titles, saved pages or settings. The kind is recognised.\n\n"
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
        self.home = self.choices = RowList(
            (ListColumn(width=1), ListColumn()), _choice_cells, click_picks=True
        )
        self._report = Prose()
        self._report_panel = Panel("", self._report)
        columns = (
            ListColumn("Pages", 5),
            ListColumn(),
            ListColumn("Visits", 9, right=True, needs=36),
            ListColumn("Share", 6, right=True),
        )
        self._lengths = RowList(
            columns, self._length_cells, detail=lambda _: [""] * 4, empty="Open visits to see this."
        )
        self._lengths.can_focus = False
        self._top = RowList((), self._top_cells, empty="Open visits or a model to see this.")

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
        self._lengths.show(list(now.visits.facts["visit_lengths"].items()) if now.visits else [])
        unit = "Visitors" if now.visits else "Visits"
        self._top.columns = ListColumn("Page", share=4), ListColumn(), ListColumn(unit, 9, right=True)
        if now.visits:
            self._top.show(list(now.visits.facts["pages"].items()))
        elif now.model:
            self._top.show(
                list(zip(now.model.learned.pages, now.model.learned.visits_per_page.tolist(), strict=True))
            )
        else:
            self._top.show([])

    def commands(self) -> list[str]:
        now = self.workspace
        if now.visits:
            return now.visits.source.commands("inspect")
        part = now.model or now.taxonomy
        return part.commands("show") if part else []

    def offers(self, action: str) -> bool:
        return action != "choose" or self.choices.has_focus

    def action_choose(self) -> None:
        if isinstance(choice := self.choices.current, list):
            Files(self.app).open([Path(short_path(path)) for path in choice])
        else:
            self.app.call_later(self.app.run_action, "open" if choice == "o" else "demo")

    def _length_cells(self, row: tuple[str, int]) -> list[Cell]:
        pages, visits = row
        counts = [count for _, count in self._lengths.items]
        share = percent(visits / max(sum(counts), 1))
        return [pages, lambda width: bar(visits / max(*counts, 1), width), f"{visits:,}", (share, MUTED)]

    def _top_cells(self, row: tuple[str, int]) -> list[Cell]:
        page, count = row
        now, most = self.workspace, max(self._top.items[0][1], 1)
        titles = now.visits.kept.titles if now.visits else self.open_model.learned.titles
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
    if now.visits:
        yield _about_visits(now.visits, with_examples)
    if now.model:
        yield _about_model(now.model, now.visits)
    if now.taxonomy:
        yield _about_ads(now.taxonomy)
    if now.saved_pages:
        yield iter([line((counted(len(now.saved_pages), "saved page"), "bold"), (" to match ads to", MUTED))])


def _about_visits(visits: OpenVisits, with_examples: bool) -> Iterator[Part]:
    facts = visits.facts
    yield line(
        (visits.source.name, "bold"), (f"  {', '.join(dict.fromkeys(facts['formats'].values()))}", MUTED)
    )
    if facts["period"]:
        yield ("{} to {} UTC".format(*(time[:16].replace("T", " ") for time in facts["period"])), MUTED)
    sizes = {"visit": facts["visits"], "visitor": facts["visitors"], "page": len(facts["pages"])}
    order = "" if facts["ordered"] else ", no click order"
    yield ", ".join(counted(count, noun) for noun, count in sizes.items()) + order
    if visits.kept.content:
        yield f"The content of {counted(len(visits.kept.content), 'page')}"
    yield from _account(facts, with_examples)
    if withheld := sum(facts["withheld"].values()):
        yield line(("Not published: ", MUTED), counted(withheld, "address", "addresses"))
    for warning in facts["warnings"]:
        yield line(("Note ", MARKED), for_app(warning))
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


def _about_model(opened: OpenModel, visits: OpenVisits | None) -> Iterator[Part]:
    model = opened.learned
    yield line((opened.file.name if opened.file else "Model", "bold"), (f"  {model.learner}", MUTED))
    sizes = f"{counted(len(model.pages), 'page')}, {counted(opened.arc_count, 'arc')}"
    yield f"{sizes}, from {counted(model.visit_count, 'synthetic visit' if model.synthetic else 'visit')}"
    learned_from_all = visits and visits.source is opened.source and "pages" not in opened.options
    if visits and learned_from_all and (rare := len(visits.facts["pages"].keys() - set(model.pages))):
        floor = opened.options.get("min_visitors", MIN_VISITORS)
        yield (f"Left out: {counted(rare, 'page')} that fewer than {floor} visitors saw.", MUTED)
    yield from ((for_app(note), MUTED) for note in model.notes)


def _about_ads(opened: OpenTaxonomy) -> Iterator[Part]:
    taxonomy = opened.tree
    yield line(("Ads" if opened.source.demo else opened.source.name, "bold"), (f"  {taxonomy.method}", MUTED))
    categories = counted(len(taxonomy.categories) - 1, "category", "categories")
    yield f"{counted(len(taxonomy.ads), 'ad')} in {categories}"
    yield from (line(("Note ", MARKED), for_app(note)) for note in opened.notes)
