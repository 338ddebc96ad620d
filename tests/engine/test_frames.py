import sys

import pytest

from bayleaf.datasets import demo_ads, demo_visits
from bayleaf.engine import BayleafError, Box, build_taxonomy, learn, review
from bayleaf.engine.site.report import BoxReport, ClickRate

SENCHA = "/teas/green/sencha"


@pytest.fixture(scope="module")
def model():
    return learn(demo_visits(visitors=600), "mwst")


def test_lists_of_pages_become_frames(model):
    pytest.importorskip("pandas")
    top = model.recommend([SENCHA])
    assert top.to_frame()["page"].tolist() == [each.page for each in top]
    assert model.answer([SENCHA]).to_frame().equals(top.to_frame())
    assert Box(model).recommend(["/nowhere"]).to_frame().columns.equals(top.to_frame().columns)
    assert SENCHA in review(model).to_frame()["page"].tolist()


def test_results_and_reports_become_frames():
    pytest.importorskip("pandas")
    match = build_taxonomy(demo_ads()[:100]).match("Loose leaf green tea")
    assert match.to_frame()["id"].tolist() == [each.ad.id for each in match.ads]
    report = BoxReport(ClickRate(8, 2), ClickRate(), {"day": {"2025-03-17": ClickRate(8, 2)}}, [])
    assert report.to_frame().iloc[0, :5].tolist() == ["day", "2025-03-17", 8, 2, 0.25]


def test_without_pandas_the_message_names_it(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(BayleafError, match="pip install pandas"):
        model.recommend([SENCHA]).to_frame()


def test_a_model_prints_its_size_and_its_most_viewed_pages(model):
    heading, first, *_ = str(model).splitlines()
    assert heading.startswith("Model: mwst, ")
    assert first.split()[0] == model.pages[model.visits_per_page.argmax()]
