"""Builds the links that the walk follows, and finds the pages that are rising or new."""

from datetime import UTC, datetime

import numpy as np

from bayleaf.engine.kernels import Floats
from bayleaf.engine.recommend.blend.links import (
    AGREEING,
    BOOST,
    BORROWED,
    MIXED,
    POPULARITY,
    TRAITS,
    VV,
    VVV,
    VW,
    WV,
    WVW,
    WW,
    Links,
    W,
    fill_covisited,
)
from bayleaf.engine.recommend.blend.pairs import SHARE, Pairs
from bayleaf.engine.recommend.text.index import Neighbours, no_neighbours
from bayleaf.engine.visits import Visits

COVISITED = 24  # partners kept for each page
MIX = {VV: 0.6, VVV: 0.5, W: 0.3, WV: 0.4, VW: 0.25, WVW: 0.15, WW: 0.15, POPULARITY: 0.5, AGREEING: 0.75}
SURE_PAIRS = 20_000  # as a site gains so many, its popular pages get surer, and their weight grows by 1
HALVINGS = 4  # of a visit's weight, from the latest visit to the first
USUAL_VISITS = 3  # at a page's usual rate, so that a few real ones prove no trend
NEW_RATE, NEW_SECONDS = 3, 30 * 86_400  # how far above it a new page starts, and when half of that is gone
TREND_POWER = 0.3


def link(pairs: Pairs, neighbours: Neighbours, boosts: Floats | float = 0.0) -> Links:
    covisited, chances = no_neighbours(len(pairs.facts), COVISITED)
    fill_covisited(pairs, covisited, chances)
    traits, weights = np.zeros((len(pairs.facts), TRAITS), np.float32), neighbours.cosines**2
    shares = pairs.facts[neighbours.similar, SHARE]
    traits[:, BORROWED] = (weights * shares).sum(axis=1) / (weights.sum(axis=1) + 0.01)
    traits[:, BOOST] = boosts
    mix = np.array([MIX.get(entry, 0) for entry in range(MIXED)], np.float32)
    mix[POPULARITY] += min(len(pairs.partners) / SURE_PAIRS, 1)
    return Links(covisited, chances, *neighbours, traits, mix)


def trend_boosts(visits: Visits) -> Floats:
    """For each page, from its share of the latest visits over its share of all, and from its date."""
    recent, latest = visits.visits_per_page.astype(float), None
    if visits.starts is not None and len(visits):
        _, instants, ties = np.unique(visits.starts, return_inverse=True, return_counts=True)
        later = 1 - (np.cumsum(ties) - ties)[instants] / len(visits)
        weights = 0.5 ** (HALVINGS * later)
        recent = visits.matrix.T @ (weights / weights.mean())
        latest = float(visits.starts.max())
    imagined = USUAL_VISITS * (1 + NEW_RATE * _newness(visits, latest))
    return np.asarray(TREND_POWER * np.log((recent + imagined) / (visits.visits_per_page + USUAL_VISITS)))


def _newness(visits: Visits, now: float | None) -> Floats:
    """From 1 for a page of the last visit's day or later, or without times for the newest page, down to 0."""
    dates = [visits.content[page].date if page in visits.content else "" for page in visits.pages]
    seconds = np.array([_seconds(date) if date else -np.inf for date in dates])
    ages = (seconds.max(initial=0) if now is None else now) - seconds
    return np.asarray(0.5 ** (ages.clip(0) / NEW_SECONDS))


def _seconds(date: str) -> float:
    try:
        return datetime.fromisoformat(date).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return -np.inf
