"""The taxonomy against scikit-learn: quality, matching, updating, speed and memory.

    python -m benchmarks.taxonomy [quality] [matching] [updating] [speed] [semantic] [--ads N] [--seed N]

All but `semantic`, which embeds 24,000 ads twice, run by default.
"""

import argparse
import csv
import random
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.spatial.distance import squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from bayleaf.engine.language.defaults import DEFAULT_SEMANTIC_MODEL
from bayleaf.engine.language.embeddings import embed
from bayleaf.engine.language.japanese import japanese_words
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.scoring import score_taxonomy
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy, load_taxonomy
from bayleaf.engine.taxonomy.updating import update_taxonomy
from benchmarks.harness import BAYLEAF, DATA, goal, seconds, whole_process

ENGLISH = ("products", "offers", "snippets")
SETS = (*ENGLISH, "japanese-news")

# SciPy's linkage is what scikit-learn calls; handing it distances from a sparse product is its fastest use.
PEER = """
import csv, numpy, sys
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
table = csv.DictReader(open(sys.argv[1], encoding="utf-8"))
texts = [row["title"] + " " + row["landing_text"] for row in table]
rows = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=numpy.float32).fit_transform(texts)
linkage((1 - squareform((rows @ rows.T).toarray(), checks=False)).clip(0), "average")
"""


