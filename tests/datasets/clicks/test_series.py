"""Many small files are read as one, with the same result."""

import gzip
import pickle
import uuid
from dataclasses import replace

import pytest

from bayleaf.datasets.clicks import series
from bayleaf.datasets.clicks.reading import read_clicks
from bayleaf.datasets.clicks.sources import find_sources
from bayleaf.engine.progress import Progress


def found(folder):
    return list(series.in_series(find_sources([folder]), Progress()))


def split(text, folder, headed=0, overlap=0, name="{:02}.gz"):
    lines = text.splitlines(keepends=True)
    each = max((len(lines) - headed) // 40, 1)
    for number, start in enumerate(range(headed, len(lines), each)):
        part = b"".join(lines[:headed] + lines[start : start + each + overlap])
        (folder / name.format(number)).write_bytes(gzip.compress(part.rstrip()))


@pytest.mark.parametrize("overlap", [0, 1])
@pytest.mark.parametrize(
    ("name", "headed"),
    [("apache-combined.log", 0), ("caddy.log", 0), ("cloudfront.log", 2), ("events.csv", 1)],
)
def test_a_log_in_small_files(name, headed, overlap, samples, tmp_path, check_day):
    split((samples / "clicks" / name).read_bytes(), tmp_path, headed, overlap)
    assert len(found(tmp_path)) <= 6
    reading = read_clicks(tmp_path)
    check_day(reading)
    assert {*reading.report.formats, *reading.report.skipped} == set(map(str, tmp_path.iterdir()))


def test_tables_with_titles_or_other_headers_are_not_mixed(tmp_path):
    for who in range(45):
        rows = [(f"u{who}", page, f"2025-03-18 08:{who:02}:0{at}") for at, page in enumerate(["/a", "/b"])]
        table = [row[:: 1 if who % 2 else -1] for row in [("visitor", "page", "time"), *rows]]
        title = "Page views\n" * (who % 3 == 0)
        (tmp_path / f"{who}.csv").write_text(title + "".join(",".join(row) + "\n" for row in table))
    reading = read_clicks(tmp_path)
    assert (list(reading.visits), reading.report.warnings) == ([["/a", "/b"]] * 45, [])


def test_the_small_logs_of_many_sites_stay_apart(line, tmp_path):
    for who, site in enumerate("abcdefghijkl"):
        (tmp_path / f"{site}-20250318.log").write_text(line(who, "/"))
    assert len(found(tmp_path)) == 12


def test_a_series_knows_its_lines_also_on_a_worker(line, tmp_path):
    text = "".join(f"{line(who, '/')}\n" for who in range(120)).encode()
    split(text, tmp_path, name="shop_20250318T0800Z_10.0.0.1_xk{0:x}q{0:o}.log.gz")
    [whole] = found(tmp_path)
    assert whole.locate(5) == (whole.files()[1], 2)
    copy = pickle.loads(pickle.dumps(replace(whole, held=b"")))
    assert sorted(b"".join(copy.blocks(0, copy.size)).splitlines()) == sorted(text.splitlines())


def test_files_that_are_named_by_uuid_are_joined(line, tmp_path):
    for who in range(12):
        (tmp_path / f"stream-{uuid.uuid5(uuid.NAMESPACE_URL, str(who))}").write_text(line(who, "/"))
    assert len(found(tmp_path)) == 1
