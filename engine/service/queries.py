"""What callers may ask, and the limits on it."""

from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import orjson
from starlette.exceptions import HTTPException

MAX_QUERY_BYTES = 16_384
MAX_BODY_BYTES = 262_144
MAX_PAGES = 500
MAX_RESULTS = 100
_NOT_UTF_8 = "The request is not in UTF-8."
_NOT_OPTIONS = ("page", "", "_")  # jQuery and others add _=TIME to get past caches
_FLAGS = {"": True, "1": True, "true": True, "0": False, "false": False}


class Parameters(NamedTuple):
    pages: list[str]
    n: int
    next: bool = False
    text: str | None = None
    address: str = ""  # of the page that `text` comes from


def from_query(query: bytes, n: int, *options: str) -> Parameters:
    """A query string with `page`, `n`, and the route's other `options`."""
    if len(query) > MAX_QUERY_BYTES:
        raise HTTPException(414, f"A query has at most {MAX_QUERY_BYTES:,} bytes.")
    try:
        plain = query.decode().replace("%2F", "/")  # mostly the only escape, and parse_qsl is slow with any
        fields = parse_qsl(plain, keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HTTPException(400, _NOT_UTF_8) from None
    pages = [value for key, value in fields if key == "page"]
    others = {key: value for key, value in fields if key not in _NOT_OPTIONS}
    if not others:
        return _checked(Parameters(pages, n))
    if unknown := others.keys() - {"n", *options}:
        known = ", ".join(["page", "n", *options])
        raise HTTPException(400, f"There is no parameter {min(unknown)[:40]!r}. This route takes {known}.")
    count, flag = others.get("n", str(n)), others.get("next", "0").lower()
    if flag not in _FLAGS:
        raise HTTPException(400, "next must be true or false.")
    n = int(count) if count.isdecimal() and len(count) < 9 else 0
    return _checked(Parameters(pages, n, _FLAGS[flag], others.get("text"), others.get("address", "")))


def from_json(body: bytes, in_query: Parameters) -> Parameters:
    try:
        given: Any = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not JSON: {error}.") from None
    if isinstance(given, dict) and given.keys() <= {"text", "address", "pages", "n"}:
        asked = in_query._replace(pages=[], text=None)._replace(**given)
        typed = type(asked.n) is int and isinstance(asked.text, str | None) and isinstance(asked.pages, list)
        if typed and all(isinstance(each, str) for each in (*asked.pages, asked.address)):
            return _checked(asked)
    raise HTTPException(400, 'Send {"text": "..."} or {"pages": ["..."]}, with a number "n" if you like.')


def decoded(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        raise HTTPException(400, _NOT_UTF_8) from None


def _checked(asked: Parameters) -> Parameters:
    if not 1 <= asked.n <= MAX_RESULTS:
        raise HTTPException(400, f"n must be a whole number from 1 to {MAX_RESULTS}.")
    if len(asked.pages) > MAX_PAGES:
        raise HTTPException(400, f"A request names at most {MAX_PAGES} pages.")
    return asked
