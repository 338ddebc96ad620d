"""Folders, copies, refusals, limits and damage."""

import bz2
import gzip
import os
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
from xopen import xopen

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.formats import scanning
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks, read_visits
from bayleaf.engine.errors import BayleafError, Cancelled
from bayleaf.engine.progress import Progress


@pytest.fixture
def folder(samples, tmp_path):
    return shutil.copytree(samples / "clicks" / "rotated", tmp_path / "logs")


def test_strays_and_copies_are_skipped_and_named(folder, samples, check_day):
    shutil.copy(samples / "clicks" / "refuse" / "nginx-error.log", folder / "error.log")
    shutil.copy(samples / "ads" / "en.xlsx", folder)
    log = (folder / "access.log.1").read_bytes()
    strays = {
        "access.log.1.gz": gzip.compress(log),
        "yesterday.log": log[:1000],
        "empty.log": b"",
        "favourites.csv": b"user,page\n1,/teas\n",
        "nginx.pid": b"1234\n",
        "notes.txt": b"The logs of the shop, kept for a year.\n",
        "settings.json": b'{\n "a": [1,\n',
        "core": random.Random(0).randbytes(3000),
    }
    for name, content in strays.items():
        (folder / name).write_bytes(content)
    reading = read_clicks([folder, folder / "access.log"])
    check_day(reading)
    assert len(reading.report.formats) == 3
    assert len(reading.report.skipped) == len(strays) + 2
    assert any("error.log: it is an error log" in warning for warning in reading.report.warnings)


def test_the_order_of_the_files_does_not_show(line, tmp_path):
    older, newer = tmp_path / "z.log", tmp_path / "a.log"
    older.write_text(f"{line(2, '/first', 0)}\n{line(1, '/second', 9)}\n")
    newer.write_text(f"{line(1, '/third', 9)}\n")
    for files in ([older, newer], [newer, older]):
        assert list(read_visits(files)) == [["/first"], ["/second", "/third"]]


def test_the_logs_of_two_sites_do_not_merge(line, tmp_path):
    for site, count in (("shop", 3), ("blog", 2)):
        lines = [
            line(who, page, referrer=f"https://{site}.example.com/about") + "\n"
            for who in range(count)
            for page in ("/about", "/site.css")
        ]
        (tmp_path / f"{site}.access.log").write_text("".join(lines))
    assert read_visits(tmp_path).pages == ["//blog.example.com/about", "/about"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("empty.log", "it is empty. Bring an access log"),
        ("nginx-error.log", "error log, not an access log. Bring the access log"),
        ("ga4-pages-and-screens.csv", "aggregate report.*Bring.*BigQuery"),
        ("bots-and-assets-only.log", "no page views by people.*assets 25, bots 21.*Bring"),
        ("missing.log", "No such file"),
    ],
)
def test_refusals_name_the_file_and_the_cause(name, message, samples):
    with pytest.raises(BayleafError, match=message) as refusal:
        read_clicks(samples / "clicks" / "refuse" / name)
    assert name in str(refusal.value)


@pytest.mark.parametrize(
    "content",
    [
        "192.0.2.1|1742277600|/teas|x y\n" * 5 + "192.0.2.2 odd\n" * 5,
        "Mar 18 07:00:00 web sshd[1]: Accepted key from 192.0.2.1\n" * 9,
        "192.0.2.1,kim,/teas,2025-03-18\n" * 9,
        "This is a letter, and not a log.\nIt has no visits in it.\n",
        "<html><body>Teas</body></html>",
    ],
)
def test_other_text_is_not_taken_for_visits_and_not_quoted(content, read):
    with pytest.raises(BayleafError, match="Cannot read clicks") as refusal:
        read(content)
    assert "192.0.2" not in str(refusal.value)


def test_archives_of_many_files_and_mixed_kinds_are_refused(folder, samples, tmp_path):
    with tarfile.open(tmp_path / "logs.tgz", "w:gz") as archive:
        archive.add(folder)
    with pytest.raises(BayleafError, match="tar archive"):
        read_clicks(tmp_path / "logs.tgz")
    with pytest.raises(BayleafError, match="cannot be read together"):
        read_clicks([folder, samples / "clicks" / "visitor-per-line.txt"])


