import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from bayleaf.engine import BayleafError, Visits

ROWS = st.lists(st.lists(st.sampled_from("abcde"), max_size=6), max_size=12)


def test_lists_keep_their_order_and_name_pages_as_queries_do():
    assert list(Visits.from_lists([[7, "/a?utm_source=x", "/a"], []])) == [["7", "/a", "/a"], []]


def test_a_matrix_has_no_click_order():
    visits = Visits.from_matrix(sparse.coo_matrix([[0, 2, 1], [0, 0, 0]]), ["a", "b", "c"])
    assert (list(visits), visits.ordered) == ([["b", "c"], []], False)


@pytest.mark.parametrize(
    "spell", [str, pd.Timestamp, lambda text: pd.Timestamp(text).timestamp(), "{}Z".format]
)
def test_a_frame_is_cut_into_visits_at_a_pause(spell):
    times = ["2025-01-01 10:05:00", "2025-01-01 10:00:00", "2025-01-01 11:00:00", "2025-01-01 10:00:00"]
    frame = pd.DataFrame({"visitor": list("uuuv"), "page": list("baca"), "time": map(spell, times)})
    visits = Visits.from_frame(frame)
    assert list(visits) == [["a", "b"], ["c"], ["a"]]
    assert visits.visitors_per_page.tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Visits.from_lists(["/a /b"]),
        lambda: Visits.from_matrix(np.eye(2), ["a"]),
        lambda: Visits.from_frame(pd.DataFrame({"user": [1], "page": ["a"]})),
        lambda: Visits.from_frame(pd.DataFrame({"visitor": [1], "page": ["a"], "time": ["noon"]})),
    ],
)
def test_unfit_input_is_an_error(make):
    with pytest.raises(BayleafError):
        make()


@given(ROWS, st.randoms())
def test_shuffling_forgets_the_order_that_visits_came_in(rows, draw):
    one, other = (list(Visits.from_lists(each).shuffled()) for each in (rows, draw.sample(rows, len(rows))))
    assert one == other
    assert sorted(one) == sorted(rows)


@given(ROWS)
def test_dropping_pages_keeps_every_visit(rows):
    assert list(Visits.from_lists(rows).over(["c", "z", "a"])) == [
        [p for p in row if p in "ac"] for row in rows
    ]
