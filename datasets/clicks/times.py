"""Reads times in any usual spelling.

A column has few shapes, such as 00/Mar/0000:00:00:00 +0000. Each shape is worked out once, and the
digits of all values of that shape are then read together.
"""

import re
import unicodedata
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Column, distinct
from bayleaf.engine.errors import UsageError
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.times import epoch_seconds

# The order in 01/02/2025; or that numbers are dates such as 20250318, or a spreadsheet's days since 1899.
Convention = Literal["dmy", "mdy", "ymd", "days"]

_LONGEST = 64
_DAYS_TO_1970 = 25569
_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_MONTHS = (  # how they start in English, German, French, Spanish, Italian, Portuguese and Dutch
    "jan|ene|gen", "fe[bv]", "ma[er]|mr[zt]", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "se[pt]", "o[ckut]t", "nov", "de[cz]|dic",
)  # fmt: skip
_ZONES = {
    "": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "KST": 9, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_CLOCK = re.compile(
    rb"""(?:^|[\sT:_]|\xe6\x97\xa5)(?P<hour>00?)(?::|\xe6\x99\x82|\.(?=00\.00(?!0)))(?P<minute>00)
    (?:(?:[:.]|\xe5\x88\x86)(?P<second>00)(?:[.,](?P<fraction>0{1,9})0*)?)?(?:\xe5\x88\x86|\xe7\xa7\x92)?
    (?:(?:\s|\xe2\x80\xaf|\xc2\xa0)?(?P<half>[AaPp])\.?\ ?[Mm]\.?)?
    \s?(?P<zone>[A-Z]{1,4})?(?:\s?(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?
    (?=$|\s0000$|,?\s0+[./-]|\s?[(\[]|\s[A-Z]+$)""",
    re.VERBOSE,
)
_COMPACT = re.compile(
    rb"(?P<year>0000)(?P<month>00)(?P<day>00)[T _-](?P<hour>00):?(?P<minute>00):?(?P<second>00)Z?"
)
_NUMBER = re.compile(rb"(?P<number>0{1,19})(?:[.,](?P<fraction>0{1,9})0*)?")


class Times(NamedTuple):
    utc: Floats  # seconds since 1970; NaN where unreadable
    offset: Floats  # of the writer's clock, in seconds


class _Shape(NamedTuple):
    digits: dict[str, tuple[int, int]]  # part: where it stands
    month: int = 0  # if it is a word
    half: bytes = b""  # a or p
    offset: int = 0  # of a named zone
    sign: int = 1
    ambiguous: bool = False  # day and month could be the other way round


def read_times(column: Column[bytes], convention: Convention = "dmy") -> Times:
    text = np.array(column.values or [b""], f"S{min(max(map(len, column.values), default=1), _LONGEST) or 1}")
    digits = text.view(np.uint8).reshape(len(text), -1)
    shapes = distinct(
        Cells.between(text.tobytes().translate(_ZEROED), np.arange(len(text) + 1) * text.itemsize)
    )
    utc, offset = np.full(len(text), np.nan), np.zeros(len(text))
    groups = np.split(np.argsort(shapes.codes, kind="stable"), np.cumsum(np.bincount(shapes.codes))[:-1])
    for spelled, rows in zip(shapes.values, groups, strict=True):
        if shape := _shape(spelled.rstrip(b"\0")):
            utc[rows], offset[rows] = _seconds(digits[rows], shape, convention)
    utc[(utc < 0) | (utc > 1e11)] = np.nan
    return Times(utc[column.codes], offset[column.codes])


def is_time(text: str) -> bool:
    """Whether the text looks like a date, a clock time, or a time since 1970."""
    shape = _shape(text.encode(errors="replace")[:_LONGEST].translate(_ZEROED))
    return bool(shape and ("number" not in shape.digits or re.match(r"[12]\d{9}(\d{3}){0,3}\b", text)))


def is_ambiguous(value: bytes) -> bool:
    shape = _shape(value[:_LONGEST].translate(_ZEROED))
    return bool(shape and shape.ambiguous)


class Bound(NamedTuple):
    """One end of a period."""

    seconds: float
    zoned: bool  # if not, it is read on the clock of each line

    def passed(self, times: Times) -> Flags:
        return (times.utc if self.zoned else times.utc + times.offset) >= self.seconds


def read_bound(given: str | datetime | None, option: str) -> Bound | None:
    """A date, a time, or a span before now. As the `until`, a date counts whole."""
    if given is None:
        return None
    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        if ago := re.fullmatch(r"(\d+) ?([hdw])", text):
            moment = datetime.now(UTC) - timedelta(hours=int(ago[1]) * {"h": 1, "d": 24, "w": 168}[ago[2]])
        else:
            moment = datetime.fromisoformat(text)
            if option == "until" and len(text) <= len("2025-03-18") and moment.time() == time():
                moment += timedelta(days=1)
    except (ValueError, OverflowError):
        raise UsageError(f"`{option}=` takes 2025-03-18, 2025-03-18T14:00, or 30d for 30 days ago.") from None
    return Bound(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), moment.tzinfo is not None)


