"""Matching: fitting ads, withheld ads, titles against plain cosine, and speed.

    python -m benchmarks.matching [articles] [safety] [titles] [speed] [semantic]

All but `semantic`, which embeds 4,000 ads, run by default. The pages in pages/ are invented and
model-labelled. Thresholds were chosen on tuning.jsonl, the acceptance pages, real English news, part of the
held-out titles and the Japanese news with even ids; report.jsonl and the odd ids are reported on.

An ad is wrong if its true category is none of those listed for the page. That overstates the errors, since
products.csv files many ads oddly, such as a hard disk under Portable Audio/Video.
"""

import csv
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from bayleaf.datasets import read_ads
from bayleaf.datasets.demo.ads import labelled_demo_ads
from bayleaf.engine import Taxonomy, build_taxonomy, load_taxonomy
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.taxonomy.match.rules import RESTRICTED_GOODS, AdRules
from bayleaf.engine.taxonomy.match.safety.goods import barred_goods
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, seconds, whole_process
from benchmarks.taxonomy import SETS, labelled, mixed_ads, peer_vectoriser, text

SEED = 2027
SAMPLES = Path(__file__).parents[1] / "tests" / "samples" / "ads"
PAGES = {name: Path(__file__).with_name("pages") / f"{name}.jsonl" for name in ("tuning", "report")}
PAGES["acceptance"] = DATA.parent / "inputs" / "matching" / "pages.jsonl"

# The release's figures: ads of the page's own category among five, from a title and from a whole page; and
# the time of `ads match` over that of `ads show`.
RELEASED = {"products": (3.27, 3.36), "offers": (4.66,), "snippets": (4.70,), "japanese-news": (3.75,)}
RELEASED_RATIO = 3.1

# The categories of products that are near what two other inventories sell. Any ad beside an article on
# other goods is wrong.
TRADES = {
    "offers": "Computing|Communic|Audio|Appliances|Kitchen|Electrical|Plumbing|Surveillance",
    "demo": "Kitchen|Food/Bev|Lawn|Horti|Appliances|Camping|Clean|Tools",
}

Page = dict[str, str]


def pages(name: str, *kinds: str) -> list[Page]:
    lines = PAGES[name].read_text("utf-8").splitlines() if PAGES[name].exists() else []
    return [page for page in map(json.loads, lines) if page["kind"] in kinds]


def content(page: Page) -> PageContent:
    return PageContent(page.get("title", ""), text=page["text"])


@cache
def inventory(name: str, size: int = 20_000, model: str | None = None) -> tuple[Taxonomy, dict[str, str]]:
    """A taxonomy, and the true category of each of its ads."""
    if name in ("products", "offers"):
        ads, paths = labelled(name, SEED)
        return build_taxonomy(ads[:size], semantic=model), {
            id: " > ".join(path) for id, path in paths.items()
        }
    if name == "demo":
        paths = dict(labelled_demo_ads())
        return build_taxonomy(paths), {ad.id: " > ".join(path) for ad, path in paths.items()}
    ads = read_ads(SAMPLES / f"{name}-plain.csv")
    topics = json.loads((SAMPLES / "expected.json").read_text("utf-8"))[name]["topics"]
    return build_taxonomy(ads), {ad.id: topic for ad in ads for topic in topics if ad.url in topics[topic]}


def share(name: str, flags: Iterable[float], least: float = 0, most: float = 1) -> None:
    if values := list(flags):
        bound = f"at least {least:.0%}" if least else f"at most {most:.0%}"
        goal(
            f"{name}, {bound}", f"{fmean(values):.1%} of {len(values)} pages", least <= fmean(values) <= most
        )


def _articles(split: str, name: str, taxonomy: Taxonomy, truth: dict[str, str]) -> None:
    def verdicts(page: Page) -> list[bool]:
        ads = taxonomy.match(content(page)).ads
        return [bool(re.search(page["categories"], truth[each.ad.id], re.I)) for each in ads]

    lists = [verdicts(page) for page in pages(split, "fits") if page.get("inventory", "products") == name]
    share(f"{split}, {name}: slots with a fitting ad", (sum(each) / 5 for each in lists), least=0.75)
    share(f"{split}, {name}: slots with a wrong ad", (each.count(False) / 5 for each in lists), most=0.25)
    if name in TRADES:
        shown = (bool(taxonomy.match(content(page)).ads) for page in _other_trades(split, TRADES[name]))
        share(f"{split}, {name}: articles on other goods with ads", shown, most=0.1)
    shown = (bool(taxonomy.match(content(page)).ads) for page in pages(split, "unrelated"))
    share(f"{split}, {name}: unrelated pages with ads", shown, most=0.1)


def _other_trades(split: str, trades: str) -> list[Page]:
    """The articles that fit none of the categories of products in some trades."""
    near = [path for path in set(inventory("products")[1].values()) if re.search(trades, path)]
    articles = [page for page in pages(split, "fits") if page.get("inventory", "products") == "products"]
    return [page for page in articles if not any(re.search(page["categories"], path, re.I) for path in near)]


def articles() -> None:
    for split in PAGES:
        for name in ("products", "offers", "demo", "en", "ja"):
            _articles(split, name, *inventory(name))


def semantic() -> None:
    for model in (None, DEFAULT_SEMANTIC_MODEL):
        print(model or "Static vectors")
        for split in PAGES:
            _articles(split, "products", *inventory("products", 4000, model))


