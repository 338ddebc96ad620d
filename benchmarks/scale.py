"""What the default learner costs as sites, visits and texts grow.

python -m benchmarks.scale [pages] [memory] [long_visits] [text]
"""

import csv
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from bayleaf.datasets import read_visits
from bayleaf.engine import Box, Visits, learn, load_model
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, seconds, whole_process

SMALL, LARGE = 6_000, 60_000
RELEASE_LONG_SECONDS = 91  # of processor time, which the first release took for 2,000 visits of 900 pages


def train(folder, *arguments, runs=2):
    """The wall seconds and peak megabytes of the quickest run, and the model's file."""
    model = Path(folder, "site.bayleaf")
    command = BAYLEAF, "train", *arguments, "-o", model, "--force"
    return *min(whole_process(*command) for _ in range(runs)), model


def neighbourly(size):
    """Ten visits for each page, each to a few of six neighbouring pages. The network is a long chain."""
    random = np.random.default_rng(0)
    views = (random.integers(size, size=(10 * size, 1)) + random.integers(6, size=(10 * size, 6))) % size
    lengths = random.integers(2, 7, len(views)).tolist()
    return "".join(f"{' '.join(map(str, row[:n]))}\n" for row, n in zip(views.tolist(), lengths, strict=True))


def each_seconds(answer, size):
    """For 2,000 queries of one to three neighbouring pages, from all over the site."""
    firsts = range(0, size, size // 2000)
    asked = [[str((first + step) % size) for step in range(1 + at % 3)] for at, first in enumerate(firsts)]
    return seconds(lambda: [answer(query) is None for query in asked], 5) / len(asked)


def pages():
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for size in SMALL, LARGE:
            (clicks := Path(folder, "visits.txt")).write_text(neighbourly(size))
            wall, _, file = train(folder, clicks)
            model = load_model(file)
            figures.append((wall, each_seconds(model.answer, size), each_seconds(Box(model).answer, size)))
    goals = ("`train`", 10, 1, "s"), ("One answer", 1.5, 1e6, "us"), ("One box", 1.5, 1e6, "us")
    for (name, most, scale, unit), small, large in zip(goals, *figures, strict=True):
        measured = f"{large * scale:.1f} {unit} against {small * scale:.1f} {unit}, {large / small:.2f}x"
        goal(f"{name} at {LARGE:,} pages, at most {most}x that at {SMALL:,}", measured, large <= most * small)


def memory():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([BAYLEAF, "demo", folder], check=True, capture_output=True)
        log, titles = Path(folder, "access.log"), Path(folder, "titles.csv")
        for label, more in ("", ()), (" and its titles, some in Japanese", ("--titles", titles)):
            wall, megabytes, _ = train(folder, log, *more)
            goal(
                f"`train` on the demo{label} in 350 MB", f"{megabytes:.0f} MB, {wall:.1f} s", megabytes <= 350
            )


def long_visits():
    """Each visit views a random 900 of 5,000 pages."""
    random = np.random.default_rng(0)
    visits = Visits.from_lists(random.permutation(5000)[:900].tolist() for _ in range(2000))
    learn(visits.take(np.arange(2)), pages=50, min_visitors=1)  # compile before timing
    start = time.process_time()
    learn(visits)
    taken = time.process_time() - start
    measured = (
        f"{taken:.1f} s of processor time against the {RELEASE_LONG_SECONDS} s recorded for the release"
    )
    goal("2,000 visits of 900 pages, 10x faster", measured, 10 * taken <= RELEASE_LONG_SECONDS)


def text():
    """`train` on kosarak's visits to 10,000 pages, without content and with the text of as many products."""
    with (DATA / "ads" / "products.csv").open(encoding="utf-8") as file:
        texts = [(row["title"], row["landing_text"]) for row in csv.DictReader(file)]
    visits = read_visits(DATA / "clicks" / "kosarak.spmf").most_viewed(10_000)
    with tempfile.TemporaryDirectory() as folder:
        clicks, content = Path(folder, "visits.txt"), Path(folder, "pages.csv")
        clicks.write_text("".join(f"{' '.join(visit)}\n" for visit in visits if visit))
        with content.open("w", encoding="utf-8", newline="") as file:
            rows = [(page, *text) for page, text in zip(visits.pages, texts, strict=False)]
            csv.writer(file).writerows([("page", "title", "text"), *rows])
        plain, read = (
            train(folder, clicks, "--min-visitors", 1, *more, runs=3)[0]
            for more in ((), ("--content", content))
        )
    measured = f"{read:.2f} s against {plain:.2f} s, {read / plain - 1:+.0%}"
    goal("Text for 10,000 pages adds at most half to `train`", measured, read <= 1.5 * plain)


if __name__ == "__main__":
    run_parts(pages, memory, long_visits, text)
