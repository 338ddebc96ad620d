import random

import pytest

from bayleaf.engine import Visits, learn
from bayleaf.engine.recommend.defaults import LEARNERS


def walks(count, seed):
    """Three sections of six pages. A visitor mostly reads on within one section, and may end at the cart."""
    draw = random.Random(seed)
    for _ in range(count):
        section, place = draw.choice(["/teas", "/teas", "/pots", "/guides"]), draw.randrange(6)
        visit = ["/"] if draw.random() < 0.5 else []
        for _ in range(draw.choice([1, 2, 3, 4, 5, 6, 8])):
            visit.append(f"{section}/{place}")
            place = (place + 1) % 6 if draw.random() < 0.8 else draw.randrange(6)
            if draw.random() < 0.05:
                section = draw.choice(["/teas", "/pots", "/guides"])
        yield visit + ["/cart"] * (draw.random() < 0.3)


@pytest.fixture(scope="session")
def visits():
    return Visits.from_lists(walks(2000, 0), titles={"/teas/1": "Sencha"})


@pytest.fixture(scope="session")
def later_visits():
    return list(walks(2000, 1))


@pytest.fixture(scope="session")
def blend(visits):
    return learn(visits)


@pytest.fixture(scope="session", params=LEARNERS)
def model(request, visits):
    return learn(visits, request.param)
