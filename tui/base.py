"""What panes, dialogs and actions use of the app: the workspace, the jobs, and ways to speak to the user."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from textual.screen import Screen

from bayleaf.engine.text import printable
from bayleaf.tui.jobs import JobKey, Jobs
from bayleaf.tui.memory import Memory
from bayleaf.tui.typeahead import TypeAheadApp
from bayleaf.tui.wording import for_app
from bayleaf.tui.workspace import Options, Workspace

Reply = TypeVar("Reply")


class BaseApp(TypeAheadApp):
    def __init__(self, options: Options, workspace: Workspace) -> None:
        super().__init__()
        self.options = options
        self.workspace = workspace
        self.memory = Memory.load()
        self.jobs = Jobs(self, self.catch_up)
        self.pane_name = "Recommend"

    def catch_up(self) -> None:
        """Show the workspace and the jobs as they now are."""
        raise NotImplementedError

    async def action_pane(self, name: str) -> None:
        raise NotImplementedError

    def change(self, **changes: Any) -> None:
        self.workspace = replace(self.workspace, **changes).under_its_rules()
        self.catch_up()

    def ask(self, dialog: Screen[Reply], then: Callable[[Reply], object]) -> None:
        """Open a dialog, and go on unless it is closed unanswered."""

        def answered(reply: Reply | None) -> None:
            if reply is not None:
                then(reply)

        self.push_screen(dialog, answered)

    def busy_with(self, *keys: JobKey) -> bool:
        """Whether one of these jobs would overwrite a change made now. If so, the user is told."""
        for key in keys:
            if job := self.jobs.running.get(key):
                self.notify(f"{job.label}: wait for it to end, or press x to stop it.", severity="warning")
                return True
        return False

    def notify(self, message: str, **details: Any) -> None:
        if "severity" not in details:  # it answers a key, so the user has moved on from earlier ones
            self.clear_notifications()
        details["markup"] = False
        super().notify(printable(for_app(message)), **details)
