"""Knows programs by their agent: those on the crawler-user-agents list, and those that say what they are."""

import json
import re
import struct
from functools import cache, lru_cache, partial
from importlib.metadata import distribution
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import Memo, fingerprint
from bayleaf.datasets.clicks.hits import TRUSTED
from bayleaf.engine.pages.people import VisitorRule, is_agent_among
from bayleaf.engine.pages.publishing.evidence import IS_BOT, SEARCH_ENGINE

_KEY = 4  # characters
_LITERAL_START = re.compile(r"\^?((?:[\w /;:,!@='-]|\\\W)+)(?![*?{])[^|]*")
_SELF_DECLARED = re.compile(
    r"(?:bot\b(?<!cubot)|crawl|spider|scrap(?:er|y)|headless|fetcher|prefetch|monitor|health.?check|feed|rss"
    r"|https?://|kube-probe|internal dummy)[a-z]*"
)
_LIBRARY = re.compile(
    r"(?:java|ruby|php|python|perl|node|undici|dart|go|axios|guzzle|faraday|postman|insomnia|wordpress|wrk"
    r"|apachebench|nagios|zabbix|prometheus|varnish|amazon cloudfront)(?:[a-z-]*)(?=/|$| )"
)


_SEARCH_ENGINE = re.compile(
    rb"googlebot(?!-(?:image|video))|bingbot|msnbot|yandexbot|baiduspider|duckduckbot|applebot|yahoo!.slurp"
    rb"|seznambot|yeti/|petalbot|sogou.web|qwant|mojeekbot|exabot|mail\.ru_bot|360spider|coccocbot-web|voilabot"
    rb"|y!j-|oai-searchbot|perplexitybot|archive\.org_bot",
    re.IGNORECASE,
)
_RECORD = struct.Struct("=QIi?")
AGENT_RECORD = np.dtype([("bot", np.uint64), ("agent", np.uint32), ("marks", np.int32), ("excluded", bool)])


class Agent(NamedTuple):
    text: str
    bot: str  # its name; empty for a browser
    number: int
    record: bytes


@lru_cache(4)
def agent_reader(rule: VisitorRule, keep_bots: bool, missing: tuple[bytes, ...]) -> Memo[Agent]:
    """`missing` are the texts that stand for no agent, where that marks a program."""
    return Memo(partial(_read, rule, keep_bots, missing), 1 << 16)


def _read(rule: VisitorRule, keep_bots: bool, missing: tuple[bytes, ...], agent: bytes) -> Agent:
    text = spelled(agent)
    trusted = bool(rule.keep_agents) and is_agent_among(rule.keep_agents, text)
    excluded = bool(rule.exclude_agents) and is_agent_among(rule.exclude_agents, text)
    name = "" if keep_bots or trusted else "(no user agent)" if agent in missing else bot_name(text)
    engine = _SEARCH_ENGINE.search(agent) if name else None
    bot = fingerprint(engine[0].lower().replace(b"msn", b"bing") if engine else name.encode()) if name else 0
    marks = IS_BOT * bool(name) | SEARCH_ENGINE * bool(engine) | TRUSTED * trusted
    number = fingerprint(text.encode()) >> 32
    return Agent(text, name, number, _RECORD.pack(bot, number, marks, excluded))


def spelled(agent: bytes) -> str:
    """As the browser sent it. IIS writes + for a space, and CloudFront %20."""
    text = agent[:500].decode("latin-1").replace("%20", " ")
    return text if " " in text else text.replace("+", " ")


def bot_name(text: str) -> str:
    """The telling part of a program's agent. Empty for a browser."""
    words = text.split(" ")
    for pattern in sorted({pattern for word in words for pattern in _candidates(word)}):
        if found := re.search(pattern, text):
            return found[0].strip("/ ")[:40]
    text = text.lower()
    if found := _SELF_DECLARED.search(text):
        return text[len(text[: found.start()].rstrip(ascii_lowercase)) : found.end()][:40]
    found = _LIBRARY.match(text)
    return found[0][:40] if found else ""


@lru_cache(1 << 14)
def _candidates(word: str) -> list[str]:
    """The patterns that may match from this word on. Agents are many, but made of few words."""
    by_start, others = _listed()
    starts = {f"{word} "[at : at + length] for at in range(len(word)) for length in range(1, _KEY + 1)}
    listed = [pattern for start in by_start.keys() & starts for pattern in by_start[start]]
    return listed + [each.pattern for each in others if " " in each.pattern or each.search(word)]


@cache
def _listed() -> tuple[dict[str, list[str]], list[re.Pattern[str]]]:
    """The patterns by how they start, so that an agent meets a few of them and not all 1,500."""
    by_start: dict[str, list[str]] = {}
    others = []
    # Importing the package would read its list in the locale's encoding, and fail in some.
    file = distribution("crawler-user-agents").locate_file("crawleruseragents/crawler-user-agents.json")
    for crawler in json.loads(Path(str(file)).read_bytes()):
        literal = _LITERAL_START.fullmatch(crawler["pattern"])
        start = re.sub(r"\\(.)", r"\1", literal[1]).lstrip()[:_KEY] if literal else ""
        if start:
            by_start.setdefault("".join(start.partition(" ")[:2]), []).append(crawler["pattern"])
        else:
            others.append(re.compile(crawler["pattern"]))
    return by_start, others
