"""The app as a process: it ends promptly however it is told to, and takes no one's edits with it."""

import os
import signal
import sys
import threading
import time
import warnings
from contextlib import suppress
from pathlib import Path

from bayleaf.engine.errors import BayleafError
from bayleaf.tui.app import BayleafApp
from bayleaf.tui.memory import state_file
from bayleaf.tui.workspace import Workspace

PATIENCE_SECONDS = 0.5  # for cancelled work to remove its temporary files
HUNG_UP = 128 + signal.SIGHUP

_ending = threading.Lock()


def run(app: BayleafApp) -> int:
    """Returns the exit status, unless work that will not stop has to be left behind."""
    sys.setswitchinterval(0.001)  # a job in Python code hands the interface its turn sooner
    for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: app.call_later(app.exit, None, 128 + number))
    threading.Thread(target=_watch_terminal, args=(app,), daemon=True).start()
    warnings.showwarning = lambda message, *_, **__: app.notify(str(message), severity="warning")
    app.run()
    status = app.return_code or 0
    if not _wind_up(app):
        os._exit(status)
    return status


def rescue(app: BayleafApp) -> list[Path]:
    """Save unsaved work in the state folder, and put it first among the recent files."""
    now, app.workspace = app.workspace, Workspace()
    savers = {}
    if now.model and now.model.unsaved:
        savers["bayleaf"] = now.model.learned.save
    if now.taxonomy and now.taxonomy.unsaved:
        savers["xml"] = now.taxonomy.tree.save
    paths = []
    for suffix, save in savers.items():
        with suppress(OSError, BayleafError):
            path = state_file(f"rescued-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.{suffix}")
            save(path)
            paths.append(path)
    if paths:
        app.memory.remember(paths)
    return paths


def _wind_up(app: BayleafApp) -> bool:
    with _ending:
        for path in rescue(app):
            with suppress(OSError):
                print(f"Unsaved work is in {path}", file=sys.stderr, flush=True)
        return app.jobs.wind_up(PATIENCE_SECONDS)


def _watch_terminal(app: BayleafApp) -> None:
    """Textual spins or blocks on a terminal that has hung up, and SIGHUP does not always arrive."""
    while os.isatty(0):
        time.sleep(0.25)
    _wind_up(app)
    os._exit(HUNG_UP)
