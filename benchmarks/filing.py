"""Filing into given categories, against MiniLM's nearest name and scikit-learn's LinearSVC.

    python -m benchmarks.filing [names] [examples] [confidence] [proposals] [speed] [minilm]

`proposals`, which has no goal, and `minilm`, which embeds 24,000 texts, run only when they are named.

The methods were chosen on the first 4,000 shuffled rows of the English sets. These parts use the last
4,000, and the Japanese news. The vocabulary was written with all four sets in view.
"""

import csv
import random
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from bayleaf.engine import Ad, Progress, Taxonomy, build_taxonomy
from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.language.embeddings import embed
from bayleaf.engine.language.japanese import japanese_words
from bayleaf.engine.language.topics import unit
from bayleaf.engine.taxonomy.category import CategoryPath, split_path
from benchmarks.harness import BAYLEAF, DATA, goal, run_parts, whole_process

ADS, MANY = 4_000, 100_000
ENGLISH = ("products", "offers", "snippets")
SETS = (*ENGLISH, "japanese-news")
# The file numbers its topics. These are their names in the paper of Phan, Nguyen and Horiguchi.
TOPICS = ("Business", "Computers", "Culture, Arts, Entertainment", "Education, Science", "Engineering")
TOPICS += ("Health", "Politics, Society", "Sports")


