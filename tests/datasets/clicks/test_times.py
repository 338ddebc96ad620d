from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.options import read_bound
from bayleaf.engine.arrow import from_bytes
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.times import read_dates, read_times

ZONES = st.sampled_from([timezone(timedelta(minutes=minutes)) for minutes in (0, 60, -480, 345)])
MOMENTS = st.datetimes(datetime(2002, 1, 1), datetime(2060, 1, 1), timezones=ZONES)
ZONED = [
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y-%m-%dT%H:%M:%S.%f%z",
    "%a, %d %b %Y %H:%M:%S %z",
    "%a %b %d %H:%M:%S %z %Y",
]
PLAIN = [
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y/%m/%d %H:%M:%S",
    "%d.%m.%Y %H:%M:%S",
    "%d/%m/%y %I:%M:%S %p",
    "%Y%m%d%H%M%S",
    "%Y%m%dT%H%M%SZ",
    "%B %d, %Y at %I:%M:%S%p",
    "%d-%b-%y %H.%M.%S",
    "%Y年%m月%d日 %H:%M:%S",
    "%H:%M:%S %d.%m.%Y",
    "%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)",
]


def seconds(texts, convention="dmy"):
    return read_times(from_bytes([text.encode() for text in texts]), convention).utc


@given(MOMENTS)
def test_spellings_agree_with_the_standard_library(moment):
    moment = moment.replace(microsecond=0)
    epoch = int(moment.timestamp())
    texts = [moment.isoformat(), *map(moment.strftime, ZONED), *map(moment.astimezone(UTC).strftime, PLAIN)]
    texts += [f"{epoch}{zeros}" for zeros in ("", ".0", ",000", "000", "000000", "000000000")]
    assert dict(zip(texts, seconds(texts).round(3).tolist(), strict=True)) == dict.fromkeys(texts, epoch)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025-07-01 08:00:00.000 Europe/Berlin", "2025-07-01T06:00Z"),
        ("2025-03-18T08:00:00+01:00[Europe/Paris]", "2025-03-18T07:00Z"),
        ("2025-03-18 08:00:00 +0100 CET", "2025-03-18T07:00Z"),
        ("2025-03-18 08:00:00 UTC+9", "2025-03-17T23:00Z"),
        ("2025-03-18 08:00:00,5 CDT", "2025-03-18T13:00:00.5Z"),
        ("mar., 18 de março de 2025 8:00", "2025-03-18T08:00Z"),
        ("March 18th, 2025, 12:05\u202fa.m.", "2025-03-18T00:05Z"),
        ("2025年3月18日(火) 午後3時05分", "2025-03-18T15:05Z"),
        ("2025/03/18 午後 03:05:00", "2025-03-18T15:05Z"),
        ("202503180805", "2025-03-18T08:05Z"),
        ("2025031808", "2025-03-18T08:00Z"),
        ("20250318\n080500", "2025-03-18T08:05Z"),
        ("45734", "2025-03-18T00:00Z"),
        ("638778816000000000", "2025-03-18T08:00Z"),
        ("133867584000000000", "2025-03-18T08:00Z"),
    ],
)
def test_more_spellings(text, expected):
    assert seconds([text])[0] == pytest.approx(datetime.fromisoformat(expected).timestamp(), abs=1e-3)


def test_a_time_without_a_year_is_the_latest_such():
    assert 0 <= datetime.now(UTC).timestamp() + 86_400 * 2 - seconds(["Mar 18 08:00:00"])[0] < 368 * 86_400


def test_dates_of_content_and_ads():
    cells = [
        "Tue, 05 Jan 2027 23:30:00 -0800",
        "Jan 5, 2027",
        "2027/1/5",
        "20270105",
        "01/05/2027",
        "01/13/2027",
        "",
        "?",
    ]
    assert read_dates(cells) == ["2027-01-05"] * 5 + ["2027-01-13", "", ""]
    with pytest.raises(BayleafError, match="03/04/2027 may have the day or the month first"):
        read_dates(["03/04/2027"])


def test_months_in_other_languages():
    names = ["janv.", "Febrero", "März", "avr", "Mai", "juin", "juil.", "août", "set", "Okt", "nov", "déc"]
    assert seconds([f"1 {name} 2025" for name in names]).tolist() == [
        datetime(2025, month, 1, tzinfo=UTC).timestamp() for month in range(1, 13)
    ]


def test_what_is_no_time():
    texts = [
        "",
        "soon",
        "0",
        "1970-01-01 00:00:00",
        "/p/12/5/25",
        "2025-02-30",
        "2025-13-01",
        "2025-03-18 25:00",
        "1.74228E+09",
        "2025-03-18 08:00 XYZ",
    ]
    assert np.isnan(seconds([*texts, "9" * 500, "192.0.2.1"])).all()


def test_numbers_that_are_dates(read):
    assert len(read("user,page,date\n1,/a,20250318\n1,/b,20250319\n").visits) == 2
    assert (
        read("user,page,time\n1,/a,45734.5\n").report.period[0]
        == datetime(2025, 3, 18, 12, tzinfo=UTC).timestamp()
    )


def test_day_and_month_are_settled_by_the_whole_file_or_asked_for(read, monkeypatch):
    monkeypatch.setattr(sources, "HEAD_BYTES", 200)
    rows = ["user,page,time", *(f"{n},/a,03/0{n % 9 + 1}/2025 10:00" for n in range(30))]
    with pytest.raises(BayleafError, match=r"03/01/2025 may have the day or the month first.*date_order="):
        read(rows)
    march, january = (datetime(2025, *date, 10, tzinfo=UTC).timestamp() for date in ((3, 1), (1, 3)))
    assert read(rows, date_order="mdy").report.period[0] == march
    assert read([*rows, "1,/a,03/13/2025 10:00"]).report.period[0] == march
    assert read([*rows, "1,/a,13/03/2025 10:00"]).report.period[0] == january


def test_unreadable_times_are_named_as_the_cause(read):
    with pytest.raises(BayleafError, match="time that cannot be read, first line 2"):
        read("user,page,time\n1,/a,1.74228E+09\n")
    with pytest.raises(UsageError, match="`since=` takes"):
        read_bound("01/02/2025", "since")
