"""Settles the names of pages where that takes all the visits: hosts, private parameters, and spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import spellings, split_host
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.text import counted, some_of

_IDENTIFYING = re.compile(r".*id|p|page(name)?|title|slug|sku|item|product|article|post|name", re.IGNORECASE)
_PERSONAL = re.compile(r"u|uid|(user|visitor|customer|member)(_?id)?", re.IGNORECASE)
_OPAQUE = re.compile(r"(?=.*\d)[\w=+/.:%]{12,}|[\da-f-]{30,}|\d+(\.\d+){3}", re.ASCII)
_WORD = re.compile(r"[^\W\d][\w.\[\]-]{0,30}")
_LEAST_PLAIN_VALUES = 50  # to judge a parameter whose values do not look like tokens
_LEAST_HOST_SHARE = 0.02  # below it, a host is a probe for an open proxy in a log that names no hosts


class Viewed(Protocol):
    """What naming needs to know of visits."""

    @property
    def pages(self) -> Sequence[str]: ...
    @property
    def gone(self) -> frozenset[str]: ...
    @property
    def views_per_page(self) -> Ints: ...
    @property
    def visitors_per_page(self) -> Ints: ...


class Naming(NamedTuple):
    names: list[str]  # one for each of the pages; several may become one
    rule: PageRule  # with the site's own host, and the parameters that proved private
    warnings: list[str]


def settle_names(visits: Viewed, rule: PageRule, known: Sequence[str] = ()) -> Naming:
    """Takes pages named //host/path wherever the host is known. `known` names, if any, are followed."""
    views = visits.views_per_page.tolist()
    hosts = Counter[str]()
    for page, count in zip(visits.pages, views, strict=True):
        hosts[split_host(page)[0] if page.startswith("//") else ""] += count
    named = sorted(filter(None, hosts), key=lambda host: (-hosts[host], host))
    if not rule.host and named and hosts[named[0]] >= _LEAST_HOST_SHARE * hosts.total():
        rule = replace(rule, host=named[0])
    own = f"//{rule.host}/"
    if rule.host:
        names = [page[len(own) - 1 :] if page.startswith(own) else page for page in visits.pages]
    else:
        names = [split_host(page)[1] for page in visits.pages] if named else list(visits.pages)

    if not known and (private := _private_parameters(visits, rule)):
        rule = replace(rule, drop_parameters=(*rule.drop_parameters, *sorted(private)))
        names = [_without(private, name) if "?" in name else name for name in names]
    names = _one_spelling(names, visits, views, set(known))

    warnings = []
    if others := [host for host in named if host != rule.host and rule.host]:
        warnings.append(
            f"Found {counted(len(others), 'host')} beside {rule.host}: {some_of(others, 5)}. "
            "Their pages are named //host/path; `site=` reads one host alone."
        )
    return Naming(names, rule, warnings)


def _private_parameters(visits: Viewed, rule: PageRule) -> set[str]:
    """Those whose values hardly any two visitors share: tokens and trackers under names nobody listed."""

    @cache
    def is_doubtful(key: str) -> bool:
        names_pages = _IDENTIFYING.fullmatch(key) and not _PERSONAL.fullmatch(key)
        return bool(_WORD.fullmatch(key)) and not names_pages and not rule.keeps(key)

    visitors: defaultdict[str, dict[str, int]] = defaultdict(dict)  # by key and value, on its most seen page
    for number, page in enumerate(visits.pages):
        for parameter in page.partition("?")[2].split("&") if "?" in page and page[0] == "/" else ():
            key, _, value = parameter.partition("=")
            if is_doubtful(key):
                visitors[key][value] = max(visits.visitors_per_page.item(number), visitors[key].get(value, 0))
    private = set()
    for key, by_value in visitors.items():
        counts = np.fromiter(by_value.values(), np.int64)
        if _PERSONAL.fullmatch(key) or sum(map(bool, map(_OPAQUE.fullmatch, by_value))) * 2 > len(counts):
            # A link in a mail is opened by its reader, and often by a scanner too.
            if counts[counts >= 3].sum() < 0.2 * counts.sum():
                private.add(key)
        elif len(counts) >= _LEAST_PLAIN_VALUES and counts[counts >= 2].sum() < 0.05 * counts.sum():
            private.add(key)
    return private


def _without(keys: set[str], name: str) -> str:
    path, _, query = name.partition("?")
    kept = "&".join(parameter for parameter in query.split("&") if parameter.partition("=")[0] not in keys)
    return f"{path}?{kept}" if kept else path


def _one_spelling(names: list[str], visits: Viewed, views: Sequence[int], known: set[str]) -> list[str]:
    """/teas, /teas/ and /teas/index.html take the name that is known, or else served and most viewed."""
    present = known.union(names)
    paths = {name.partition("?")[0] for name in present}
    longer = (path for path in paths if path.endswith("/") or "/index." in path)
    doubled = {path for path in longer if len(paths.intersection(spellings(path))) > 1}
    longer = (name for name in present if doubled and name.partition("?")[0] in doubled)
    groups = [group for name in longer if len(group := [*filter(present.__contains__, spellings(name))]) > 1]
    live = dict.fromkeys((name for group in groups for name in group), 0)
    for name, page, count in zip(names, visits.pages, views, strict=True) if groups else ():
        if name in live and page not in visits.gone:
            live[name] += count
    best = {
        name: max(group, key=lambda each: (each in known, live[each])) for group in groups for name in group
    }
    return [best.get(name, name) for name in names] if best else names
