"""Slow work, off the interface thread.

Jobs run on daemon threads. Textual's thread workers would hold up the exit until a kernel returns.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual.app import App

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.tui.wording import for_app

KEY_WAIT_SECONDS = 0.25
RULE_WAIT_SECONDS = 5  # on a stale list, a second press would take the rule back

_Result = TypeVar("_Result")


class JobKey(Enum):
    """What a job is for. A job that saves has the file's path as its key."""

    OPEN = auto()
    MODEL = auto()
    RIVAL = auto()
    TAXONOMY = auto()
    COMPARE = auto()
    ANSWER = auto()
    POSTERIORS = auto()
    MATCH = auto()
    VISIT_ADS = auto()
    BROWSE = auto()
    RULES = auto()
    REVIEW = auto()
    BOX = auto()
    BOX_ADS = auto()
    REPORT = auto()


@dataclass(eq=False)
class Job:
    label: str  # for the status line; a job without one is too brief to show or to stop
    vital: bool  # finished even when the user quits
    wait: float  # the seconds for which a key that needs its result may be held
    stage: str = ""
    fraction: float | None = None
    started: float = field(default_factory=time.monotonic)
    thread: threading.Thread = field(init=False)

    def __post_init__(self) -> None:
        self.progress = Progress(self._note)

    def _note(self, stage: str, done: float, total: float | None) -> None:
        self.stage, self.fraction = stage, min(done / total, 1) if total else None


class Jobs:
    """Runs one job per key. A new job cancels the last of its key, whose result is then dropped."""

    def __init__(self, app: App[None], on_change: Callable[[], None]) -> None:
        self._app = app
        self._on_change = on_change
        self._alive: list[Job] = []  # cancelled ones too, until their threads notice
        self.running: dict[JobKey | Path, Job] = {}

    @property
    def visible(self) -> dict[JobKey | Path, Job]:
        return {key: job for key, job in self.running.items() if job.label}

    @property
    def unwritten(self) -> list[Path]:
        """What quitting now would leave unwritten."""
        return [key for key, job in self.running.items() if isinstance(key, Path) and not job.vital]

    def start(
        self,
        key: JobKey | Path,
        work: Callable[[Progress], _Result],
        then: Callable[[_Result], object],
        *,
        label: str = "",
        failed: Callable[[Exception], object] | None = None,
        vital: bool = False,
        wait: float | None = None,
    ) -> None:
        """Run `work` on a thread; hand its result to `then`, or its error to `failed`, on the interface's."""
        self.cancel(key)
        job = self.running[key] = Job(label, vital, KEY_WAIT_SECONDS if wait is None else wait)

        def run() -> None:
            outcome: Callable[[], object]
            try:
                outcome = partial(then, work(job.progress))
            except Exception as error:
                outcome = partial(failed or self.complain, error)
            self._app.call_later(self._finish, key, job, outcome)

        job.thread = threading.Thread(target=run, name=str(key), daemon=True)
        self._alive = [*(other for other in self._alive if other.thread.is_alive()), job]
        job.thread.start()
        if label:
            self._on_change()

    def after(self, awaited: Sequence[JobKey], key: Path, then: Callable[[], object], label: str) -> None:
        """Go on once none of the awaited jobs runs. Until then the wait is a job, which can be stopped."""

        def busy() -> bool:
            return any(each in self.running for each in awaited)

        def wait(progress: Progress) -> None:
            while busy() and not progress.cancelled:
                time.sleep(0.05)

        if busy():  # asked again after the wait, since the end of one job may start the next
            self.start(key, wait, lambda _: self.after(awaited, key, then, label), label=label)
        else:
            then()

    def just_started(self, *keys: JobKey | Path) -> bool:
        jobs = (self.running[key] for key in keys if key in self.running)
        return any(time.monotonic() - job.started < job.wait for job in jobs)

    def relay(self, progress: Progress, news: Callable[[], object]) -> None:
        """From a job's thread, hand the interface a part of the result, unless it is stale by then."""
        self._app.call_later(lambda: None if progress.cancelled else news())

    def cancel(self, *keys: JobKey | Path) -> None:
        for key in keys:
            if job := self.running.pop(key, None):
                job.progress.cancel()
                if job.label:
                    self._on_change()

    def wind_up(self, patience: float) -> bool:
        """Stop all but vital work, and say whether every thread ended within `patience` seconds."""
        for job in self._alive:
            if not job.vital:
                job.progress.cancel()
        deadline = time.monotonic() + patience
        for job in self._alive:
            job.thread.join(None if job.vital else max(deadline - time.monotonic(), 0))
        return not any(job.thread.is_alive() for job in self._alive)

    def _finish(self, key: JobKey | Path, job: Job, outcome: Callable[[], object]) -> None:
        if self.running.get(key) is job:
            del self.running[key]
            outcome()
            if job.label:
                self._on_change()

    def complain(self, error: Exception) -> None:
        self._app.notify(explain(error), severity="error")


def explain(error: Exception) -> str:
    if isinstance(error, BayleafError):
        return for_app(str(error))
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    return f"A fault in bayleaf stopped that: {type(error).__name__}: {error}"
