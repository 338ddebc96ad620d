"""Whole commands: how soon they start, what a first run costs, and how they grow with their input.

python -m benchmarks.commands [start] [first_run] [growth] [exports] [compare_budget] [million]

`million` takes about ten minutes, and runs only when it is named.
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


def exports(sizes=(20_000, 200_000)):
    """Three visits for each page, each to three of six neighbouring pages."""
    figures = {"json": [], "site": []}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for size in sizes:
            steps = np.random.default_rng(0).integers(6, size=(3 * size, 3))
            rows = ((np.arange(3 * size)[:, None] + steps) % size).tolist()
            lines = (" ".join(f"/s{page % 50}/page-{page}" for page in row) for row in rows)
            Path("visits.txt").write_text("\n".join(lines))
            wall, megabytes = whole_process(BAYLEAF, "train", "visits.txt", "-o", size, "--min-visitors", 1)
            print(f"train on {size:,} pages: {wall:.1f} s, {megabytes:.0f} MB", flush=True)
            for to, runs in figures.items():
                runs.append(whole_process(BAYLEAF, "export", size, "--to", to, "-o", f"{size}-{to}"))
                print(f"export --to {to}: {runs[-1][0]:.1f} s, {runs[-1][1]:.0f} MB", flush=True)
    for to, runs in figures.items() if len(sizes) == 2 else ():
        ratio = runs[1][0] / runs[0][0]
        goal(f"`export --to {to}` of ten times the pages, at most 12x", f"{ratio:.1f}x", ratio <= 12)


def million():
    exports([1_000_000])


def compare_budget():
    wall, megabytes = whole_process(BAYLEAF, "compare", DATA / "clicks" / "kosarak.spmf", "--pages", 6000)
    print(f"compare --pages 6000 on kosarak: {wall:.0f} s, {megabytes:.0f} MB")


def main():
    run_parts(start, first_run, growth, exports, compare_budget, *[million] * ("million" in sys.argv))


if __name__ == "__main__":
    main()