@cache
def labelled(name: str, seed: int) -> tuple[list[Ad], dict[str, tuple[str, ...]]]:
    """A set's ads in a random order, and their true categories."""
    with (DATA / "ads" / f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    random.Random(seed).shuffle(rows)
    ads = [Ad(row["id"], row["title"], landing_text=row["landing_text"]) for row in rows]
    return ads, {row["id"]: tuple(row["category"].split(" > ")) for row in rows}


def text(ad: Ad) -> str:
    return f"{ad.title} {ad.landing_text}".strip()


def peer_vectoriser(name: str = "") -> TfidfVectorizer:
    if name == "japanese-news":
        return TfidfVectorizer(
            sublinear_tf=True, analyzer=lambda text: [term for term, _ in japanese_words(text)]
        )
    return TfidfVectorizer(sublinear_tf=True, stop_words="english")


def dendrogram_f_score(cosines: np.ndarray, paths: list[tuple[str, ...]]) -> float:
    """Average linkage, scored over every node of its dendrogram."""
    distances = squareform(squareform(1 - cosines, checks=False).clip(0))
    merges = AgglomerativeClustering(1, metric="precomputed", linkage="average").fit(distances).children_
    scores = []
    for depth in range(1, len(paths[0]) + 1):
        classes = np.unique([">".join(path[:depth]) for path in paths], return_inverse=True)[1]
        sizes = np.bincount(classes)
        nodes = list(np.eye(len(sizes))[classes])
        for left, right in merges:
            nodes.append(nodes[left] + nodes[right])
        counts = np.array(nodes)
        scores.append(
            (2 * counts / (counts.sum(axis=1, keepdims=True) + sizes)).max(axis=0) @ sizes / len(paths)
        )
    return fmean(scores)


def quality(size: int, seed: int) -> None:
    print("F-score: set, average linkage, greedy, graph (its NMI, its categories)")
    ours, peers = [], []
    for name in SETS:
        ads, truth = labelled(name, seed)
        ads = ads[:size]
        rows = peer_vectoriser(name).fit_transform(map(text, ads))
        peers.append(dendrogram_f_score((rows @ rows.T).toarray(), [truth[ad.id] for ad in ads]))
        greedy = score_taxonomy(build_taxonomy(ads, "greedy"), truth)
        score = score_taxonomy(taxonomy := build_taxonomy(ads), truth)
        ours.append(score.f_score)
        scores = f"{peers[-1]:.3f} {greedy.f_score:.3f} {ours[-1]:.3f}"
        print(f"  {name:14} {scores} ({score.nmi:.3f}, {len(taxonomy.categories) - 1})")
    mean, worst = fmean(ours) / fmean(peers), min(np.divide(ours, peers))
    goal("mean F-score at least 1.05x average linkage's", f"{mean:.3f}x", mean >= 1.05)
    goal("no set under 0.95x", f"{worst:.3f}x", worst >= 0.95)


def semantic(size: int, seed: int) -> None:
    for name in ENGLISH:
        ads, truth = labelled(name, seed)
        ads = ads[:size]
        rows = embed(list(map(text, ads)), DEFAULT_SEMANTIC_MODEL, Progress())
        rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
        peer = dendrogram_f_score(rows @ rows.T, [truth[ad.id] for ad in ads])
        ours = score_taxonomy(build_taxonomy(ads, semantic=DEFAULT_SEMANTIC_MODEL), truth).f_score
        goal(
            f"--semantic at least MiniLM with average linkage, {name}",
            f"{ours:.3f} against {peer:.3f}",
            ours >= peer,
        )


def matching(size: int, seed: int) -> None:
    """Held-out ads serve as pages: their titles alone, and with their landing text if they have any."""
    for name in SETS:
        ads, truth = labelled(name, seed)
        pages, ads = ads[: min(1000, len(ads) // 5)], ads[min(1000, len(ads) // 5) :][:size]
        taxonomy, vectoriser = build_taxonomy(ads), peer_vectoriser(name)
        rows = vectoriser.fit_transform(map(text, ads))
        for whole in {False, any(page.landing_text for page in pages)}:
            summaries = [PageContent(page.title, text=page.landing_text if whole else "") for page in pages]
            cosines = (
                vectoriser.transform(f"{page.title} {page.text}" for page in summaries) @ rows.T
            ).toarray()
            hits: Counter[str] = Counter()
            for page, summary, scores in zip(pages, summaries, cosines, strict=True):
                hits["ours"] += sum(
                    truth[found.ad.id] == truth[page.id] for found in taxonomy.match(summary).ads
                )
                hits["peer"] += sum(
                    truth[ads[at].id] == truth[page.id] for at in np.argsort(-scores)[:5] if scores[at]
                )
            ours, peer = hits["ours"] / len(pages), hits["peer"] / len(pages)
            measured = f"{ours:.2f} against {peer:.2f} of five, {ours / peer:.3f}x"
            goal(
                f"matching 1.05x plain cosine, {name} {'pages' if whole else 'titles'}",
                measured,
                ours >= 1.05 * peer,
            )


def updating(size: int, seed: int) -> None:
    for name in SETS:
        ads = labelled(name, seed)[0][: size * 11 // 10]
        tenth = len(ads) // 11
        old = build_taxonomy(ads[:-tenth])
        new, _ = update_taxonomy(old, ads[tenth:])
        kept = fmean(new.category_of(ad.id).id == old.category_of(ad.id).id for ad in ads[tenth:-tenth])
        goal(f"95% keep their category when 10% are replaced, {name}", f"{kept:.2%}", kept >= 0.95)


def mixed_ads(count: int, seed: int) -> list[Ad]:
    """The English sets together. Past their 63,770 ads, each comes again with a word of another's title."""
    chance = random.Random(seed)
    pool = [ad for name in ENGLISH for ad in labelled(name, seed)[0]]
    chance.shuffle(pool)
    ads = []
    for number in range(count):
        ad = pool[number % len(pool)]
        extra = chance.choice(f"{chance.choice(pool).title} 0".split()) if number >= len(pool) else ""
        ads.append(Ad(str(number), f"{ad.title} {extra}".strip(), landing_text=ad.landing_text))
    return ads


def write_ads(ads: list[Ad], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("id", "title", "landing_text"), *((a.id, a.title, a.landing_text) for a in ads)]
        )
    return path


def speed(size: int, seed: int) -> None:
    small, medium, large = (size * 5 // 4 * times for times in (1, 2, 10))
    ads = mixed_ads(large + 200, seed)
    with tempfile.TemporaryDirectory() as folder:
        output, runs = Path(folder, "ads.xml"), {}
        for count in (small, medium, large):
            table = write_ads(ads[:count], Path(folder, f"{count}.csv"))
            runs[count] = whole_process(BAYLEAF, "ads", "build", table, "-o", output)
            print(f"ads build, {count:,} ads: {runs[count][0]:.1f} s, {runs[count][1]:.0f} MB")
        for command in (("show", output), ("match", output, "stainless steel microwave")):
            print(f"ads {command[0]}, {large:,} ads: {whole_process(BAYLEAF, 'ads', *command)[0]:.1f} s")
        peer, megabytes = whole_process(sys.executable, "-c", PEER, Path(folder, f"{medium}.csv"))
        taxonomy = load_taxonomy(output)
    ratio, growth = peer / runs[medium][0], runs[large][0] / runs[small][0]
    goal(
        f"{medium:,} ads 2x as fast as average linkage",
        f"{ratio:.1f}x ({peer:.1f} s, {megabytes:.0f} MB)",
        ratio >= 2,
    )
    goal(f"{large:,} ads in under 2 GB", f"{runs[large][1]:.0f} MB", runs[large][1] < 2000)
    goal(f"{large:,} ads in at most 12x the time of {small:,}", f"{growth:.1f}x", growth <= 12)

    vectoriser, pages = peer_vectoriser(), list(map(text, ads[large:]))
    rows = vectoriser.fit_transform(map(text, ads[:large]))

    def scan(page: str) -> np.ndarray:
        return np.argpartition(-(rows @ vectoriser.transform([page]).toarray()[0]), 5)[:5]

    ours, peer = (
        seconds(lambda run=run: list(map(run, pages))) / len(pages) for run in (taxonomy.match, scan)
    )
    measured = f"{ours * 1000:.2f} ms against {peer * 1000:.2f} ms, {peer / ours:.1f}x"
    goal(f"matching among {large:,} ads 2x as fast as a cosine scan", measured, peer >= 2 * ours)


def main(arguments: tuple[str, ...] = ()) -> None:
    parts = {part.__name__: part for part in (quality, matching, updating, speed, semantic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts)[:-1])
    parser.add_argument("--ads", type=int, default=8000, help="the sample size; speed scales with it")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args(arguments)
    for name in options.parts:
        parts[name](options.ads, options.seed)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
