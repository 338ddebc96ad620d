"""Reads times in any usual spelling, for clicks, content and ads alike.

A column holds many clock readings but few days. So each value is parted: Arrow reads all the clocks
together, and dateutil reads each distinct remainder, such as `18/Mar/2025: +0100`, once.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser, tz

from bayleaf.engine.arrow import as_text, from_bytes, from_numbers, to_numbers
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.kernels import Floats, Ints

DateOrder = Literal["dmy", "mdy"]  # in 01/02/2025

_LONGEST = 80
_MARK = "\0"  # where the clock stood
_WEB_YEARS = (7e8, 4.2e9)  # 1992 to 2103. A number is in the first unit that puts it there
# Units per second, and seconds from the origin to 1970. Last come .NET, Windows and spreadsheets.
_UNITS = (
    (1, 0),
    (1e3, 0),
    (1e6, 0),
    (1e9, 0),
    (1e7, 62135596800),
    (1e7, 11644473600),
    (1 / 86400, 2209161600),
)
_MONTH = re.compile(  # how they start in English, German, French, Spanish, Italian, Portuguese and Dutch
    "(?i)(?P<Jan>jan|ene|gen)|(?P<Feb>fe[bv])|(?P<Mar>ma[er]|mr[zt])|(?P<Apr>a[pvb]r)|(?P<May>ma[yig]|mei)"
    "|(?P<Jun>jun|juin|giu)|(?P<Jul>jul|juil|lug)|(?P<Aug>aug|aou|ago)|(?P<Sep>se[pt])|(?P<Oct>o[ckut]t)"
    "|(?P<Nov>nov)|(?P<Dec>de[cz]|dic)"
)
_ZONES = {
    "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "SAST": 2, "EEST": 3,
    "MSK": 3, "IST": 5.5, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5, "AEST": 10,
    "ACDT": 10.5, "AEDT": 11, "NZST": 12, "NZDT": 13, "ADT": -3, "AST": -4, "EDT": -4, "EST": -5,
    "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
}  # fmt: skip
_CLOCK = re.compile(r"(?<![\d+])([01]?\d|2[0-4]):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?(?!\d)")
_NUMBER = re.compile(r"\d{1,19}([.,]\d*)?(e\+\d\d)?|\d\.\d{9,}E\+\d\d")  # not a spreadsheet's 1.74228E+09
_COMPACT = re.compile(
    r"((?:199|20\d)\d)(0\d|1[012])([0-3]\d)(?:[T\s_-]?([012]\d)(?:([0-5]\d)([0-5]\d)?)?)?(?![\d:])"
)
_DOTTED_CLOCK = re.compile(r"(?<=\d[\s_])(\d\d?)[.h-](\d\d)(?:[.-](\d\d))?(?![\d:])")
_NUMERIC_DATE = re.compile(r"(?<![\d/.-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_HALF = re.compile(r"(?<=\0)\s*([ap])\.? ?m\b\.?|午(前|後)", re.IGNORECASE)
_PLACE = re.compile(r"(US|[A-Z][a-z]{3,})(/[A-Z][A-Za-z_]+)+")
_WORD = re.compile(r"[A-Za-z]{2,}\.?")
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
_JAPANESE = str.maketrans("年月日時分秒", "-- :: ")


class Times(NamedTuple):
    utc: Floats  # seconds since 1970; NaN where unreadable
    offset: Floats  # of the writer's clock, in seconds


def read_times(texts: pa.Array, order: DateOrder = "dmy", elapsed: bool = False) -> Times:
    """With `elapsed`, bare numbers and clocks come back as they are: they order views but date none."""
    runs = pc.run_end_encode(texts)  # a log has many lines in each second
    repeats = np.diff(to_numbers(runs.run_ends, np.int32), prepend=0)
    numbers, days, codes = _parted(runs.values)
    midnight, offset, noon = np.array([_day(day, order) for day in days]).T.take(codes, 1)
    if (has_half := noon >= 0).any():
        numbers = np.where(has_half, numbers % 43_200 + noon, numbers)
    if elapsed:
        midnight = np.take([np.nan if re.search(r"\d", day) else 0 for day in days], codes)
    utc, bare = midnight + numbers, np.take([not day for day in days], codes)
    for unit, origin in _UNITS:
        if (unread := bare & np.isnan(utc)).any():
            seconds = np.round(numbers / unit - origin, 6 if unit >= 1 else 2)
            utc = np.where(unread & (seconds >= _WEB_YEARS[0]) & (seconds < _WEB_YEARS[1]), seconds, utc)
    return Times(utc.repeat(repeats), offset.repeat(repeats))


def are_dates(times: Any) -> bool:
    """Not if they count from some start, such as the visit's, though a few such numbers pass for dates."""
    texts = as_text(times[:10_000])
    dated = ~np.isnan(read_times(texts).utc)
    counts = read_times(texts, elapsed=True).utc[~dated]
    is_count = (counts > 0).sum() * 10 > dated.sum() if dated.any() else (counts >= 0).any()
    return pa.types.is_timestamp(times.type) or not is_count


