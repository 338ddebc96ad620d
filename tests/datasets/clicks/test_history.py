"""A history gives what all the logs at once would, and keeps nothing that it should not."""

import gzip
import io
import json
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random
from zipfile import ZipFile

import numpy as np
import pyarrow.parquet as pq
import pytest

from bayleaf.datasets.clicks.columns import Column, id_numbers
from bayleaf.datasets.clicks.history import merging
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks, read_visits
from bayleaf.engine import BayleafError, learn
from bayleaf.engine.pages.rule import PageRule
from tests.datasets.clicks.sites import FORMATS, Site, faults

DAY = 86_400


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "history"


@pytest.fixture
def night(tmp_path, folder):
    """Adds these lines, as a file that is then gone."""

    def night(lines, **options):
        log = tmp_path / "access.log"
        log.write_text(text(lines))
        return read_clicks(log, ReadOptions(history=folder, **options)).visits

    return night


@pytest.fixture
def traffic(line):
    """The lines of so many people, who each read three of six pages."""

    def traffic(people, start=0, first=1):
        random = Random(first)
        views = [
            (start + 50 * person + 40 * step, first + person, page)
            for person in range(people)
            for step, page in enumerate(random.sample(range(6), 3))
        ]
        return [line(who, f"/teas/{'abcdef'[page]}", at) for at, who, page in sorted(views)]

    return traffic


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def header(folder):
    return json.loads(ZipFile(folder / "history.zip").read("history.json"))


def modelled(visits):
    return set(visits.most_viewed(min_visitors=3).pages) - visits.gone


@pytest.mark.parametrize("seed", range(7))
def test_night_by_night_is_as_all_at_once(seed, tmp_path, folder):
    site, random = Site(seed), Random(seed)
    whole = read_clicks(site.write(tmp_path / "whole")).visits
    lines = (tmp_path / "whole").read_text().splitlines()
    heading = [lines.pop(0)] if FORMATS[site.format][0] else []
    for start, end in pairwise(np.linspace(0, len(lines), 6).astype(int)):
        (tmp_path / "log").write_text(text(heading + lines[max(start - random.choice([0, 300]), 0) : end]))
        read_clicks(tmp_path / "log", ReadOptions(history=folder))
    reading = read_clicks([], ReadOptions(history=folder))

    assert faults(site, reading).keys() <= {"lines unaccounted for"}
    pages = sorted(modelled(whole))
    assert modelled(reading.visits) == set(pages)
    got, expected = (Counter(filter(None, map(tuple, each.over(pages)))) for each in (reading.visits, whole))
    assert ((got - expected) + (expected - got)).total() <= 0.01 * expected.total()
    stored = json.dumps(header(folder), ensure_ascii=False)
    assert not [secret for secret in site.secrets if secret in stored]


@pytest.mark.filterwarnings("ignore::bayleaf.engine.errors.BayleafWarning")
@pytest.mark.parametrize("seed", range(6))
def test_lines_count_once_however_they_come(seed, traffic, tmp_path, folder):
    """Stretches of a log, in any order, packed or not, some cut in the middle of a line."""
    random, lines = Random(seed), traffic(60)
    lines = [each for line in lines for each in [line] * random.choice([1, 1, 1, 2])]  # truly asked twice
    (tmp_path / "whole").write_text(text(lines))
    edges = [place for place in range(10, len(lines) - 10) if lines[place] != lines[place - 1]]
    cuts = [0, *sorted(random.sample(edges[::6], 4)), len(lines)]
    stretches = [*pairwise(cuts), *(sorted(random.sample(cuts, 2)) for _ in range(3))]
    stretches[5:] = random.sample(stretches[5:], 3)
    for number, (start, end) in enumerate(stretches if seed % 2 else reversed(stretches)):
        content = (text(lines[start:end]) + lines[end % len(lines)][: random.choice([0, 30])]).encode()
        (tmp_path / f"{number}").write_bytes(random.choice([bytes, gzip.compress])(content))
        visits = read_visits([tmp_path / f"{each}" for each in range(number + 1)][-2:], history=folder)
    assert sorted(visits) == sorted(read_visits(tmp_path / "whole"))


def test_a_history_is_left_alone_when_no_line_is_new(traffic, tmp_path, folder):
    (log := tmp_path / "access.log").write_text(text(traffic(60)))
    visits = read_visits(log, history=folder)
    written = (folder / "history.zip").stat().st_mtime_ns
    assert sorted(read_visits(log, history=folder)) == sorted(read_visits(history=folder)) == sorted(visits)
    assert (folder / "history.zip").stat().st_mtime_ns == written


