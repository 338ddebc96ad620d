"""The blend where visits are few: on small sites, for new pages, and on a large, sparse catalogue.

python -m benchmarks.small_sites [few_visits] [new_pages] [catalogue] [probabilities]
"""

import csv
import gzip
from datetime import datetime
from functools import cache
from itertools import product

import numpy as np
from scipy import sparse

from bayleaf.engine import Rules, Visits, learn
from bayleaf.engine.content import with_content
from bayleaf.engine.pages.content import PageContent
from benchmarks.harness import DATA, goal, run_parts

TRAINING_VISITS = {"wikispeedia": 1500, "amazon-office": 2584, "online-retail": 500}
NO_RULES = Rules(block_defaults=False)
TOP = 8


def rows_of(name, table):
    with gzip.open(DATA / "content" / name / f"{table}.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def split(name):
    """The last fifth of the visits tests, or without times a random fifth. The latest of the rest train."""
    content = {row["page"]: PageContent(row["title"], text=row["text"]) for row in rows_of(name, "pages")}
    clicks, times = {}, {}
    for row in rows_of(name, "visits"):
        clicks.setdefault(row["visitor"], []).append(row["page"])
        times.setdefault(row["visitor"], row["time"] and datetime.fromisoformat(row["time"]).timestamp())
    starts = np.array(list(times.values())) if all(times.values()) else None
    visits = Visits.from_lists(clicks.values(), starts=starts, ordered=name != "online-retail")
    visits = with_content(visits, content)
    order = np.random.default_rng(0).permutation(len(visits)) if starts is None else np.arange(len(visits))
    cut = len(order) * 4 // 5
    return visits.take(order[:cut][-TRAINING_VISITS[name] :]), visits.take(order[cut:])


def pairs_within(visits, weights):
    viewed = visits.matrix.astype(np.float32)
    return (viewed.T @ sparse.diags_array(weights.astype(np.float32)) @ viewed).tocsr()


def accuracy(lists, test, asked):
    """Over every draw of a test visit and two of its pages: how often the second is on the first's list."""
    lengths = np.diff(test.matrix.indptr)
    draws = pairs_within(test, 1 / np.maximum(lengths * (lengths - 1), 1))
    draws.setdiag(0)
    return [draws[np.repeat(asked, TOP), each[asked].ravel()].sum() / draws[asked].sum() for each in lists]


def hybrid_lists(train):
    """All lists by length-weighted co-visit, tf-idf cosine and popularity, at each pair of weights."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [f"{train.content[page].title} {train.content[page].text}" for page in train.pages]
    terms = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32).fit_transform(texts)
    cosines = (terms @ terms.T).toarray()
    together = pairs_within(train, 1 / np.maximum(np.diff(train.matrix.indptr), 1)).toarray()
    together /= np.maximum(together.diagonal(), 1e-9)[:, None]
    np.fill_diagonal(together, -np.inf)
    popularity = (train.visits_per_page / train.visits_per_page.max()).astype(np.float32)
    for text, popular in product((0.1, 0.3, 1, 3), (0.03, 0.1, 0.3, 1, 3)):
        yield np.argpartition(-(together + text * cosines + popular * popularity), TOP)[:, :TOP].copy()


def contest(train, test, asked=None):
    """The blend's accuracy, the hybrid's at its best on these very questions, and the blend's lists."""
    train = train.most_viewed()
    model, numbers = learn(train).with_rules(NO_RULES), {page: at for at, page in enumerate(train.pages)}
    lists = np.array([[numbers[each.page] for each in model.recommend([page])] for page in train.pages])
    rows = np.array([numbers[page] for page in asked or train.pages])
    ours, *theirs = accuracy([lists, *hybrid_lists(train)], test.over(train.pages), rows)
    return ours, max(theirs), np.isin(rows, lists).mean()


def few_visits():
    ratios = []
    for name in TRAINING_VISITS:
        ours, theirs, _ = contest(*split(name))
        ratios.append(ours / theirs)
        goal(
            f"{name}, not behind the hybrid",
            f"{ours:.3f} against {theirs:.3f}, {ratios[-1]:.2f}x",
            ours >= theirs,
        )
    goal("1.10x the hybrid on average", f"{np.mean(ratios):.3f}x", np.mean(ratios) >= 1.1)


def new_pages():
    ratios = []
    for name in TRAINING_VISITS:
        train, test = split(name)
        new = np.random.default_rng(0).random(len(train.pages)) < 0.2
        names = [train.pages[page] for page in np.flatnonzero(new)]
        ours, theirs, shown = contest(train.keeping(~new[train.views]), test, names)
        measured = f"{ours:.3f} against {theirs:.3f}, {ours / theirs:.2f}x"
        goal(f"{name}, new pages' lists 1.05x the hybrid's", measured, ours >= 1.05 * theirs)
        goal(f"{name}, half of them on other lists", f"{shown:.0%}", shown >= 0.5)
        ratios.append(ours / theirs)
    goal("New pages' lists 1.05x the hybrid's on average", f"{np.mean(ratios):.3f}x", np.mean(ratios) >= 1.05)


def catalogue():
    """The next page not yet viewed, on all the questions that ask for one."""
    train, questions = (
        [line.split() for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
        for path in (DATA / "clicks" / f"nowplaying-{part}.txt.gz" for part in ("train", "questions"))
    )
    model = learn(Visits.from_lists(train), min_visitors=1)
    asked = [clicks for clicks in questions if clicks[-1] not in clicks[:-1]]
    lists = [[each.page for each in model.recommend(clicks[:-1], 20, next=True)] for clicks in asked]
    for top, least in ((8, 0.16), (20, 0.23)):
        found = np.mean([clicks[-1] in pages[:top] for clicks, pages in zip(asked, lists, strict=True)])
        goal(f"nowplaying, {least} in the top {top}", f"{found:.3f}", found >= least)


def probabilities():
    """For one page of evidence: what the blend says of its lists, and what the test visits did."""
    for name in TRAINING_VISITS:
        train, test = split(name)
        model = learn(train).with_rules(NO_RULES)
        test = test.over(model.pages)
        both, outcomes = pairs_within(test, np.ones(len(test))), []
        for number in np.flatnonzero(visits := test.visits_per_page):
            for each in model.recommend([model.pages[number]]):
                outcomes.append((each.probability, both[number, model.number(each.page)], visits[number]))
        fifths = np.array_split(np.array(sorted(outcomes)), 5)
        cells = (
            f"{said @ asked / asked.sum():.3f} / {hits.sum() / asked.sum():.3f}"
            for said, hits, asked in (fifth.T for fifth in fifths)
        )
        print(f"{name}, said / came true, by fifths: {', '.join(cells)}", flush=True)


def main():
    run_parts(few_visits, new_pages, catalogue, probabilities)


if __name__ == "__main__":
    main()