def numeric_dates(texts: pa.Array) -> set[str]:
    """Those such as 01/02/2025, which need an order."""
    return {found[0] for day in _parted(texts)[1] if (found := _NUMERIC_DATE.search(day))}


def date_order(dates: Collection[str]) -> DateOrder | None:
    """What the days above 12 show, if they nearly all agree. Without any, dots put the day first."""
    parts = [(int(found[1]), int(found[3])) for found in map(_NUMERIC_DATE.match, dates) if found]
    days, months = (sum(part[place] > 12 for part in parts) for place in (0, 1))
    if days > 3 * months or (dates and not months and all("." in date for date in dates)):
        return "dmy"
    return "mdy" if months > 3 * days else None


def settled_order(dates: Collection[str], harmless: int, name: str = "A column of times") -> DateOrder:
    """The order, or else an error. So many dates may be read either way, as the visits of one day may."""
    doubtful = [date for date in dates if _day(date, "dmy") != _day(date, "mdy")]
    if not (order := date_order(dates)) and doubtful and len(dates) > harmless:
        raise BayleafError(
            f"{name}: the date {min(doubtful)} may have the day or the month first. "
            "Say which with `date_order='dmy'` or `date_order='mdy'`."
        )
    return order or "dmy"


def seconds_of(times: Any, order: DateOrder | None = None) -> Floats:
    """From a whole Arrow column of any type, all of which must be readable."""
    texts = as_text(times)
    if pa.types.is_timestamp(times.type):
        return np.asarray(to_numbers(texts.cast(pa.int64()), np.int64) / 1e6)
    seconds = read_times(texts, order or settled_order(numeric_dates(texts), 1), not are_dates(texts)).utc
    if len(unread := np.flatnonzero(np.isnan(seconds))):
        raise BayleafError(f"The time column holds {str(times[int(unread[0])])[:40]!r}, which is no time.")
    return seconds


