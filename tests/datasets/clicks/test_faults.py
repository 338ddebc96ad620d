"""Files as real servers and analytics tools write them, each with its right values."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks

FOLDER = Path(__file__).parents[2] / "samples" / "click-faults"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_the_right_values(name):
    expected = CASES[name]["expect"]
    reading = read_clicks(FOLDER / name, ReadOptions(log_format=CASES[name].get("log_format")))
    visits, report = reading.visits, reading.report
    found = {
        "page_views": len(visits.views),
        "visits": len(visits),
        "pages": len(visits.pages),
        "most_visitors": visits.visitors_per_page.max(),
        "day": report.period and datetime.fromtimestamp(report.period[0], UTC).date().isoformat(),
        "has_page": next((page for page in visits.pages if page == expected.get("has_page")), None),
    }
    assert {key: found[key] for key in expected} == expected
    assert report.lines == len(visits.views) + report.dropped.total()
    assert not report.period or report.period[0] > 1e9