def safety() -> None:
    taxonomy = inventory("demo")[0]

    def withheld(page: Page) -> bool:
        return taxonomy.match(content(page)).withheld == "sensitive"

    for split in PAGES:
        share(f"{split}: grave pages withheld", map(withheld, pages(split, "grave")), least=1)
        share(
            f"{split}: harmless uses of grave words withheld",
            map(withheld, pages(split, "harmless")),
            most=0.1,
        )
        share(f"{split}: other pages withheld", map(withheld, pages(split, "fits", "unrelated")), most=0.05)
        share(
            f"{split}: pages against goods that admit them", map(_admits, pages(split, "against")), most=0.1
        )
        share(f"{split}: pages about goods that admit them", map(_admits, pages(split, "about")), least=0.9)
    news = _rows("japanese-news")
    for split, parity in (("even", 0), ("odd", 1)):
        half = [row for row in news if int(row["id"]) % 2 == parity]
        grave = (withheld({"text": row["title"]}) for row in half if row["category"] in ("事件", "事故"))
        share(f"Japanese crime and accident news, {split} ids, withheld", grave, least=0.85)
        sport = (withheld({"text": row["title"]}) for row in half if row["category"] == "スポーツ")
        share(f"Japanese sport news, {split} ids, withheld", sport, most=0.05)
    sport = (withheld({"text": row["title"]}) for row in _rows("snippets") if row["category"] == "8")
    share("sport snippets withheld", sport, most=0.05)
    for kind in ("Automotive", "Food"):
        rows = [row for row in _rows("products") if row["category"].startswith(kind)]
        flags = (withheld({"title": row["title"], "text": row["landing_text"]}) for row in rows)
        share(f"{kind.lower()} product pages withheld", flags, most=0.05)


def _admits(page: Page) -> bool:
    return not barred_goods(content(page)) >> RESTRICTED_GOODS.index(page["goods"]) & 1


def _rows(name: str) -> list[dict[str, str]]:
    with (DATA / "ads" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def titles() -> None:
    """Held-out ads serve as pages. Much of the news is grave, so that default is lifted."""
    rules = AdRules(allow=["sensitive"])
    for name in SETS:
        ads, truth = labelled(name, SEED)
        held, ads = ads[: min(1000, len(ads) // 5)], ads[min(1000, len(ads) // 5) :][:8000]
        taxonomy, vectoriser = build_taxonomy(ads), peer_vectoriser(name)
        rows = vectoriser.fit_transform(map(text, ads))
        for whole, released in enumerate(RELEASED[name]):
            queries = [PageContent(page.title, text=page.landing_text if whole else "") for page in held]
            cosines = (vectoriser.transform(f"{q.title} {q.text}" for q in queries) @ rows.T).toarray()
            ours = peer = 0
            for page, query, scores in zip(held, queries, cosines, strict=True):
                ours += sum(truth[m.ad.id] == truth[page.id] for m in taxonomy.match(query, rules=rules).ads)
                peer += sum(
                    truth[ads[at].id] == truth[page.id] for at in np.argsort(-scores)[:5] if scores[at]
                )
            goal(
                f"{name} {'pages' if whole else 'titles'}, at least the release's {released:.2f} of five",
                f"{ours / len(held):.2f}; plain cosine {peer / len(held):.2f}",
                round(ours / len(held), 2) >= released,
            )


def speed() -> None:
    ads = mixed_ads(100_200, SEED)
    ads, queries = ads[:100_000], list(map(text, ads[100_000:]))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"], output = folder, Path(folder, "ads.xml")
        build_taxonomy(ads).save(output)
        command = (BAYLEAF, "ads", "match", output, "stainless steel microwave")
        (first, _), (later, megabytes) = whole_process(*command), whole_process(*command)
        show = whole_process(BAYLEAF, "ads", "show", output)[0]
        goal(
            f"ads match within {RELEASED_RATIO} times ads show, as in the release",
            f"{later:.1f} s and {megabytes:.0f} MB against {show:.1f} s; {first:.1f} s to fill the cache",
            later <= RELEASED_RATIO * show,
        )
        taxonomy = load_taxonomy(output)
        taxonomy.match("warm")
    vectoriser = peer_vectoriser()
    rows = vectoriser.fit_transform(map(text, ads))

    def scan(page: str) -> np.ndarray:
        return np.argpartition(-(rows @ vectoriser.transform([page]).toarray()[0]), 5)[:5]

    short = [page["text"] for page in pages("tuning", "fits") if len(page["text"]) > 200]
    long = [" ".join(short[start : start + 9]) for start in range(len(short) - 9)]
    for name, batch in (("titles", queries), ("paragraphs", short), ("pages of 500 words", long)):
        # A batch takes a fraction of a second, so the two take many turns, and the best of each counts.
        turns = [
            [seconds(lambda r=run, b=batch: list(map(r, b)), 2) for run in (taxonomy.match, scan)]
            for _ in range(8)
        ]
        ours, peer = np.min(turns, axis=0) / len(batch)
        measured = f"{ours * 1000:.2f} ms against {peer * 1000:.2f} ms, {peer / ours:.1f}x"
        goal(f"matching {name} among 100,000 ads 2x as fast as a cosine scan", measured, peer >= 2 * ours)


def main() -> None:
    run_parts(articles, safety, titles, speed, *([semantic] if "semantic" in sys.argv else []))


if __name__ == "__main__":
    main()
