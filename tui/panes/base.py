"""What every pane has: a body that follows the workspace, a hint for when it is empty, help and a command."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from bayleaf.tui.base import BaseApp
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.widgets.fields import Field
from bayleaf.tui.widgets.rows import TALL_LINES
from bayleaf.tui.widgets.text import MUTED, key_hint, line, lines
from bayleaf.tui.workspace import OpenModel, Workspace

WIDE_COLUMNS = 120


class Hint(Static, can_focus=True):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Hint { height: 1fr; padding: 0 8; content-align: center middle; text-align: center; }"


class Pane(Container):
    """Has the class `-wide` and `-tall` on terminals with room for more."""

    app: BaseApp
    HELP: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_panel(1)", show=False),
        Binding("shift+tab", "next_panel(-1)", show=False),
    ]
    home: Widget  # takes the focus at first; never a text field

    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace()  # as last shown
        self._hint = Hint()
        self._hint.auto_links = False
        self._body = Container(classes="body")
        self._body.display = False

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def lacks(self, workspace: Workspace) -> str | None:
        """What to do next, if there is nothing to show."""
        return None

    def show(self, before: Workspace) -> None:
        """Bring the body from `before` to `self.workspace`."""
        raise NotImplementedError

    def commands(self) -> list[str]:
        """The command lines that give what is on screen."""
        raise NotImplementedError

    @property
    def empty(self) -> bool:
        return self.lacks(self.app.workspace) is not None

    @property
    def open_model(self) -> OpenModel:
        """For panes that are empty without one."""
        assert self.workspace.model
        return self.workspace.model

    def compose(self) -> ComposeResult:
        self.fit()
        yield self._hint
        with self._body:
            yield from self.body()

    def fit(self) -> None:
        self.set_class(self.app.size.width >= WIDE_COLUMNS, "-wide")
        self.set_class(self.app.size.height >= TALL_LINES, "-tall")

    def on_resize(self) -> None:
        self.fit()

    def enter(self) -> None:
        self.display = True
        self.catch_up()

    def leave(self) -> None:
        self.screen.set_focus(None)
        self.display = False

    def catch_up(self) -> None:
        """Hidden panes are not told of changes; each catches up when it is shown."""
        lack = self.lacks(self.app.workspace)
        self._hint.display, self._body.display = lack is not None, lack is None
        if lack is not None:
            self._hint.update(self._advice(lack))
            self.screen.set_focus(self._hint)
        else:
            before, self.workspace = self.workspace, self.app.workspace
            self.show(before)
            if self.screen.focused is None or self._body not in self.screen.focused.ancestors:
                self.screen.set_focus(self.home)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "search" and isinstance(self.screen.focused, Field):
            return False
        return not self.empty and self.offers(action)

    def action_next_panel(self, step: int) -> None:
        """In the order of `body`, whatever the layout, and never into a text field."""
        focused, reachable = self.screen.focused, self.screen.focus_chain
        stops = [each for each in self.query("*") if each in reachable and not isinstance(each, Field)]
        self.screen.set_focus(
            stops[(stops.index(focused) + step) % len(stops)] if focused in stops else self.home
        )

    def offers(self, action: str) -> bool:
        """Whether one of the pane's actions makes sense just now."""
        return True

    def _advice(self, lack: str) -> Content:
        if job := self.app.jobs.visible.get(JobKey.OPEN):
            return lines((f"{job.label}…", "bold"), "", ("This pane fills in as soon as it can.", MUTED))
        first, _, rest = lack.partition("\n")
        keys = line(key_hint("o", "Open your files"), "     ", key_hint("d", "Try the demo"))
        return lines((first, "bold"), "", (rest, MUTED), "", keys)