def test_rotation_reads_only_what_is_new(traffic, tmp_path, folder):
    def read():
        reading = read_clicks(logs, ReadOptions(history=folder))
        return reading.report.lines, len(reading.visits.views)

    logs, lines = tmp_path / "logs", traffic(1000)
    logs.mkdir()
    (logs / "access.log").write_text(text(lines[:2000]) + lines[2000][:60])
    assert read() == (2001, 2000)
    assert read() == (0, 2000)
    (logs / "access.log").write_text(text(lines))
    (logs / "access.log").rename(logs / "access.log.1")
    (logs / "access.log").touch()
    count, views = read()
    assert count < 1500 and views == 3000
    (logs / "access.log.2.gz").write_bytes(gzip.compress((logs / "access.log.1").read_bytes()))
    (logs / "access.log.1").unlink()
    assert read()[1] == 3000
    (logs / "access.log.2.gz").rename(logs / "access.log.3.gz")
    assert read() == (0, 3000)


def test_another_server_may_come_late(traffic, night):
    night(traffic(30))
    assert len(night(traffic(30, first=100))) == 60


def test_a_visit_across_two_nights_is_one(line, traffic, night):
    night([*traffic(20), line(99, "/teas/a", 5000)])
    visits = night([line(99, "/teas/b", 5100), line(98, "/teas/c", 5101), line(99, "/teas/d", 9000)])
    assert list(visits)[-3:] == [["/teas/a", "/teas/b"], ["/teas/c"], ["/teas/d"]]


@pytest.mark.parametrize("page", ["/new", "/item?id=9181726", "/new?ref=k7m2p9x"])
def test_a_page_becomes_public_by_one_person_a_night(page, line, traffic, night):
    rule = PageRule(drop_parameters=("ref",))
    for day in range(3):
        lines = [line(500 + day, page, day * DAY), line(600, "/mine", day * DAY)]
        visits = night([*lines, *traffic(9, day * DAY)], rule=rule)
        assert (rule.normalise(page) in modelled(visits)) == (day == 2)
    assert "/mine" not in modelled(visits)  # one person on three nights is not three people


def test_a_crawler_is_known_on_later_nights(line, traffic, night):
    night([line(900, "/robots.txt"), *traffic(30)])
    assert len(night([line(900, "/teas/a", 9 * DAY), line(901, "/teas/a", 9 * DAY)])) == 31


def test_a_page_that_is_gone_leaves(line, traffic, night):
    assert "/teas/a" in modelled(night(traffic(30)))
    assert "/teas/a" not in modelled(night([line(77, "/teas/a", DAY, 404), line(77, "/teas/b", DAY + 9)]))


def test_nothing_private_is_stored_or_published(line, traffic, night, folder):
    secrets = ["x7Kq92mfLpZ4", "kim@example.org", "itchy", "9f86d081884c7d65", "5550100123"]
    shapes = ["/share/{}", "/news?to={}", "/find?words={}+rash", "/doc?k={}", "/teas/a?call={}"]
    asked = [shape.format(secret) for shape, secret in zip(shapes, secrets, strict=True)]
    night([*traffic(30), *(line(70, target, 2000 + 60 * step) for step, target in enumerate(asked))])
    assert not [secret for secret in secrets if secret in json.dumps(header(folder))]
    pages = learn(read_visits(history=folder), "mwst", min_visitors=1).pages
    assert {page for page in pages if not page.startswith("/teas/")} <= {"/news", "/find", "/doc"}
    assert (folder.stat().st_mode | (folder / "history.zip").stat().st_mode) & 0o077 == 0


def test_trying_every_address_finds_nobody(line, night, folder):
    """Of a visitor's address, the folder holds 16 bits, which depend on its salt."""
    night([line(who, "/", who) for who in range(1, 2000)])
    hits = pq.read_table(io.BytesIO(ZipFile(folder / "history.zip").read("hits.parquet"))).to_pydict()
    assert [visitor & (1 << 48) - 1 for visitor in hits["visitor"]] == list(range(1, 2000))
    assert [(visitor >> 48) + 1 for visitor in hits["visitor"]] == hits["network"]
    assert len(set(hits["network"])) < 1999
    assert not any(len(set(hits[name])) > 1 for name in hits.keys() - {"visitor", "network", "time"})
    unsalted = id_numbers(Column([b"198.18.0.1", b"198.18.0.2"], np.arange(2))) >> np.uint64(48)
    assert [visitor >> 48 for visitor in hits["visitor"][:2]] != unsalted.tolist()


