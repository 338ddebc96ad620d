"""The box: what it leaves out, what a page loads, and how well the hold-out judges. Nothing is timed.

python -m benchmarks.box [demo] [holdout] [blog]
"""

import gzip
import random
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from bayleaf.datasets import demo_visits, read_visits
from bayleaf.engine import Box, export_site, learn, report_box, review
from bayleaf.engine.site.events import BoxEvent
from benchmarks.harness import DATA, goal, run_parts

TRIALS = 200


def demo() -> None:
    box = Box(model := learn(demo_visits()))
    pages = box.model.public_pages

    def led_by_ancestors(recommend) -> int:
        leaders = ((page, each.page) for page in pages for each in recommend([page])[:1])
        return sum(page.startswith(leader.rstrip("/") + "/") for page, leader in leaders)

    lists, boxes = led_by_ancestors(model.recommend), led_by_ancestors(box.recommend)
    goal("no box is led by an ancestor", f"{boxes} of {len(pages)}, against {lists} predictions", not boxes)
    with tempfile.TemporaryDirectory() as folder:
        export_site(model, folder)
        sizes = [path.stat().st_size for path in Path(folder).glob("data-*/*")]
        script = Path(folder, "box.js").read_bytes()
    print(f"box.js: {len(script):,} bytes, {len(gzip.compress(script)):,} gzipped")
    print(f"files of data: median {median(sizes):,.0f} bytes, largest {max(sizes):,}")


def holdout() -> None:
    """Visitors go on after each page with a chance of 0.4, and of `effect` more with the box."""
    chance = np.random.default_rng(1)

    def verdict(visits: int, effect: float) -> str:
        groups = np.where(chance.random(visits) < 0.2, "none", "box")
        lengths = chance.geometric(np.where(groups == "box", 0.6 - effect, 0.6))
        views = np.repeat(np.arange(visits), lengths).tolist()
        names = groups.tolist()
        events = (
            BoxEvent("view", "", str(v), names[v], str(at), "", "", (), 0) for at, v in enumerate(views)
        )
        return report_box(events).trials[0].verdict

    for visits, effect in [(1000, 0), (5000, 0), (1000, 0.05), (5000, 0.05)]:
        verdicts = [verdict(visits, effect) for _ in range(TRIALS)]
        adds, costs = (
            sum(each.startswith(f"The box {word}") for each in verdicts) for word in ("adds", "costs")
        )
        gain = 1 / (0.6 - effect) - 1 / 0.6
        print(f"{visits:,} visits, true gain {gain:.2f} pages: adds {adds}, costs {costs}, of {TRIALS}")


def blog() -> None:
    """Thirty boxes, drawn at random, to be read."""
    reviews = sorted(review(learn(read_visits(DATA / "clicks" / "blog-combined.log"))))
    boxes, good = sum(bool(each.recommendations) for each in reviews), sum(each.good for each in reviews)
    print(f"{boxes} of {len(reviews)} pages have a box, {good} with three links or more")
    for each in random.Random(0).sample(reviews, 30):
        print(each.page, *(f"    {link.page}" for link in each.recommendations), sep="\n")


if __name__ == "__main__":
    run_parts(demo, holdout, blog)
