"""What all benchmarks share: the public data, timers, and one way to print a goal."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

DATA = Path(os.environ.get("BAYLEAF_DATA", Path(__file__).parents[2] / "shared" / "data"))
BAYLEAF = str(Path(sys.executable).with_name("bayleaf"))

# An installed copy has its bytecode. A checkout under PYTHONDONTWRITEBYTECODE would compile at every start.
for _package in "engine", "datasets", "tui":
    compileall.compile_dir(Path(__file__).parents[1] / _package, quiet=2)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def whole_process(*command: object) -> tuple[float, float]:
    """A command's wall seconds and peak megabytes."""
    # A child inherits its parent's peak memory, so a small go-between starts it.
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    report = subprocess.check_output([sys.executable, "-S", "-c", go_between, *map(str, command)])
    wall, megabytes = map(float, report.split())
    return wall, megabytes


def goal(name: str, measured: str, met: bool) -> None:
    print(f"{'met   ' if met else 'MISSED'}  {name}: {measured}", flush=True)


def run_parts(*parts: Callable[[], object]) -> None:
    """The parts named on the command line, or all of them."""
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