def test_settings_and_periods_apply_to_earlier_days_and_lose_nothing(traffic, night, folder):
    night(traffic(30))
    both = list(night(traffic(20, 2 * DAY, 100), since="2025-03-20"))
    assert len(both) == 20
    rule = PageRule(exclude=("/teas/a",), rewrite=(("/teas/b", "/teas/c"),))
    assert read_visits(history=folder, rule=rule).pages == ["/teas/c", "/teas/d", "/teas/e", "/teas/f"]
    visits = read_visits(history=folder)
    assert (len(visits), len(visits.pages)) == (50, 6)


def test_the_oldest_go_at_the_limits(line, traffic, night, monkeypatch):
    monkeypatch.setattr(merging, "MAX_DAYS", 3)
    night([*traffic(30), line(9, "/teas/a", 20_000 * DAY)])  # a wrong clock pushes nothing out
    assert len(night(traffic(20, 900 * DAY, 100))) == 51
    assert len(night(traffic(10, 902 * DAY, 200))) == 31
    monkeypatch.setattr(merging, "MAX_HITS", 34)
    assert len(night(traffic(1, 903 * DAY, 300)).views) == 34


def test_runs_at_once_lose_nothing(traffic, tmp_path, folder):
    for number in range(4):
        (tmp_path / f"{number}.log").write_text(text(traffic(20, first=100 * number + 1)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda log: read_visits(log, history=folder), tmp_path.glob("*.log")))
    assert len(read_visits(history=folder)) == 80


def test_a_kill_while_it_is_written_loses_nothing(traffic, night, tmp_path, folder):
    night(traffic(30))
    (log := tmp_path / "later.log").write_text(text(traffic(10, DAY, 100)))
    script = f"""if True:
        import os
        from bayleaf.datasets import read_visits
        os.fsync = lambda _: os.kill(os.getpid(), 9)
        read_visits({str(log)!r}, history={str(folder)!r})"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    assert len(read_visits(history=folder)) == 30
    assert len(read_visits(log, history=folder)) == 40
    assert [path.name for path in folder.iterdir()] == ["history.zip"]


def test_damage_is_told_and_left_as_it_is(traffic, night, folder):
    expected, random = list(night(traffic(30))), Random(0)
    whole = (folder / "history.zip").read_bytes()
    for _ in range(60):
        place = random.choice([random.randrange(len(whole)), len(whole) - random.randint(1, 150)])
        damaged = whole[:place] + random.choice([b"", random.randbytes(1) + whole[place + 1 :]])
        (folder / "history.zip").write_bytes(damaged)
        try:
            assert list(read_visits(history=folder)) == expected
        except BayleafError as error:
            assert "history.zip" in str(error) and (folder / "history.zip").read_bytes() == damaged


def test_format_1_keeps_its_meaning(line, night, folder):
    """Stored hits outlive a release. New numbers here need a new format version and a migration."""
    statuses = [200, 404, 301, 302, 401, 403]
    lines = [
        line(1, "/a", at, status, referrer="https://www.google.com/") for at, status in enumerate(statuses)
    ]
    lines += [line(2, "/a", 7, agent="Googlebot/2.1"), line(3, "/robots.txt", 8), line(4, "/a.css", 9)]
    night(
        [*lines, line(5, "/login", 10, 302, method="POST"), line(6, "/a?token=x7Kq92mfLpZ4", 11, user="kim")]
    )
    hits = pq.read_table(io.BytesIO(ZipFile(folder / "history.zip").read("hits.parquet"))).to_pydict()
    assert (hits["page"][0], hits["agent"][0], hits["network"][0]) == (6214203091143501064, 3387929244, 27079)
    assert hits["marks"] == [
        0x10801001,
        0x10002001,
        0x10004001,
        0x10008001,
        0x10010001,
        0x10020001,
        0xC1000,
        0x2000000,
        0x11000000,
        0x8000000,
        0xC01028,
    ]


def test_what_it_refuses(night, folder, tmp_path):
    with pytest.raises(BayleafError, match="no history in"):
        read_visits(history=folder)
    with pytest.raises(BayleafError, match="needs dates"):
        night(["/a /b", "/a /c"])
    with pytest.raises(BayleafError, match="is a file"):
        read_visits(history=tmp_path / "access.log")
    with ZipFile(folder / "history.zip", "w") as archive:
        archive.writestr("history.json", '{"format": 2}')
    with pytest.raises(BayleafError, match="newer bayleaf"):
        read_visits(history=folder)