def read_dates(cells: Sequence[str], order: DateOrder | None = None) -> list[str]:
    """A column of text as ISO dates on the writer's clock, and empty where it cannot be read."""
    texts = from_bytes([cell.encode(errors="replace") for cell in cells])
    utc, offset = read_times(texts, order or settled_order(numeric_dates(texts), 0))
    return ["" if np.isnan(day) else str(np.datetime64(int(day), "D")) for day in (utc + offset) // 86_400]


def _parted(texts: pa.Array) -> tuple[Floats, list[str], Ints]:
    """Each value's clock in seconds, the distinct remainders, and which is whose. A number leaves none."""
    lengths = np.minimum(to_numbers(pc.binary_length(texts), np.int32), _LONGEST)
    numbers, days, codes = np.full(len(texts), np.nan), ["?"], np.zeros(len(texts), np.intp)
    for length in np.flatnonzero(np.bincount(lengths)[1:_LONGEST]) + 1:
        rows = np.flatnonzero(lengths == length)
        alike = texts if len(rows) == len(texts) else texts.take(from_numbers(rows))
        try:
            numbers[rows], rests = _parted_alike(alike)
        except ValueError:
            encoded = alike.dictionary_encode()
            clocks, others = zip(*map(_parted_one, encoded.dictionary.to_pylist()), strict=True)
            numbers[rows] = np.take(clocks, to_numbers(encoded.indices, np.int32))
            rests = from_bytes(others).take(encoded.indices)
        encoded = rests.dictionary_encode()
        codes[rows] = len(days) + to_numbers(encoded.indices, np.int32)
        days += [day.decode(errors="replace") for day in encoded.dictionary.to_pylist()]
    return numbers, days, codes


def _parted_alike(texts: pa.Array) -> tuple[Floats, pa.Array]:
    """Raises ValueError unless all are laid out like the first."""
    first = texts[0].as_py().decode("latin-1")
    compact = (_COMPACT.fullmatch(text.as_py().decode("latin-1")) for text in texts[:50])
    if _NUMBER.fullmatch(first) and not all(compact):
        return to_numbers(texts.view(pa.string()).cast(pa.float64()), float), pc.binary_slice(texts, 0, 0)
    if not (clock := _CLOCK.search(first)):
        raise ValueError
    clocks = pc.binary_replace_slice(pc.binary_slice(texts, *clock.span()), 0, 0, "1970-01-01T")
    seconds = to_numbers(clocks.view(pa.string()).cast(pa.timestamp("ns")), np.int64) / 1e9
    return seconds, pc.binary_replace_slice(texts, *clock.span(), _MARK)


def _parted_one(value: bytes) -> tuple[float, bytes]:
    text = unicodedata.normalize("NFKC", value.decode(errors="replace")).strip().translate(_JAPANESE)
    if compact := _COMPACT.match(text):
        text = "{}-{}-{} {}:{}:{}".format(*compact.groups("00")) + text[compact.end() :]
    elif _NUMBER.fullmatch(text):
        return float(text.replace(",", ".")), b""
    elif ":" not in text:
        text = _DOTTED_CLOCK.sub(lambda clock: ":".join(clock.groups("00")), text)
    if not (clock := _CLOCK.search(text)):
        return 0 if re.search(r"\d", text) else np.nan, text.encode() or b"?"
    hour, minute, second = clock.groups("0")
    rest = text[: clock.start()] + _MARK + text[clock.end() :].removeprefix(":")
    return int(hour) * 3600 + int(minute) * 60 + float(second.replace(",", ".")), rest.encode()


@lru_cache(4096)
def _day(text: str, order: DateOrder) -> tuple[float, float, float]:
    """Its midnight, the zone's offset, and when the half of the day begins: -1 on a 24-hour clock."""
    noon, timed = -1, _MARK in text
    if half := _HALF.search(text):
        noon, text = 43_200 * (half[half.lastindex or 0] in "pP後"), text.replace(half[0], " ")
    place = _PLACE.search(text)
    text = _plain(_PLACE.sub("", text), order)
    with suppress(ValueError, ArithmeticError):  # what differs under two defaults is not in the text
        one, other = (parser.parse(text, default=day, tzinfos=_zone) for day in _DEFAULTS)
        if one.year != other.year and timed and one.day == other.day:  # as syslog writes it
            now = datetime.now(UTC)
            one = other = one.replace(now.year - ((one.month, one.day) > (now.month, now.day + 1)))
        if (one.year, one.month) == (other.year, other.month) and 1970 < one.year < 2200:
            shift = one.replace(hour=12, tzinfo=one.tzinfo or (place and tz.gettz(place[0]))).utcoffset()
            offset = shift.total_seconds() if shift else 0
            return one.replace(tzinfo=UTC).timestamp() - offset, offset, noon
    return np.nan, 0, noon


def _plain(text: str, order: DateOrder) -> str:
    """As dateutil reads it right: in English, with the year first, and without remarks in brackets."""
    text = unicodedata.normalize("NFKD", text.translate(_JAPANESE)).encode("ascii", "ignore").decode()
    text = re.sub(r"(?<=\0) *\(([A-Z]{3,4})\)", r" \1", text)  # but this is the only zone
    text = re.sub(r"[(\[][^\d\0]*[)\]]|[\[\]'\"@]|(GMT|UTC)(?=[+-])|(?<=[+-]\d{4}) [A-Z]+$", " ", text)
    if found := _NUMERIC_DATE.search(text):
        day, month = (found[1], found[3]) if order == "dmy" else (found[3], found[1])
        year = int(found[4]) + (0 if len(found[4]) == 4 else 2000 if found[4] < "70" else 1900)
        text = text.replace(found[0], f"{year}-{month}-{day}" if int(month) <= 12 else "?")
    names = {word: found.lastgroup for word in _WORD.findall(text) if (found := _MONTH.match(word))}
    if names or _MARK in text:  # of the words, only the month and a zone stay; a weekday may come first
        last = dict([*names.items()][-1:])
        text = _WORD.sub(lambda word: last.get(word[0]) or word[0] * word[0].isupper(), text)
    return re.sub(r"[T:_-]?\0", " 00:00 ", text)


def _zone(name: str | None, offset: int | None) -> int | None:
    if offset is None and name and name not in _ZONES:
        raise ValueError
    return int(_ZONES[name] * 3600) if offset is None and name else offset