def test_an_endless_line_is_refused(line, read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE_BYTES", 1 << 20)
    monkeypatch.setattr(sources, "BLOCK_BYTES", 1 << 20)
    with pytest.raises(BayleafError, match="line past the limit of 1 MB"):
        read(gzip.compress(f"{line(1, '/a')}\n".encode() * 999 + b"a" * (4 << 20)))


def test_progress_counts_bytes_and_cancelling_stops(samples):
    log, steps = samples / "clicks" / "apache-combined.log.gz", []
    read_clicks(log, progress=Progress(lambda *step: steps.append(step)))
    assert ("Reading", log.stat().st_size, log.stat().st_size) in steps
    progress = Progress(lambda stage, *_: stage == "Reading" and progress.cancel())
    with pytest.raises(Cancelled):
        read_clicks(log, progress=progress)


@pytest.mark.parametrize(
    "table",
    [
        "page,title\n/teas/,Our teas\nhttps://www.example.com/?p=123&utm_source=x,A post\n",
        "Title 1;Address\nOur teas;https://example.com/teas\nA post;/?p=123\n",
        "/teas,Our teas\n/?p=123,A post\n",
    ],
)
def test_titles_from_a_table(table, folder, tmp_path):
    (tmp_path / "titles.csv").write_text(table)
    assert read_visits(folder, titles=tmp_path / "titles.csv").titles == {
        "/teas": "Our teas",
        "/?p=123": "A post",
    }


def test_titles_from_saved_pages(folder, tmp_path):
    (tmp_path / "site" / "teas").mkdir(parents=True)
    (tmp_path / "site" / "index.html").write_text("<title>Home</title>")
    (tmp_path / "site" / "teas" / "index.html").write_text("<title>Our teas</title>")
    assert read_visits(folder, titles=tmp_path / "site").titles == {"/": "Home", "/teas": "Our teas"}


def test_test_visits_are_named_like_the_training_visits(line, tmp_path):
    (tmp_path / "train").write_text("https://example.com/a/ https://example.com/b\n")
    (tmp_path / "test").write_text("https://other.example/b https://other.example/c https://example.com/a\n")
    test = read_clicks(tmp_path / "test", ReadOptions(), like=read_visits(tmp_path / "train")).visits
    assert test[0] == ["//other.example/b", "//other.example/c", "/a/"]


def test_damaged_files_give_visits_or_a_message(samples, read, monkeypatch):
    """The loops run in the interpreter here, which checks every index."""
    monkeypatch.setattr(scanning, "INTERPRETED_BYTES", 1 << 60)
    chance = random.Random(0)
    for sample in sorted(filter(lambda path: path.is_file(), (samples / "clicks").iterdir())):
        for _ in range(12):
            data = bytearray(sample.read_bytes()[: chance.randrange(1, 6000)])
            for _ in range(chance.randrange(40)):
                at = chance.randrange(len(data))
                data[at : at + chance.randrange(3)] = bytes([chance.choice(b'"\\\n\r\0{}[],: %#\xff0')])
            try:
                reading = read(bytes(data))
            except BayleafError:
                continue
            if reading.visits.visitors is not None:
                assert reading.report.lines == len(reading.visits.views) + reading.report.dropped.total()


@pytest.mark.parametrize(
    "name", ["apache-combined.log", "caddy.log", "events.csv", "events.xlsx", "events.parquet"]
)
def test_a_zip_archive_of_one_file(name, samples, tmp_path, check_day):
    with zipfile.ZipFile(tmp_path / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(samples / "clicks" / name, f"logs/{name}")
    check_day(read_clicks(tmp_path / "logs.zip"))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_a_cut_archive_is_an_error(ending, line, tmp_path):
    with xopen(path := tmp_path / f"access.{ending}", "w", threads=0) as file:
        file.writelines(f"{line(who, f'/{who * 7919}')}\n" for who in range(9000))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BayleafError, match="cut short"):
        read_clicks(path)


def test_a_decompression_bomb_is_refused_early(read, monkeypatch):
    monkeypatch.setattr(sources, "ANY_PACKING_BYTES", 1 << 20)
    with pytest.raises(BayleafError, match="unpacks to over 500 times its size"):
        read(bz2.compress(b"/a /b\n" * 500_000))


@pytest.mark.parametrize("header", ["user,page", ""])
@pytest.mark.parametrize(
    ("encoding", "pages"),
    [
        ("cp1252", ["/café", "/thé-glacé"]),
        ("cp932", ["/お茶の表示", "/緑茶について"]),
        ("utf-8", ["/café", "/緑茶"]),
    ],
)
def test_an_encoding_that_shows_only_after_the_first_lines(header, encoding, pages, read, monkeypatch):
    monkeypatch.setattr(sources, "HEAD_BYTES", 500)
    monkeypatch.setattr(sources, "BLOCK_BYTES", 700)
    rows = [*enumerate(["/a"] * 400), *((400, page) for page in pages)]
    lines = [header, *(f"u{who},{page}" if header else page for who, page in rows)]
    reading = read("\n".join(lines).encode(encoding))
    assert set(reading.visits.pages) == {"/a", *pages}
    assert (encoding in str(reading.report.formats)) == (encoding != "utf-8")


@pytest.mark.parametrize("name", ["apache-combined.log", "visitor-per-line.txt"])
@pytest.mark.parametrize("count", [30, -1])
def test_no_break_spaces(name, count, samples, read, check_day):
    check_day(read((samples / "clicks" / name).read_bytes().replace(b" ", b"\xc2\xa0", count)))


def test_an_export_that_is_sorted_by_event(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "HEAD_BYTES", 500)
    clicks = "event,user,page\n" + "".join(f"click,u{who},/clicked\n" for who in range(90))
    (tmp_path / "monday.csv").write_text(f"{clicks}page_view,u1,/viewed\n")
    (tmp_path / "tuesday.csv").write_text(clicks.replace("click,u", "click,v"))
    assert list(read_visits(tmp_path)) == [["/viewed"]]
    assert len(read_visits(tmp_path / "tuesday.csv")) == 90  # there, clicks are all that there is


def test_ids_that_a_spreadsheet_rounded(read):
    with pytest.raises(BayleafError, match="rounded the numbers in its column 1"):
        read(["visitor;page", "1,23457E+18;/a", "1,23457E+18;/b", "8,1E+17;/a"])


def test_a_locale_that_is_not_utf_8(samples):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", "from bayleaf.tui.cli import main; main()", "inspect", "caddy.log"]
    done = subprocess.run(
        command, cwd=samples / "clicks", env=os.environ | locale, capture_output=True, check=True
    )
    assert b"45 views of 10 pages" in done.stdout
