"""Patterns that a site's owner writes: `*` stands for any text, and is the only wildcard."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache

from bayleaf.engine.pages.addresses import decoded, qualified, spellings, split_host


def as_patterns(given: str | Iterable[str]) -> tuple[str, ...]:
    """One string is one pattern, and not a pattern for each of its letters."""
    return (given,) if isinstance(given, str) else tuple(map(str, given))


@lru_cache(256)
def any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Matches whole texts. ? and [ stand for themselves, since addresses hold them."""
    literal = (re.sub(r"[?\[]", r"[\g<0>]", pattern) for pattern in patterns)
    return re.compile("|".join(map(translate, literal)) or "(?!)")


@lru_cache(256)
def any_page(patterns: tuple[str, ...], host: str = "") -> re.Pattern[str]:
    """Matches page names, however a pattern spells them: /offers finds /offers/, and so does its full URL.

    `host` is the one whose pages are named by path alone. If it is empty, all are.
    """
    return any_of(tuple(name for pattern in patterns for name in (pattern, *_names(pattern, host))))


def _names(pattern: str, own_host: str) -> list[str]:
    host, rest = split_host(pattern)
    path, mark, query = rest.partition("?")
    parameters = [decoded(each, "&#+") for each in query.replace("+", " ").split("&")]
    name = decoded(path, "/?#;") + mark + "&".join(parameters if "*" in query else sorted(parameters))
    elsewhere = host if host != own_host and (own_host or pattern.startswith("//")) else ""
    return [qualified(elsewhere, each) for each in ([name] if path.endswith("*") else spellings(name))]
