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
_FLAGS = {"": True, "1": True, "true": True, "0": False, "false": False}


class Parameters(NamedTuple):
    pages: list[str]
    n: int
    next: bool = False
    text: str | None = None


def from_query(query: bytes, n: int, option: str) -> Parameters:
    """A query string with `page`, `n`, and the route's one other `option`: `next` or `text`."""
    if len(query) > MAX_QUERY_BYTES:
        raise HTTPException(414, f"A query has at most {MAX_QUERY_BYTES:,} bytes.")
    try:
        fields = parse_qsl(query.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HTTPException(400, _NOT_UTF_8) from None
    pages = [value for key, value in fields if key == "page"]
    others = {
        key: value for key, value in fields if key not in ("page", "", "_")
    }  # scripts get past caches by _
    if not others:
        return _checked(Parameters(pages, n))
    if unknown := others.keys() - {"n", option}:
        raise HTTPException(400, f"There is no parameter {min(unknown)[:40]!r}. Use page, n or {option}.")
    count, flag = others.get("n", str(n)), others.get("next", "0").lower()
    if flag not in _FLAGS:
        raise HTTPException(400, "next must be true or false.")
    n = int(count) if count.isdecimal() and len(count) < 9 else 0
    return _checked(Parameters(pages, n, _FLAGS[flag], others.get("text")))


def from_json(body: bytes, n: int) -> Parameters:
    try:
        given: Any = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise HTTPException(400, f"The body is not JSON: {error}.") from None
    if isinstance(given, dict) and given.keys() <= {"text", "pages", "n"}:
        pages, n, text = given.get("pages", []), given.get("n", n), given.get("text")
        typed = type(n) is int and isinstance(text, str | None) and isinstance(pages, list)
        if typed and all(isinstance(page, str) for page in pages):
            return _checked(Parameters(pages, n, text=text))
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
