"""Settles the names of pages where that takes all the visits: the site's own host, and spellings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.addresses import spellings, split_host
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.text import counted, some_of

_LEAST_HOST_SHARE = 0.02  # below it, a host is a probe for an open proxy in a log that names no hosts


class Naming(NamedTuple):
    names: list[str]  # one for each of the pages; several may become one
    rule: PageRule  # with the site's own host
    warnings: list[str]


def settle_host(pages: Sequence[str], views: Ints, rule: PageRule) -> Naming:
    """Takes pages named //host/path wherever the host is known."""
    hosts = Counter[str]()
    for page, count in zip(pages, views.tolist(), strict=True):
        if page.startswith("//"):
            hosts[page[2:].partition("/")[0]] += count
    named = sorted(+hosts, key=lambda host: (-hosts[host], host))
    if not rule.host and named and hosts[named[0]] >= _LEAST_HOST_SHARE * views.sum():
        rule = replace(rule, host=named[0])
    own = f"//{rule.host}/"
    if rule.host:
        names = [page[len(own) - 1 :] if page.startswith(own) else page for page in pages]
    else:
        names = [split_host(page)[1] for page in pages] if hosts else list(pages)
    if canonical := dict(rule.aliases):
        names = [canonical.get(name, name) for name in names]

    warnings = []
    if others := [host for host in named if host != rule.host and rule.host]:
        warnings.append(
            f"Found {counted(len(others), 'host')} beside {rule.host}: {some_of(others, 5)}. "
            "Their pages are named //host/path; `site=` reads one host alone."
        )
    return Naming(names, rule, warnings)


def one_spelling(names: Sequence[str], served: Ints, known: set[str]) -> list[str]:
    """/teas, /teas/ and /teas/index.html take the name that is known, or else the one most `served`."""
    present = known.union(names)
    paths = {name.partition("?")[0] for name in present}
    longer = (path for path in paths if path.endswith("/") or "/index." in path)
    doubled = {path for path in longer if len(paths.intersection(spellings(path))) > 1}
    longer = (name for name in present if doubled and name.partition("?")[0] in doubled)
    groups = [group for name in longer if len(group := [*filter(present.__contains__, spellings(name))]) > 1]
    live = dict.fromkeys((name for group in groups for name in group), 0)
    for name, count in zip(names, served.tolist(), strict=True) if groups else ():
        if name in live:
            live[name] += count
    best = {
        name: max(group, key=lambda each: (each in known, live[each])) for group in groups for name in group
    }
    return [best.get(name, name) for name in names] if best else list(names)
