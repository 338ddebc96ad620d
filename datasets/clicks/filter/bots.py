"""Knows programs by their agent: those on the crawler-user-agents list, and those that say what they are."""

import json
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from bayleaf.datasets.clicks.columns import Memo

_KEY = 4  # characters
_LITERAL_START = re.compile(r"\^?((?:[\w /;:,!@='-]|\\\W)+)(?![*?{])[^|]*")
_SELF_DECLARED = re.compile(
    r"[a-z]*(?:(?<!cu)bot\b|crawl|spider|scrap(?:er|y)|headless|fetcher|prefetch|monitor|health.?check|feed|rss"
    r"|https?://|kube-probe|internal dummy)[a-z]*"
)
_LIBRARY = re.compile(
    r"(?:java|ruby|php|python|perl|node|undici|dart|go|axios|guzzle|faraday|postman|insomnia|wordpress|wrk"
    r"|apachebench|nagios|zabbix|prometheus|varnish|amazon cloudfront)(?:[a-z-]*)(?=/|$| )"
)


def _bot_name(agent: bytes) -> str:
    """The telling part of a program's agent. Empty for a browser."""
    text = agent[:500].decode("latin-1").replace("%20", " ")
    if " " not in text:  # IIS writes + for a space
        text = text.replace("+", " ")
    by_start, others = _listed()
    starts = by_start.keys() & {text[at : at + _KEY] for at in range(len(text))}
    for pattern in (*(pattern for start in sorted(starts) for pattern in by_start[start]), others):
        if found := re.search(pattern, text):
            return found[0].strip("/ ")[:40]
    found = _SELF_DECLARED.search(text.lower()) or _LIBRARY.match(text.lower())
    return found[0][:40] if found else ""


@cache
def _listed() -> tuple[dict[str, list[str]], str]:
    """The patterns by how they start, so that an agent meets a few of them and not all 1,500."""
    by_start: dict[str, list[str]] = {}
    others: list[str] = []
    # Importing the package would read its list in the locale's encoding, and fail in some.
    file = distribution("crawler-user-agents").locate_file("crawleruseragents/crawler-user-agents.json")
    for crawler in json.loads(Path(str(file)).read_bytes()):
        literal = _LITERAL_START.fullmatch(crawler["pattern"])
        start = re.sub(r"\\(.)", r"\1", literal[1])[:_KEY] if literal else ""
        (by_start.setdefault(start, []) if len(start) == _KEY else others).append(crawler["pattern"])
    return by_start, "|".join(others) or "(?!)"


bot_names = Memo(_bot_name, 1 << 16)
