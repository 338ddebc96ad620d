"""One odd line or value costs no other."""

import json

import pytest

from bayleaf.datasets.clicks import reasons
from bayleaf.datasets.clicks.formats import base
from bayleaf.engine.errors import BayleafError

PAGES = ["/a", "/b", "/c"]
VIEWS = [(who, page, 1_742_299_200 + 9 * who + at) for who in range(60) for at, page in enumerate(PAGES)]


def test_stray_quotes_far_apart_swallow_no_rows(read):
    titles = {20: '"Best', 170: '5"'}
    rows = [f"u{who},{page},{time},{titles.get(at, 'Tea')}" for at, (who, page, time) in enumerate(VIEWS)]
    assert list(read(["visitor,page,time,title", *rows]).visits) == [PAGES] * 60


def test_quotes_in_agents_swallow_no_lines_of_a_w3c_log(read):
    agents = {20: '"Mozilla/5.0+(X11)', 21: 'Mozilla/5.0+(X11)"'}
    rows = [f"{time} 198.18.0.{who} {page} {agents.get(who, '-')} 200" for who, page, time in VIEWS]
    reading = read(["#Fields: time c-ip cs-uri-stem cs(User-Agent) sc-status", *rows], keep_bots=True)
    assert list(reading.visits) == [PAGES] * 60


@pytest.mark.parametrize("number", ["1234567890.17422{:05}", "100000000000000000000{:02}"])
def test_long_numbers_as_ids_are_not_rounded(number, read):
    rows = [f'{{"visitor":{number.format(who)},"page":"{page}","time":{time}}}' for who, page, time in VIEWS]
    assert list(read(rows).visits) == [PAGES] * 60


def test_messages_among_json_lines_are_not_broken(read):
    rows = [json.dumps({"visitor": f"u{who}", "page": page, "time": time}) for who, page, time in VIEWS]
    dropped = read([*rows, *["start worker process 29"] * 9, rows[0][:30]]).report.dropped
    assert (dropped[reasons.BROKEN], dropped[reasons.OTHER_EVENT]) == (1, 9)


def test_the_request_before_the_cookie_belongs_to_the_visit(read, line):
    def cookie(who, page):
        return ' "-"' if page == PAGES[0] else f' "PHPSESSID=k{who}"'

    lines = [line(who, page, time % 9999, more=cookie(who, page)) for who, page, time in VIEWS]
    assert list(read(lines).visits) == [PAGES] * 60


def test_a_login_does_not_part_a_visit_in_posthog(read):
    def event(who, page, time):
        properties = {"$current_url": f"https://example.com{page}", "$device_id": f"d{who}"}
        name = f"d{who}" if page == PAGES[0] else f"member{who}"
        return json.dumps(
            {"event": "$pageview", "distinct_id": name, "timestamp": time, "properties": properties}
        )

    assert list(read([event(*view) for view in VIEWS]).visits) == [PAGES] * 60


@pytest.mark.parametrize(
    "time",
    [
        "Mar 18, 2025 @ 12:00:00.000",
        "2025-03-18 21:00 (JST)",
        "2025-03-18 08:00 US/Eastern",
        "2025-03-18_12-00-00",
    ],
)
def test_rarer_spellings_of_times(time, read):
    reading = read(["visitor,page,time", *(f'u1,{page},"{time}"' for page in PAGES)])
    assert reading.report.period[0] == 1_742_299_200


@pytest.mark.parametrize("order", [1, -1])
def test_a_login_does_not_part_a_session(order, read):
    rows = [f"{f'u{who}' * (page == PAGES[who % 3])},s{who},{page},{time}" for who, page, time in VIEWS]
    assert list(read(["user_id,session_id,page,time", *rows[::order]]).visits) == [PAGES] * 60


@pytest.mark.parametrize(
    "cookie", ["session=eyJ{time}", "sbjs_session=pgs%3D{step}", "visitor=returning", "sessionid=xxxxx"]
)
def test_cookies_that_are_no_ids(cookie, read, line):
    lines = [
        line(who, page, time % 9999, more=f' "{cookie.format(time=time, step=PAGES.index(page))}"')
        for who, page, time in VIEWS
    ]
    assert list(read(lines).visits) == [PAGES] * 60


def test_lines_of_an_earlier_format_are_not_lost_in_silence(read, line):
    rows = [json.dumps({"ip": f"198.18.0.{who}", "uri": page, "ts": time}) for who, page, time in VIEWS]
    report = read([*(line(who, "/a") for who in range(30)), *rows]).report
    assert report.dropped[reasons.BROKEN] == 30
    assert "30 of the 210 lines" in report.warnings[0]


@pytest.mark.parametrize("agent", ["Mozilla/5.0+(X11),", '"Mozilla/5.0 (X11)"'])
def test_commas_and_quoted_text_in_a_w3c_log(agent, read):
    rows = [f"{time} 198.18.0.{who} {agent} {page} 200" for who, page, time in VIEWS]
    header = ["#Fields: time c-ip cs(User-Agent) cs-uri-stem sc-status", "#Version: 2.0"]
    reading = read([*header, *rows[:90], *header, *rows[90:]], keep_bots=True)
    assert (list(reading.visits), +reading.report.dropped) == ([PAGES] * 60, {reasons.BLANK: 4})


def test_segment_s_times_without_a_timestamp(read):
    times = ("originalTimestamp", "receivedAt")
    rows = [
        {"anonymousId": f"a{who}", "url": page, **dict.fromkeys(times, time)} for who, page, time in VIEWS
    ]
    assert list(read(map(json.dumps, rows)).visits) == [PAGES] * 60


@pytest.mark.parametrize("template", ['{{"visitor":"u{}","page":"{}","time":{}}}', "u{},{},{}"])
def test_odd_lines_are_found_in_any_piece(template, read, monkeypatch):
    monkeypatch.setattr(base, "PIECE_BYTES", 2000)
    monkeypatch.setattr(base, "SMALLEST_PIECE_BYTES", 40)
    rows = ["visitor,page,time" * template.startswith("u"), *(template.format(*view) for view in VIEWS)]
    for at in (30, 31, 150):
        rows.insert(at, '{"a":1,2,3,4')
    reading = read(rows)
    assert list(reading.visits) == [PAGES] * 60
    assert reading.report.examples[reasons.BROKEN] == [f"line {at} of clicks" for at in (31, 32, 151)]


def test_a_day_s_number_is_no_date(read):
    rows = [f"u1,{page},18,2025-03-18 12:00:0{at}" for at, page in enumerate(PAGES)]
    assert read(["visitor,page,day,created", *rows]).report.period[0] == 1_742_299_200


def test_a_history_takes_no_date_that_could_be_either(read, tmp_path):
    rows = ["visitor,page,time", *(f"u1,{page},03/04/2025 12:00" for page in PAGES)]
    assert list(read(rows).visits) == [PAGES]
    with pytest.raises(BayleafError, match="date_order"):
        read(rows, history=tmp_path / "history")
