"""The three lines that frame every pane: the tabs, the status and the keys."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

from bayleaf.tui.jobs import Job
from bayleaf.tui.widgets.text import FAINT, GOOD, MUTED, Part, clickable, key_hint, line

SWEEP = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class Bar(Widget):
    """One line, with a left part that gives way to a right part."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False

    def spread(self, left: Content, right: Part = "") -> Content:
        end = line("  ", right) if right else line()
        return left.truncate(max(self.size.width - end.cell_length, 0), ellipsis=True, pad=True) + end


class Line(Bar):
    _content = line()

    def show(self, content: Content) -> None:
        self._content = content
        self.refresh()

    def render(self) -> Content:
        return self.spread(self._content)


class TabBar(Bar):
    def __init__(self, names: Sequence[str], active: str) -> None:
        super().__init__()
        self.names = names
        self.active = active

    def render(self) -> Content:
        tabs = []
        for number, name in enumerate(self.names, 1):
            if name == self.active:
                tab = line((f" {number} {name} ", "bold $background on $primary"))
            else:
                tab = line((f" {number} ", MUTED), f"{name} ")
            tabs.append(clickable(tab, f"app.pane({name!r})"))
        gap = " " * (self.size.width >= 100)
        left = line((f"bayleaf {gap}", f"bold {GOOD}"), Content(gap).join(tabs))
        palette = key_hint("ctrl+p", "Palette", "^p")
        return self.spread(left, palette if self.size.width >= left.cell_length + 12 else "")


class StatusBar(Bar):
    """The newest job and its progress while one runs, and otherwise what is open."""

    def __init__(self, summary: Callable[[], Content], jobs: Callable[[], Sequence[Job]]) -> None:
        super().__init__()
        self._summary = summary
        self._jobs = jobs
        self._frame = 0

    def on_mount(self) -> None:
        self.set_interval(1 / 8, self._tick)

    def render(self) -> Content:
        if not (jobs := self._jobs()):
            return self.spread(self._summary())
        job = jobs[-1]
        doing = line((SWEEP[self._frame % len(SWEEP)], GOOD), " ", job.label, (f"  {job.stage}", MUTED))
        return self.spread(doing, line(gauge(job.fraction, 12), "  ", key_hint("x", "Stop")))

    def _tick(self) -> None:
        if self._jobs():
            self._frame += 1
            self.refresh()


class KeyBar(Bar):
    """The keys of whatever has the focus: as many as fit, and always the way out.

    Textual's Footer cuts keys off in mid-word at 80 columns, and mounts a widget for each on every change.
    """

    ALWAYS = ("close", "help", "quit")

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        hints: dict[str, Content] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show and binding.action not in hints:
                shown_as = self.app.get_key_display(binding)
                hints[binding.action] = key_hint(binding.key, binding.description, shown_as)
        right = Content("  ").join(hints.pop(action) for action in self.ALWAYS if action in hints)
        left = line()
        for hint in hints.values():
            if left.cell_length + hint.cell_length + 2 + right.cell_length > self.size.width:
                break
            left += hint + "  "
        return self.spread(left.rstrip(), right)


def gauge(fraction: float | None, width: int) -> Content:
    if fraction is None:
        return line()
    done = round(fraction * width)
    return line(("━" * done, GOOD), ("─" * (width - done), FAINT), f" {fraction:4.0%}")
