"""One file may hold logs that overlap, or lines in several formats."""

import json

import pytest

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.reading import read_clicks

COMMON = '{ip} - - [{time}] "{method} {uri} HTTP/1.1" {status} 512'
HEADERS = ' "{referrer}" "{agent}"'
FORMATS = {
    "a host in front": f"example.com:443 {COMMON}{HEADERS}",
    "a host before the request": COMMON.replace("] ", "] example.com ") + HEADERS,
    "a duration before the status": COMMON.replace('" ', '" 0.012 ') + HEADERS,
    "a duration before the referrer": f"{COMMON} 0.012{HEADERS}",
    "a duration at the end": f"{COMMON}{HEADERS} 0.012",
    "JSON": None,
}


def written(fields, format):
    if FORMATS[format]:
        return FORMATS[format].format(**fields)
    return json.dumps({key: value for key, value in fields.items() if key != "line"})


@pytest.mark.parametrize("cut", [12, 50, 88])
@pytest.mark.parametrize("is_later", [True, False])
@pytest.mark.parametrize("format", FORMATS)
def test_a_format_that_changes(format, is_later, cut, day, tmp_path, check_day):
    lines = [
        written(fields, format) if (at >= cut) == is_later else fields["line"]
        for at, fields in enumerate(day)
    ]
    (tmp_path / "access.log").write_text("\n".join(lines))
    check_day(reading := read_clicks(tmp_path))
    report = reading.report
    assert report.lines == len(day) == len(reading.visits.views) + report.dropped.total()
    assert not report.warnings


def test_a_broken_line_keeps_its_number_in_either_format(day, read):
    lines = [fields["line"] if at < 70 else written(fields, "JSON") for at, fields in enumerate(day)]
    lines[20], lines[80] = lines[20][:30], lines[80][:30]
    assert read(lines).report.examples[reasons.BROKEN] == ["line 21 of clicks", "line 81 of clicks"]


def test_plain_messages_among_wrapped_lines_are_counted(day, read):
    lines = [json.dumps({"log": fields["line"]}) for fields in day]
    reading = read([*lines[:50], "Starting up", *lines[50:]])
    assert (reading.report.lines, reading.report.dropped[reasons.OTHER_EVENT]) == (101, 1)


def test_another_programs_lines_about_the_same_requests_are_not_read(day, read, check_day):
    lines = [fields["line"] for fields in day]
    for at in range(99, 0, -4):
        lines.insert(at, written(day[at] | {"ip": "10.0.0.2"}, "JSON"))
    check_day(read(lines))


@pytest.mark.parametrize("with_history", [False, True])
@pytest.mark.parametrize("parts", [[(0, 70), (40, 100)], [(40, 100), (0, 70)], [(0, 100)] * 3])
def test_overlapping_logs_in_one_file(parts, with_history, day, read, check_day, tmp_path):
    lines = [fields["line"] for start, end in parts for fields in day[start:end]]
    check_day(read(lines, history=tmp_path / "history" if with_history else None))


def test_a_page_that_was_truly_asked_for_twice(line, read):
    log = [line(1, "/a"), line(2, "/b", 2), line(1, "/a"), line(1, "/b", 90)]
    assert read(log).visits[0] == read(log * 2).visits[0] == ["/a", "/a", "/b"]
