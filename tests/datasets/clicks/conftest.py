import json
import re
import time

import pytest

from bayleaf.datasets.clicks.history import storage
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:136.0) Gecko/20100101 Firefox/136.0"
NOON = 1_742_299_200  # 2025-03-18 12:00 UTC


@pytest.fixture(autouse=True)
def fixed_salt(monkeypatch):
    """So that the same visitors share a tag in a history in every run."""
    monkeypatch.setattr(storage, "token_bytes", lambda size: bytes(range(size)))


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or lines, saved as one file."""

    def read(content, **options):
        if not isinstance(content, str | bytes):
            content = "".join(f"{line}\n" for line in content)
        file = tmp_path / "clicks"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_clicks(file, ReadOptions(**options))

    return read


@pytest.fixture
def line():
    """A line of a combined log. `who` is an address or a number for one, and `at` is seconds after noon."""

    def line(who, target, at=0, status=200, agent=BROWSER, referrer="-", method="GET", user="-", more=""):
        address = who if isinstance(who, str) else f"198.18.{who // 256}.{who % 256}"
        stamp = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(NOON + at))
        request = f'"{method} {target} HTTP/1.1" {status} 512'
        return f'{address} - {user} [{stamp}] {request} "{referrer}" "{agent}"{more}'

    return line


@pytest.fixture(scope="session")
def day(samples):
    """The fields of each line of the sample day."""
    fields = re.compile(
        r'(?P<ip>\S+) - - \[(?P<time>.*?)\] "(?P<method>\S+) (?P<uri>\S+) .*?" (?P<status>\d+) \S+ '
        r'"(?P<referrer>.*?)" "(?P<agent>.*?)"'
    )
    lines = (samples / "clicks" / "apache-combined.log").read_text().splitlines()
    return [{"line": line, **fields.match(line).groupdict()} for line in lines]


@pytest.fixture(scope="session")
def check_day(samples):
    """Asserts that a reading is that of the sample day."""
    expected = json.loads((samples / "clicks" / "expected.json").read_text(encoding="utf-8"))
    in_order = read_clicks(samples / "clicks" / "visitor-per-line.txt").visits

    def check(reading):
        visits = reading.visits
        assert dict(zip(visits.pages, visits.visitors_per_page.tolist(), strict=True)) == expected["pages"]
        assert (len(visits), len(visits.views)) == (expected["visitors"], expected["page_views"])
        assert sorted(visits) == sorted(in_order)
        assert visits.ordered

    return check
