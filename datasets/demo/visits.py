"""Visitors with interests of their own, who follow the demo site's links."""

import numpy as np

from bayleaf.datasets.demo.site import DemoSite, demo_site
from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.visits import Visits

_FIRST_DAY = 1_740_960_000  # Monday, 3 March 2025
_DAYS = 28
_LONGEST_VISIT = 25
_STAYS = 0.83  # the chance of one more click


def demo_visits(seed: int = 0, visitors: int = 6_000) -> Visits:
    """Four weeks of synthetic visits, in time order. The same seed gives the same visits."""
    site, random = demo_site(), np.random.default_rng(seed)
    returning = (visitors * random.random(visitors // 3) ** 2).astype(int)
    owners = np.concatenate((np.arange(visitors), returning))
    days = (_DAYS * random.random(len(owners))).astype(int)
    days, owners = np.divmod(np.unique(days * visitors + owners), visitors)  # one visit a day at most
    hours = 6 + 8 * random.random((2, len(owners))).sum(axis=0)  # busiest after noon
    starts = np.floor(_FIRST_DAY + 86_400 * days + 3_600 * hours)
    order = np.argsort(starts, kind="stable")

    appeal = np.array([0.25 if path.startswith("/ja") else 1 for path in site.shelves])
    appeal *= np.linspace(1.5, 0.7, len(appeal))
    favourites = _draw(np.cumsum(appeal)[None, :], random.random(visitors))
    clicks = _walk(site, favourites[owners[order]], random)
    return Visits(
        list(site.pages),
        np.concatenate(([0], np.cumsum((clicks >= 0).sum(axis=1)))),
        clicks[clicks >= 0],
        starts=starts[order],
        visitors=owners[order],
        titles={path: page.title for path, page in site.pages.items()},
        synthetic=True,
    )


def _walk(site: DemoSite, favourites: Ints, random: np.random.Generator) -> Ints:
    """A row of page numbers per visit, padded with -1. All visits take each step together."""
    interest, (targets, readiness) = _interest(site), _links(site)
    clicks = np.full((len(favourites), _LONGEST_VISIT), -1, np.int32)
    doors = interest**2 * [_door(page.path, page.shelf) for page in site.pages.values()]
    for shelf, weights in enumerate(np.cumsum(doors, axis=1)):
        fans = np.flatnonzero(favourites == shelf)
        clicks[fans, 0] = np.searchsorted(weights, random.random(len(fans)) * weights[-1])

    walking = np.arange(len(favourites))
    for step in range(1, _LONGEST_VISIT):
        can_go_on = readiness[clicks[walking, step - 1], 0] > 0
        walking = walking[can_go_on & (random.random(len(walking)) < _STAYS)]
        here = clicks[walking, step - 1]
        options = targets[here]
        weights = readiness[here] * interest[favourites[walking, None], options]
        for earlier in range(max(step - 4, 0), step - 1):  # few go back to a page that they just left
            weights[options == clicks[walking, earlier, None]] *= 0.15
        chosen = _draw(np.cumsum(weights, axis=1), random.random(len(walking)))
        clicks[walking, step] = targets[here, chosen]
    return clicks


def _draw(cumulative: Floats, chances: Floats) -> Ints:
    return np.asarray((cumulative < chances[:, None] * cumulative[:, -1:]).sum(axis=1))


def _door(path: str, shelf: str) -> float:
    """How often a page is the first of a visit."""
    if path.startswith(("/checkout", "/cart", "/login")):
        return 0
    return 130 if path == "/" else 3 if "/journal/" in path or path == shelf else 1


def _interest(site: DemoSite) -> Floats:
    """How each page draws the visitors who favour each shelf."""
    rows = []
    for shelf in site.shelves.values():
        near = {path: 1.5 for path, other in site.shelves.items() if other.department is shelf.department}
        near |= dict.fromkeys(shelf.companions, 2.0) | {shelf.page.path: 4, shelf.department.path: 5}
        rows.append(
            [
                near.get(page.shelf or path, 0.05 if path.startswith("/ja") else 0.3 if page.shelf else 1)
                for path, page in site.pages.items()
            ]
        )
    return np.array(rows)


def _links(site: DemoSite) -> tuple[Ints, Floats]:
    """Each page's links and their weights, padded with zeros."""
    numbers = {path: number for number, path in enumerate(site.pages)}
    shape = (len(numbers), max(len(page.links) for page in site.pages.values()))
    targets, readiness = np.zeros(shape, np.int32), np.zeros(shape)
    for number, page in enumerate(site.pages.values()):
        targets[number, : len(page.links)] = [numbers[path] for path in page.links]
        readiness[number, : len(page.links)] = list(page.links.values())
    return targets, readiness
