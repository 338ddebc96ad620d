"""Tells visitors apart, by numbers that never leave the reader.

A field is a visitor's id only if it behaves like one: it stays while one browser goes from page to page,
and it is not shared by many browsers.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from bayleaf.datasets.clicks.columns import Column, Hashes, Memo, Rows, fingerprint, id_numbers
from bayleaf.datasets.clicks.filter.clients import Proxies, client_addresses
from bayleaf.datasets.clicks.formats.roles import ID_COOKIE
from bayleaf.datasets.clicks.hits import ADDRESS_BITS
from bayleaf.engine.kernels import Flags, Floats, Ints

_MOST_DEVICES = 4  # of one person in a day
_ROLES = ("cookies", "new_session", "session", "user", "visitor")  # the last that is filled counts
_ID_COOKIE = re.compile(ID_COOKIE.encode(), re.IGNORECASE)
_FILE = re.compile(rb"\.(?!html?|php|aspx?|jsp)[a-z]\w{1,4}(\?|\s|$)")
_agent_numbers = Memo(lambda agent: fingerprint(re.sub(rb"%20|\+", b" ", agent)), 1 << 16)  # in any spelling


class Identity(NamedTuple):
    visitors: Hashes  # 0 where nothing tells
    addresses: Column[bytes]  # the client's, behind any proxies
    by_id: Flags  # the number comes from an id, not from the address and the agent
    logged_in: Flags  # also under a name that many share


@dataclass(frozen=True)
class Ids:
    """What samples show about the fields and cookies that are named like ids."""

    shared: frozenset[int] = frozenset()  # the numbers of values that stand for many people
    # By role, or by a cookie's name and "=": the files where it stays, less those where it does not.
    steady: dict[str, int] = field(default_factory=dict)

    @classmethod
    def seen_in(cls, sample: Rows, days: Floats, proxies: Proxies) -> Self:
        everyone, agents = np.arange(len(sample)), sample.column("agent")
        addresses = id_numbers(client_addresses(sample, everyone, proxies))
        weaker = _devices(addresses, agents, everyone)
        pages = ~sample.column("request", "target").array(_FILE.search)  # its assets have a page's new cookie
        shared, steady = set(), {}
        for name, ids in _candidates(sample):
            if "agent" in sample.cells or name == "user":
                browsers = agents.codes if "agent" in sample.cells else addresses
                shared |= _with_many(ids, days, addresses) & _with_many(ids, days, browsers)
            rows = pages & (ids != 0) & (weaker != 0)
            steady[name] = _steadiness(name, ids[rows], weaker[rows])
            if name == "session" and not weaker.any():
                weaker = ids
        return cls(frozenset(shared - {0}), steady)

    @classmethod
    def joined(cls, each: Iterable[Self]) -> Self:
        """All files of a run must agree, or a visit that runs across two would be two."""
        shared, steady = set[int](), Counter[str]()
        for ids in each:
            shared |= ids.shared
            steady.update(ids.steady)
        return cls(frozenset(shared), dict(steady))

    def trusts(self, name: str) -> bool:
        """Laravel and Rails write a new `..._session` cookie in each answer, so such a name needs proof."""
        return self.steady.get(name, 0) >= name.endswith("session=")

    def in_cookies(self, header: bytes) -> bytes:
        """The longest-lived id sorts first: those of analytics begin with an underscore."""
        return next((value for name, value in sorted(_cookies(header).items()) if self.trusts(name)), b"")


def identify(rows: Rows, chosen: Ints, agents: Column[bytes], proxies: Proxies, known: Ids) -> Identity:
    addresses = client_addresses(rows, chosen, proxies)
    visitors = _devices(id_numbers(addresses), agents, chosen)
    by_id, logged_in = np.zeros((2, len(chosen)), bool)
    for role in rows.among(*_ROLES):
        if visitors.all() and not rows.filled(role).any():
            continue
        column = rows.column(role, rows=chosen)
        column = column.map(known.in_cookies) if role == "cookies" else column
        ids = id_numbers(column)
        is_zero = column.array(b"0".__eq__)  # a guest, where something else tells guests apart
        if role == "user":
            logged_in = (ids != 0) & ~is_zero
        is_false = np.isin(ids, np.array([*known.shared], np.uint64)) | (not known.trusts(role))
        ids[(is_false | (is_zero & (role != "visitor"))) & (visitors != 0)] = 0
        if ids.any() and not ids.all():
            ids = _from_next(ids, visitors, by_id)
            if by_id.any():  # a session also outlasts a logout, and an export may begin with its end
                ids = _from_next(ids[::-1], (visitors * by_id)[::-1], by_id[::-1])[::-1]
        visitors, by_id = np.where(ids, ids, visitors), by_id | (ids != 0)
    return Identity(visitors, addresses, by_id, logged_in)


def _from_next(ids: Hashes, weaker: Hashes, sure: Flags) -> Hashes:
    """Views before a cookie is set, or before a login, get the next id that their `weaker` sign shows.

    Many people may share an address and an agent, so unless the sign is `sure`, that id must be new.
    """
    is_new = np.zeros(len(ids), bool)
    is_new[np.unique(ids, return_index=True)[1]] = True
    order = np.argsort(weaker, kind="stable")
    places = np.where(ids[order], np.arange(len(ids)), len(ids) - 1)
    later = np.empty_like(order)
    later[order] = order[np.minimum.accumulate(places[::-1])[::-1]]
    return np.where((weaker[later] == weaker) & (weaker != 0) & (is_new[later] | sure), ids[later], ids)


def _devices(addresses: Hashes, agents: Column[bytes], chosen: Ints) -> Hashes:
    browsers = agents.array(_agent_numbers.__getitem__, np.uint64)[chosen]
    return np.where(addresses, addresses ^ (browsers >> ADDRESS_BITS), addresses)


def _candidates(sample: Rows) -> Iterator[tuple[str, Hashes]]:
    cookies = sample.column("cookies").map(_cookies)
    for name in {name for found in cookies.values for name in found}:
        yield name, id_numbers(Column([found.get(name, b"") for found in cookies.values], cookies.codes))
    for role in sample.among("session", "user", "visitor"):
        yield role, id_numbers(sample.column(role))


def _cookies(header: bytes) -> dict[str, bytes]:
    """Those that are named like ids, without the times that some keep after the id."""
    if b"=" not in header:
        return {"=": header}
    found = _ID_COOKIE.findall(re.sub(rb"%20|\+", b" ", header[:8000]).replace(b"%7C", b"|"))
    return {f"{name.decode().lower()}=": value[: 16 if name[:3] == b"_pk" else None] for name, value in found}


def _with_many(ids: Hashes, days: Floats, values: Ints | Hashes) -> set[int]:
    seen = set(zip(ids.tolist(), days.tolist(), values.tolist(), strict=True))
    return {id for (id, _), count in Counter(each[:2] for each in seen).items() if count > _MOST_DEVICES}


def _steadiness(name: str, ids: Hashes, weaker: Hashes) -> int:
    """1 if ids come again as the `weaker` signs of a visitor do, -1 if they hardly ever do, and else 0."""
    again, people = len(ids) - len(set(ids.tolist())), len(set(weaker.tolist()))
    if people < max(3, len(ids) / 30) or len(ids) - people < 5:  # too few to tell, or all behind a proxy
        return int(again * 2 > len(ids))
    share = (len(ids) - len(set(zip(ids.tolist(), weaker.tolist(), strict=True)))) / (len(ids) - people)
    return 1 if share >= 0.7 else -int(share <= (0.1 if name not in ("user", "visitor") else 0))