@cache
def labelled(name: str, first: bool = False) -> tuple[list[Ad], dict[str, CategoryPath]]:
    """Ads in a random order and, apart from them, their true categories."""
    with (DATA / "ads" / f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    rows = rows[:ADS] if first else rows[-ADS:]
    topics = {str(number): topic for number, topic in enumerate(TOPICS, 1)}
    truth = {row["id"]: split_path(topics.get(row["category"], row["category"])) for row in rows}
    return [Ad(row["id"], row["title"], landing_text=row["landing_text"]) for row in rows], truth


def text(ad: Ad) -> str:
    return ". ".join(filter(None, (ad.title, ad.landing_text)))


def right(taxonomy: Taxonomy, truth: dict[str, CategoryPath]) -> dict[str, bool]:
    """An ad in a proposal or a bin is wrong."""
    paths = {category: taxonomy.given_path(category) for category in taxonomy.root.walk()}
    return {id: paths[taxonomy.category_of(id)] == path for id, path in truth.items()}


@cache
def nearest_name(name: str) -> float:
    """The better of embedding each category's own name and its whole path."""
    ads, truth = labelled(name)
    paths = sorted(set(truth.values()))
    vectors = unit(embed(list(map(text, ads)), DEFAULT_SEMANTIC_MODEL, Progress()))
    scores = []
    for texts in ([path[-1] for path in paths], [" > ".join(path) for path in paths]):
        nearest = (vectors @ unit(embed(texts, DEFAULT_SEMANTIC_MODEL, Progress())).T).argmax(axis=1)
        scores.append(fmean(paths[number] == truth[ad.id] for ad, number in zip(ads, nearest, strict=True)))
    return max(scores)


@cache
def by_name(name: str, model: str | None = None) -> float:
    ads, truth = labelled(name)
    return fmean(right(build_taxonomy(ads, categories=set(truth.values()), semantic=model), truth).values())


def names() -> None:
    """The peer is in `minilm`."""
    for name in SETS:
        print(f"{name} by name: {by_name(name):.3f}")


def minilm() -> None:
    for name in ENGLISH:
        peer = nearest_name(name)
        for how, model, target in (("plain", None, 1.0), ("semantic", DEFAULT_SEMANTIC_MODEL, 1.08)):
            ours = by_name(name, model)
            measured = f"{ours:.3f} against {peer:.3f}: {ours / peer:.2f}x"
            goal(f"{name} by name, {how}, {target}x MiniLM", measured, ours >= target * peer)


def linear_svc(
    name: str, ads: list[Ad], known: dict[str, CategoryPath], rest: dict[str, CategoryPath]
) -> float:
    words = (lambda text: [term for term, _ in japanese_words(text)]) if name == "japanese-news" else "word"
    stop_words = "english" if words == "word" else None
    rows = TfidfVectorizer(sublinear_tf=True, analyzer=words, stop_words=stop_words).fit_transform(
        map(text, ads)
    )
    taught = [row for row, ad in enumerate(ads) if ad.id in known]
    guesses = LinearSVC().fit(rows[taught], [">".join(known[ads[row].id]) for row in taught]).predict(rows)
    return fmean(
        guess == ">".join(rest[ad.id]) for ad, guess in zip(ads, guesses, strict=True) if ad.id in rest
    )


def parted(
    truth: dict[str, CategoryPath], share: float
) -> tuple[dict[str, CategoryPath], dict[str, CategoryPath]]:
    items, count = list(truth.items()), round(share * len(truth))
    return dict(items[:count]), dict(items[count:])


def examples() -> None:
    """Only the ads that were not examples are scored."""
    for share in (0.005, 0.05, 0.5):
        ratios = []
        for name in SETS:
            ads, truth = labelled(name)
            known, rest = parted(truth, share)
            ours = fmean(right(build_taxonomy(ads, examples=known), rest).values())
            ratios.append(ours / (peer := linear_svc(name, ads, known, rest)))
            print(f"{name} from {len(known):,} examples: {ours:.3f} against {peer:.3f}: {ratios[-1]:.2f}x")
        if share == 0.05:
            goal("from 5% of the ads, 1.15x LinearSVC", f"{fmean(ratios):.2f}x", fmean(ratios) >= 1.15)


def confidence() -> None:
    for name in SETS:
        ads, truth = labelled(name)
        known, rest = parted(truth, 0.05)
        trees = {
            "name": build_taxonomy(ads, categories=set(truth.values())),
            "5%": build_taxonomy(ads, examples=known),
        }
        for how, taxonomy in trees.items():
            marks, doubtful = right(taxonomy, rest), {ad.id for ad in taxonomy.doubtful()} & rest.keys()
            low, high = (
                np.mean([marks[id] for id in ids] or np.nan) for ids in (doubtful, rest.keys() - doubtful)
            )
            print(
                f"{name} by {how}: {len(doubtful) / len(rest):.0%} doubtful; "
                f"right are {low:.0%} of them, {high:.0%} of the rest"
            )


def proposals() -> None:
    """Each category in turn is withheld. Its ads should be proposed, and no others."""
    for name in ("offers", "snippets"):
        ads, truth = labelled(name)
        ads = ads[:1_500]
        for how in ("name", "5%"):
            found, false = [], []
            for path in Counter(truth.values()):
                others = {ad.id: truth[ad.id] for ad in ads if truth[ad.id] != path}
                if how == "name":
                    taxonomy = build_taxonomy(ads, categories=set(others.values()))
                else:
                    taxonomy = build_taxonomy(ads, examples=parted(others, 0.05)[0])
                proposed = {ad.id for top in taxonomy.root.children if top.proposed for ad in top.all_ads()}
                found.append(len(proposed - others.keys()) / (len(ads) - len(others)))
                false.append(len(proposed & others.keys()) / len(others))
            print(
                f"{name} by {how}: proposed are {fmean(found):.0%} of a withheld category, "
                f"{fmean(false):.1%} of the others"
            )


def speed() -> None:
    """The public ads again and again, each time with another word left out, so that none repeats."""
    rows = []
    for name in ENGLISH:
        with (DATA / "ads" / f"{name}.csv").open(encoding="utf-8") as file:
            rows += [(row["title"].split(), row["landing_text"]) for row in csv.DictReader(file)]
    with tempfile.TemporaryDirectory() as folder:
        with (export := Path(folder, "ads.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow(("id", "title", "landing_text"))
            for number in range(MANY):
                words, page = rows[number % len(rows)]
                csv.writer(file).writerow((number, " ".join(words[number // len(rows) :] or words), page))
        build = (BAYLEAF, "ads", "build", export, "-o", Path(folder, "ads.xml"))
        plain, _ = whole_process(*build)
        filed, megabytes = whole_process(
            *build, "--categories", DATA / "categories" / "google-products-en.txt"
        )
    measured = f"{filed:.1f} s against {plain:.1f} s: {filed / plain:.2f}x, in {megabytes:.0f} MB"
    goal(f"{MANY:,} ads into Google's categories, at most 2x a plain build", measured, filed <= 2 * plain)


if __name__ == "__main__":
    slow = [part for part in (proposals, minilm) if part.__name__ in sys.argv]
    run_parts(names, examples, confidence, speed, *slow)
