"""The blend beside its peers.

python -m benchmarks.blend [paper] [onward] [all_but_one] [honesty] [speed]
"""

from functools import cache, partial

import numpy as np

from bayleaf.datasets import read_visits
from bayleaf.engine import Rules, learn
from bayleaf.engine.recommend.evaluation.baselines import popularity, ranked_by
from bayleaf.engine.recommend.evaluation.evaluator import Evaluator, interval
from bayleaf.engine.recommend.evaluation.protocols import PROTOCOL_BY_NAME
from benchmarks import peers
from benchmarks.harness import DATA, goal, run_parts, seconds

PAGES = {
    "msweb.data": 100,
    "bms-webview-1.txt": None,
    "nasa-july.txt": None,
    "wikispeedia.txt": None,
    "fifa.txt": None,
    "kosarak.spmf": 6042,
}
# What the first release reached by the same method.
RELEASED = {
    "paper": dict(zip(PAGES, (0.630, 0.386, 0.558, 0.378, 0.359, 0.380), strict=True)),
    "next-page": {"nasa-july.txt": 0.757, "wikispeedia.txt": 0.609, "fifa.txt": 0.817},
}
TUNING_SHARE = 5  # each peer's setting is chosen on one in so many of the test visits


@cache
def split(name):
    """A random 80% to train and 20% to test, and the blend of the former."""
    visits = read_visits(DATA / "clicks" / name).most_viewed(PAGES[name], 3).shuffled()
    held = np.arange(len(visits)) % 5 == 4
    train = visits.take(np.flatnonzero(~held)).most_viewed()
    return train, visits.take(np.flatnonzero(held)).over(train.pages), learn(train, min_visitors=1)


def contest(name, protocol, users):
    """Print a row of the table, and return the blend's lead over the best peer at its best setting."""
    (train, test, blend), rules = split(name), PROTOCOL_BY_NAME[protocol]
    evaluator = Evaluator(test, train.visits_per_page, rules, users)
    tuner, marks = Evaluator(test, train.visits_per_page, rules, users // TUNING_SHARE), {}
    chosen = {
        "popularity": ranked_by(popularity(train)),
        "mwst": learn(train, "mwst", min_visitors=1).ranker.top,
    }
    for peer, _, top in peers.contenders(train, rules.next):
        if (mark := tuner.run(top).per_user.mean()) > marks.get(peer, -1):
            marks[peer], chosen[peer] = mark, top
    bests = {peer: evaluator.run(top).per_user for peer, top in chosen.items()}
    best, ours = max(bests.values(), key=np.mean), evaluator.run(blend.ranker.top).per_user
    low, high = np.divide(interval(ours - best), best.mean())
    lead = ours.mean() / best.mean() - 1
    cells = ", ".join(f"{peer} {each.mean():.3f}" for peer, each in bests.items())
    print(f"{name}: {cells}, blend {ours.mean():.3f}, {lead:+.1%} ({low:+.1%} to {high:+.1%})", flush=True)
    before = RELEASED[protocol][name]
    goal(
        f"{name}, no worse than the release",
        f"{ours.mean():.3f} against {before:.3f}",
        round(ours.mean(), 3) >= before,
    )
    return lead


def report(title, leads):
    print(f"Each peer stands at the setting that did best on 1 in {TUNING_SHARE} of the test visits.")
    goal(f"{title}: ahead on every set", f"by at least {min(leads):.1%}", min(leads) > 0)
    goal(f"{title}: by 4% on average", f"{np.mean(leads):.1%}", np.mean(leads) >= 0.04)


def paper():
    report("The paper's protocol", [contest(name, "paper", 2000) for name in PAGES])


def onward():
    report("Next page", [contest(name, "next-page", 10_000) for name in RELEASED["next-page"]])


def all_but_one():
    train = read_visits(DATA / "clicks" / "msweb.data").most_viewed()
    test = read_visits(DATA / "clicks" / "msweb.test").over(train.pages)
    evaluators = [
        Evaluator(test, train.visits_per_page, PROTOCOL_BY_NAME["all-but-one"], 5000, seed)
        for seed in range(10)
    ]
    ours, popular = (
        100 * np.mean([evaluator.run(top).per_user.mean() for evaluator in evaluators])
        for top in (learn(train, min_visitors=1).ranker.top, ranked_by(popularity(train)))
    )
    goal("msweb all-but-one above 66.60", f"{ours:.2f}, mean of 10 draws", ours > 66.6)
    goal("and above 1.34x popularity", f"{ours / popular:.3f}x of {popular:.2f}", ours > 1.34 * popular)


def honesty():
    """How far probabilities are from what happened, and how true the reasons are, on test visits."""
    random = np.random.default_rng(0)
    for name in PAGES:
        _, test, model = split(name)
        model = model.with_rules(Rules(block_defaults=False))
        sets = [sorted(set(visit)) for visit in test]
        weights = np.minimum([len(pages) for pages in sets], 32)
        outcomes, true_reasons = [], []
        for row in random.choice(len(sets), 3000, p=weights / weights.sum()):
            if (size := random.integers(1, 5)) > len(sets[row]):
                continue
            evidence = random.choice(sets[row], size, replace=False).tolist()
            results = model.recommend(evidence)
            outcomes += [(each.probability, each.page in sets[row]) for each in results]
            if size > 1 and results[0].because:
                without = {
                    page: rank(model, set(evidence) - {page}, results[0].page, page) for page in evidence
                }
                true_reasons.append(without[results[0].because] >= max(without.values()))
        tenths = np.array_split(np.array(sorted(outcomes)), 10)
        error = np.mean([abs(np.subtract(*tenth.mean(axis=0))) for tenth in tenths])
        print(f"{name}: calibration error {error:.3f}, reason confirmed {np.mean(true_reasons):.0%}")


def rank(model, evidence, page, removed):
    pages = [each.page for each in model.recommend(evidence, 100) if each.page != removed]
    return pages.index(page) if page in pages else len(pages)


def speed():
    visits = read_visits(DATA / "clicks" / "kosarak.spmf").most_viewed(6042)
    model, factors = learn(visits), peers.als(visits)
    ours = seconds(partial(learn, visits))
    for name, fit in (
        ("ALS", partial(peers.als, visits)),
        ("EASE as published, by NumPy's inverse", partial(peers.ease, visits, 300, np.linalg.inv)),
        ("EASE tuned, by Cholesky in 32 bits", partial(peers.ease, visits, 300)),
    ):
        theirs = seconds(fit, 3 if name == "ALS" else 1)
        measured = f"{ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x"
        goal(f"Learning 6,042 pages, 2x {name}", measured, theirs >= 2 * ours)

    whole = [visit for visit in visits.shuffled().take(np.arange(3000)) if visit]
    for label, asked in (
        ("1 to 4 pages", [v[: 1 + i % 4] for i, v in enumerate(whole)]),
        ("whole visits", whole),
    ):
        numbers = [[model.number(page) for page in evidence] for evidence in asked]
        ours = seconds(lambda asked=asked: all(map(model.recommend, asked))) / len(asked)
        theirs = seconds(lambda numbers=numbers: [peers.als_top(factors, each) for each in numbers]) / len(
            asked
        )
        measured = f"{ours * 1e6:.0f} us against {theirs * 1e6:.0f} us, {theirs / ours:.1f}x"
        goal(f"Answering for {label}, 2x ALS", measured, theirs >= 2 * ours)


def main():
    run_parts(paper, onward, all_but_one, honesty, speed)


if __name__ == "__main__":
    main()
