"""Settles the names of pages where that takes all the visits: hosts, private parameters, and spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayleaf.engine.pages import PageRule, spellings, split_host
from bayleaf.engine.text import counted
from bayleaf.engine.visits import Visits

_IDENTIFYING = re.compile(
    r"(?!(u|user_?)id$)(.*id|p|page(name)?|title|slug|sku|item|product|article|post|name)", re.I
)
_OPAQUE = re.compile(r"(?=.*\d)[\w=+/.:]{12,}|[\da-f-]{30,}|[\d.]{7,15}(?<=\d)(?<!^\d{7})", re.ASCII)
_WORD = re.compile(r"[^\W\d][\w.\[\]-]{0,30}")
_LEAST_VALUES = 50
_LEAST_HOST_SHARE = 0.02  # below it, a host is a probe for an open proxy in a log that names no hosts


def settle_names(visits: Visits, rule: PageRule, like: Visits | None = None) -> tuple[Visits, list[str]]:
    """Takes pages named //host/path wherever the host is known. Returns warnings too."""
    views = np.bincount(visits.views, minlength=len(visits.pages)).tolist()
    places = list(map(split_host, visits.pages))
    hosts = Counter[str]()
    for (host, _), count in zip(places, views, strict=True):
        hosts[host] += count
    named = sorted(filter(None, hosts), key=lambda host: (-hosts[host], host))
    if not rule.host and named and hosts[named[0]] >= _LEAST_HOST_SHARE * hosts.total():
        rule = replace(rule, host=named[0])
    others = [host for host in named if host != rule.host] if rule.host else []
    names = [
        page if host and others and host != rule.host else path
        for page, (host, path) in zip(visits.pages, places, strict=True)
    ]
    del places

    if not like and (private := _private_parameters(visits, names, rule)):
        rule = replace(rule, drop_parameters=(*rule.drop_parameters, *sorted(private)))
        names = [_without(private, name) if "?" in name else name for name in names]
    names = _one_spelling(names, views, [page not in visits.gone for page in visits.pages], like)

    live = (
        {name for page, name in zip(visits.pages, names, strict=True) if page not in visits.gone}
        if visits.gone
        else set()
    )
    by_views = sorted(zip(views, names, visits.pages, strict=True)) if visits.titles else []
    settled = replace(
        visits,
        pages=names,
        rule=rule,
        gone=frozenset(names) - live if visits.gone else frozenset(),
        titles={name: visits.titles[page] for _, name, page in by_views if page in visits.titles},
    )
    warning = (
        f"Found {counted(len(others), 'host')} beside {rule.host}: {', '.join(others[:5])}"
        f"{', ...' * (len(others) > 5)}. Their pages are named //host/path; --site reads one host alone."
    )
    return settled.over(sorted(set(names))), [warning] if others else []


def _private_parameters(visits: Visits, names: Sequence[str], rule: PageRule) -> set[str]:
    """Those whose values next to no two visitors share: tokens and trackers under names that nobody listed."""
    pages_by_value: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for page, name in enumerate(names):
        if "?" in name and name.startswith("/"):
            for parameter in name.partition("?")[2].split("&"):
                key, _, value = parameter.partition("=")
                pages_by_value[key][value].append(page)
    private = set()
    for key, values in pages_by_value.items():
        if _IDENTIFYING.fullmatch(key) or rule.keeps(key) or not _WORD.fullmatch(key):
            continue
        opaque = sum(map(bool, map(_OPAQUE.fullmatch, values))) * 2 > len(values)
        if opaque or len(values) >= _LEAST_VALUES:
            visitors = visits.visitors_per_page
            shared = np.array([max(visitors[page] for page in pages) for pages in values.values()])
            if shared[shared >= (3 if opaque else 2)].sum() < shared.sum() * (0.2 if opaque else 0.05):
                private.add(key)
    return private


def _without(keys: set[str], name: str) -> str:
    path, _, query = name.partition("?")
    kept = "&".join(parameter for parameter in query.split("&") if parameter.partition("=")[0] not in keys)
    return f"{path}?{kept}" if kept else path


def _one_spelling(names: list[str], views: list[int], live: list[bool], like: Visits | None) -> list[str]:
    """/teas, /teas/ and /teas/index.html take the name that is still served, and most viewed."""
    known = set(like.pages) if like else set()
    merits: dict[str, tuple[bool, bool, int]] = dict.fromkeys(known, (True, True, 0))
    for name, count, served in zip(names, views, live, strict=True):
        _, was_served, before = merits.get(name, (False, False, 0))
        merits[name] = name in known, served or was_served, count + before
    best = {}
    for name in merits:
        if "/index." in name or name.partition("?")[0].endswith("/"):
            twins = [twin for twin in spellings(name) if twin in merits]
            best.update(dict.fromkeys(twins, max(twins, key=merits.__getitem__, default=name)))
    return [best.get(name, name) for name in names]