@lru_cache(4096)
def _shape(text: bytes) -> _Shape | None:
    if found := _NUMBER.fullmatch(text) or _COMPACT.fullmatch(text):
        return _Shape(_spans(found))
    shape = _Shape({})
    if clock := _CLOCK.search(text):
        if (zone := (clock["zone"] or b"").decode()) not in _ZONES:
            return None
        half, sign = (clock["half"] or b"").lower(), -1 if clock["sign"] == b"-" else 1
        shape = _Shape(_spans(clock), 0, half, _ZONES[zone] * 3600, sign)
        text = text[: clock.start()] + b" " * len(clock[0]) + re.sub(rb"[^0./-]", b" ", text[clock.end() :])
    numbers = [number.span() for number in re.finditer(rb"0+", text)]
    widths = [end - start for start, end in numbers]
    if clock and not text.strip():
        return shape
    if widths == [8]:
        start = numbers[0][0]
        numbers, widths = [(start, start + 4), (start + 4, start + 6), (start + 6, start + 8)], [4, 2, 2]
    if len(numbers) == 2 and (month := _month(text)):
        parts, shape = ("year", "day") if widths[0] == 4 else ("day", "year"), shape._replace(month=month)
    elif len(numbers) == 3 and not re.search(rb"[:\\]|[a-zA-Z]0|0[a-zA-Z]", text):
        parts = ("year", "month", "day") if widths[0] == 4 else ("day", "month", "year")  # type: ignore[assignment]
        shape = shape._replace(ambiguous=widths[0] != 4 and b"." not in text)  # dots put the day first
    else:
        return None
    date = dict(zip(parts, numbers, strict=True))
    fits = all(end - start in ((2, 4) if part == "year" else (1, 2)) for part, (start, end) in date.items())
    return shape._replace(digits=shape.digits | date) if fits else None


def _spans(found: re.Match[bytes]) -> dict[str, tuple[int, int]]:
    return {part: found.span(part) for part, text in found.groupdict().items() if text and text.isdigit()}


def _month(text: bytes) -> int:
    plain = unicodedata.normalize("NFKD", text.decode(errors="ignore")).encode("ascii", "ignore").decode()
    words = reversed(re.findall("[a-z]{2,}", plain.lower()))  # a weekday may come first
    return next(
        (number for word in words for number, name in enumerate(_MONTHS, 1) if re.match(name, word)), 0
    )


def _seconds(text: Ints, shape: _Shape, convention: Convention) -> tuple[Floats, Floats | int]:
    """The time and the clock's offset, from a row of bytes for each value of one shape."""

    def part(name: str, default: int = 0) -> Floats:
        value = np.full(len(text), 0.0 if name in shape.digits else float(default))
        for place in range(*shape.digits.get(name, (0, 0))):
            value = value * 10 + (text[:, place] - ord("0"))
        return value

    fraction = part("fraction") / 10 ** len(range(*shape.digits.get("fraction", (0, 0))))
    if "number" in shape.digits:
        return _from_number(part("number") + fraction, shape.digits["number"][1], convention), 0
    year, month, day, hour = part("year", 1970), part("month", shape.month or 1), part("day", 1), part("hour")
    if shape.ambiguous and convention == "mdy":
        month, day = day, month
    if shape.half:
        hour = hour % 12 + 12 * (shape.half == b"p")
    year = np.where(year < 100, year + np.where(year < 70, 2000, 1900), year)
    offset = shape.offset + shape.sign * (part("zone_hour") * 3600 + part("zone_minute") * 60)
    return _moment(year, month, day, hour, part("minute"), part("second")) + fraction - offset, offset


def _from_number(number: Floats, digits: int, convention: Convention) -> Floats:
    if convention == "days":
        return np.round((number - _DAYS_TO_1970) * 86400, 2)
    if convention == "ymd" or digits == len("20250318080252"):
        number = number * (1e6 if convention == "ymd" else 1)
        return _moment(number // 1e10, *(number // 100**place % 100 for place in range(4, -1, -1)))
    return epoch_seconds(number)


def _moment(year: Floats, month: Floats, day: Floats, hour: Floats, minute: Floats, second: Floats) -> Floats:
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (
        each.astype("datetime64[D]").astype(np.int64) for each in (months, months + np.timedelta64(1, "M"))
    )
    real = (
        (year >= 1970)
        & (year < 2200)
        & (month >= 1)
        & (month <= 12)
        & (day >= 1)
        & (day <= following - first)
    )
    real &= (hour <= 24) & (minute < 60) & (second <= 60)
    return np.where(real, (first + day - 1) * 86400 + hour * 3600 + minute * 60 + second, np.nan)
