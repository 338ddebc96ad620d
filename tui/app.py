"""The shell: tabs, panes, the workspace that they share, and the keys that work everywhere."""

import traceback
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.dom import DOMNode
from textual.screen import Screen

from bayleaf.tui import dialogs
from bayleaf.tui.base import BaseApp
from bayleaf.tui.jobs import JobKey
from bayleaf.tui.keys import MOVING, explained, first_key
from bayleaf.tui.panes import PANES, pane_class
from bayleaf.tui.themes import DARK, LIGHT
from bayleaf.tui.widgets.bars import KeyBar, StatusBar, TabBar
from bayleaf.tui.widgets.summary import summary
from bayleaf.tui.widgets.text import line, short_path
from bayleaf.tui.workspace import Options, Workspace

if TYPE_CHECKING:
    from bayleaf.tui.actions.files import Files
    from bayleaf.tui.panes.base import Pane


class BayleafApp(BaseApp):
    """Opens `paths`, or else shows `workspace`, or else the demo."""

    TITLE = "bayleaf"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(number), f"pane({name!r})", name, show=False, tooltip=f"Go to the {name} pane")
            for number, name in enumerate(PANES, 1)
        ),
        Binding("o", "open", "Open", tooltip="Open logs, content, ads, settings, a model or a taxonomy"),
        Binding("a", "open_ads", show=False, tooltip="Open ads, and name their columns or encoding"),
        Binding("d", "demo", "Demo", show=False, tooltip="Open the synthetic demo site"),
        Binding("c", "commands", "Command", tooltip="Show and copy the command for what is on screen"),
        Binding("x", "stop", "Stop", show=False, tooltip="Stop the work shown in the status line"),
        Binding("t", "switch_theme", "Theme", show=False, tooltip="Switch between dark and light"),
        Binding("question_mark,f1", "help", "Help", tooltip="Explain this pane and its keys"),
        Binding("q,ctrl+c", "quit", "Quit", tooltip="Quit, asking first if anything is unsaved"),
    ]

    def __init__(
        self, paths: Sequence[Path] = (), options: Options | None = None, workspace: Workspace | None = None
    ) -> None:
        super().__init__(options or Options(), workspace or Workspace())
        self._panes: dict[str, Pane] = {}
        self.started = False
        self._paths = paths
        self._demo_wanted = workspace is None
        self._tabs = TabBar(PANES, self.pane_name)
        self._stage = Container()
        self._status = StatusBar(
            lambda: summary(self.workspace) if self.started else line("Starting…"),
            lambda: list(self.jobs.visible.values()),
        )
        self.animation_level = "none"  # each frame is a repaint over the wire
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.set_reactive(App.theme, DARK.name)  # setting it as usual would parse all styles a second time
        self.stylesheet.set_variables(self.get_css_variables())
        if self.memory.theme == LIGHT.name:
            self.theme = LIGHT.name

    @property
    def pane(self) -> "Pane":
        return self._panes[self.pane_name]

    @cached_property
    def files(self) -> "Files":
        from bayleaf.tui.actions.files import Files

        return Files(self)

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._stage, self._status, KeyBar())

    def on_mount(self) -> None:
        self.call_after_refresh(self.call_later, self._begin)

    async def _begin(self) -> None:
        """Only after the first screen, which a pane and the engine's imports would hold up."""
        with self.batch_update():
            await self.action_pane(self.pane_name)
            if self._paths or self.options.reading.get("content"):
                self.files.open(self._paths)
            elif self._demo_wanted:
                self.files.open_demo()
            self.started = True

    def catch_up(self) -> None:
        self.pane.catch_up()
        self._status.refresh()

    def holds_keys(self) -> bool:
        awaited = JobKey.ANSWER, JobKey.BROWSE, JobKey.TAXONOMY, JobKey.RULES, JobKey.BOX
        return not self.started or self.jobs.just_started(*awaited)

    def get_key_display(self, binding: Binding) -> str:
        """Words, since many terminal fonts lack the symbols."""
        return {"enter": "enter", "backspace": "bksp"}.get(binding.key) or super().get_key_display(binding)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for node in (self.pane, self):
            for binding in explained(node):
                if node is self or node.check_action(binding.action.partition("(")[0], ()):
                    key = self.get_key_display(first_key(binding))
                    run = partial(self.run_action, binding.action, node)
                    yield SystemCommand(f"{binding.tooltip} ({key})", "", run)
        own = {binding.tooltip for binding in explained(self.pane)}
        for name in PANES:  # the other panes' actions lead there, so that a search finds them from anywhere
            for binding in explained(pane_class(name)):
                if binding.tooltip not in own:
                    key = self.get_key_display(first_key(binding))
                    go = partial(self._lead_to, name, f"{key}: {binding.tooltip}.")
                    yield SystemCommand(f"{binding.tooltip} ({key} in {name})", "", go, discover=False)

    async def _lead_to(self, pane: str, hint: str) -> None:
        await self.action_pane(pane)
        self.notify(hint)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or not self.screen.is_modal

    async def action_pane(self, name: str) -> None:
        if self._panes:
            self.pane.leave()
        self.pane_name = self._tabs.active = name
        with self.batch_update():
            if name not in self._panes:
                self._panes[name] = pane_class(name)()
                await self._stage.mount(self.pane)
            self.pane.enter()
            self._tabs.refresh()
            self._status.refresh()

    def action_open(self) -> None:
        self.ask(dialogs.Browse(), self.files.open)

    def action_open_ads(self) -> None:
        self.ask(dialogs.Browse("Open an export of ads"), self.files.open_as_ads)

    def action_demo(self) -> None:
        self.files.open_demo()

    def action_commands(self) -> None:
        from bayleaf.tui.actions.saving import save_script

        if commands := [] if self.pane.empty else self.pane.commands():
            self.ask(dialogs.Commands(commands), partial(save_script, self))
        else:
            self.notify("There is nothing here yet to give a command for.")

    def action_stop(self) -> None:
        if self.jobs.visible:
            key, job = self.jobs.visible.popitem()
            self.jobs.cancel(key)
            self.notify(f"Stopped: {job.label}")

    def action_switch_theme(self) -> None:
        self.theme = self.memory.theme = (LIGHT if self.current_theme.dark else DARK).name
        self.memory.save()

    def action_help(self) -> None:
        def keys(node: DOMNode) -> list[tuple[str, str]]:
            return [(self.get_key_display(first_key(each)), each.tooltip) for each in explained(node)]

        everywhere = [
            (f"1 to {len(PANES)}", "Switch panes"),
            *keys(self)[len(PANES) :],
            ("^p", "Search all actions"),
        ]
        sections = {"In this pane": keys(self.pane), "Everywhere": everywhere, "Getting about": MOVING}
        self.push_screen(dialogs.Help(self.pane_name, self.pane.HELP, sections))

    async def action_quit(self) -> None:
        from bayleaf.tui.actions.saving import unless_lost

        def leave(_: object = None) -> None:
            unless_lost(self, self.workspace.unsaved(), self._leave)

        if unwritten := self.jobs.unwritten:
            question = f"The export to {short_path(unwritten[0])} is not done yet."
            self.ask(dialogs.Confirm("Quit now?", question, "Quit without it"), leave)
        else:
            leave()

    def _leave(self) -> None:
        self.workspace = Workspace()  # what is left in it at the exit is rescued
        self.exit()

    def _fatal_error(self) -> None:
        """Textual's own report of a bug prints every local variable, and with them the user's data."""
        self.panic(Text(traceback.format_exc()))
