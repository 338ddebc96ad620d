"""Whole commands: how soon they start, what a first run costs, and how they grow with their input.

python -m benchmarks.commands [start] [first_run] [growth]
"""

import os
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from bayleaf.datasets import read_visits
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, whole_process

EVERYDAY = (
    "train access.log -o site.bayleaf",
    "recommend site.bayleaf /",
    "ads build ads.csv -o ads.xml",
    "ads match ads.xml tea",
)


@contextmanager
def demo_folder():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        whole_process(BAYLEAF, "demo", ".")
        yield


def fastest(*command):
    return min(whole_process(*command)[0] for _ in range(7))


def start():
    with demo_folder():
        whole_process(BAYLEAF, *EVERYDAY[0].split())
        floor = fastest(sys.executable, "-c", "import numpy, typer, rich.console")
        for line, most in (("--help", 1.5), (EVERYDAY[1], 7)):
            taken = fastest(BAYLEAF, *line.split())
            measured = f"{taken:.3f} s against {floor:.3f} s, {taken / floor:.1f}x"
            goal(f"`bayleaf {line}` within {most}x the imports", measured, taken <= most * floor)


def first_run():
    with demo_folder(), patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path("empty").resolve())):
        for line in EVERYDAY:
            (first, _), (later, megabytes) = (whole_process(BAYLEAF, *line.split()) for _ in range(2))
            print(f"{line}: first {first:.1f} s, then {later:.2f} s and {megabytes:.0f} MB")


def growth():
    """Wikispeedia's visits; and ten copies of them, each over its own pages."""
    visits = list(read_visits(DATA / "clicks" / "wikispeedia.txt"))
    lines = (
        "inspect visits.txt",
        "train visits.txt -o tree.bayleaf --learner mwst",
        "train visits.txt -o site.bayleaf",
        "recommend site.bayleaf 0/Europe",
        "recommend site.bayleaf --batch queries.txt --json",
        "show site.bayleaf",
        "export site.bayleaf --to json",
        "export site.bayleaf --to bif",
        "compare visits.txt",
    )
    with demo_folder():
        runs = []
        for copies in (1, 10):
            rows = [
                " ".join(f"{copy}/{page}" for page in visit) for copy in range(copies) for visit in visits
            ]
            Path("visits.txt").write_text("\n".join(rows), "utf-8")
            Path("queries.txt").write_text("\n".join(rows[::20]), "utf-8")
            runs.append([whole_process(BAYLEAF, *line.split()) for line in lines])
        for line, figures in zip(lines, np.stack(runs, axis=1), strict=True):
            print(
                f"{line}:", "; ten times: ".join(f"{wall:.1f} s, {memory:.0f} MB" for wall, memory in figures)
            )


def main():
    run_parts(start, first_run, growth)


if __name__ == "__main__":
    main()
