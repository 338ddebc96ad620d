"""Tells visitors apart, by numbers that never leave the reader."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Self

import numpy as np

from bayleaf.datasets.clicks.columns import (
    BLANKS,
    Cells,
    Column,
    Hashes,
    Memo,
    Rows,
    fingerprint,
    fingerprints,
)
from bayleaf.datasets.clicks.formats.roles import CLIENTS
from bayleaf.engine.kernels import Floats, Ints

ADDRESS = r"(?:\d{1,3}\.){3}\d{1,3}|(?=.*::|(?:[^:]*:){7})[\da-fA-F:.]+"
ID_COOKIE = (
    r"\b(?:_ga|_pk_id[\w.]*|ajs_anonymous_id|uid|vid|sid|visitor"
    r"|[\w.-]{0,30}(?:(?:visitor|user|sess|session)_?id\w{0,30}|session))=([^;\s]+)"
)
ADDRESS_BITS = np.uint64(32)  # the high bits of a visitor's number come from the address alone

_MOST_DEVICES = 4  # of one person in a day
_IPV4 = b"0123456789."
_ID_COOKIE = re.compile(ID_COOKIE.encode(), re.IGNORECASE)
_WITH_PORT = re.compile(rb"\[(.+)\](?::\d+)?|(?:::ffff:)?([\d.]+)(?::\d+)?")
_IS_ADDRESS = re.compile(ADDRESS.encode())
_INTERNAL = re.compile(rb"(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.|::1$|f[cde]\w\w:|unix:|-?$")
_NO_ID = {*BLANKS, b"(not set)", *rb'null NULL None NaN nan NA N/A \N " "" anonymous guest undefined'.split()}
_agent_numbers = Memo(lambda agent: fingerprint(re.sub(rb"%20|\+", b" ", agent)), 1 << 16)  # in any spelling


@dataclass(frozen=True)
class Proxies:
    """Anybody can send X-Forwarded-For, so only the entries that the site's own proxies added count."""

    in_front: bool = False  # of all requests; otherwise only a peer on the site's own network is believed
    hops: int = 1  # the client's place among the entries, from the right; 0 if the field is a server's

    @classmethod
    def seen_in(cls, sample: Rows) -> Self:
        everyone = np.arange(len(sample))
        peers, chains = _peers(sample, everyone), sample.column("forwarded").map(_chain)
        pairs = {(peers[row], tuple(chains[row])) for row in range(len(sample)) if chains[row]}
        relaying, distinct = {peer for peer, _ in pairs}, {chain for _, chain in pairs}
        if len(distinct) <= 2 and len(relaying) > 5:
            return cls(hops=0)
        public = {peer for peer, chain in pairs if not _INTERNAL.match(chain[-1])}
        shortest = {chain[-1]: len(chain) for chain in sorted(distinct, key=len, reverse=True)}
        return cls(len(public) * 2 > len(peers.values), median_low(shortest.values() or [1]))

    def client(self, header: bytes) -> bytes:
        return next(iter(_chain(header)[-self.hops :]), b"")


def shared_ids(sample: Rows, days: Floats, proxies: Proxies) -> tuple[int, ...]:
    """Users that many addresses and browsers go by in one day, as where all members share a password."""
    everyone, agents = np.arange(len(sample)), sample.column("agent")
    anonymous = replace(sample, cells={role: sample.cells[role] for role in sample.among(*CLIENTS)})
    addresses = identify(anonymous, everyone, agents, proxies) >> ADDRESS_BITS
    users = _numbers(sample.column("user"))

    def with_many(values: Ints | Hashes) -> set[int]:
        seen = set(zip(users.tolist(), days.tolist(), values.tolist(), strict=True))
        return {
            user for (user, _), count in Counter(each[:2] for each in seen).items() if count > _MOST_DEVICES
        }

    shared = with_many(addresses) & with_many(agents.codes if "agent" in sample.cells else addresses)
    return tuple(shared - {0})


def identify(
    rows: Rows, chosen: Ints, agents: Column[bytes], proxies: Proxies, shared: tuple[int, ...] = ()
) -> Hashes:
    """A number for the visitor of each chosen row; 0 where nothing tells."""
    peers = _peers(rows, chosen)
    clients = _numbers(peers)
    if proxies.hops and (relayed := rows.filled("forwarded")[chosen]).any():
        relayed &= proxies.in_front or peers.array(_INTERNAL.match)
        forwarded = fingerprints(rows.column("forwarded", rows=chosen[relayed]).map(proxies.client))
        clients[relayed] = np.where(forwarded, forwarded, clients[relayed])
    browsers = agents.array(_agent_numbers.__getitem__, np.uint64)[chosen]
    visitors = np.where(clients, clients ^ (browsers >> ADDRESS_BITS), clients)
    for role in rows.among("cookies", "new_session", "session", "user", "visitor"):  # the last that is filled
        if clients.all() and not rows.filled(role).any():
            continue
        column = rows.column(role, rows=chosen)
        ids = _numbers(column.map(_cookie) if role == "cookies" else column)
        if role == "user":  # user 0 is a guest, where something else tells guests apart
            is_many = column.array(b"0".__eq__) | np.isin(ids, np.array(shared, np.uint64))
            ids[is_many & (visitors != 0)] = 0
        visitors = np.where(ids, ids, visitors)
    return visitors


def _numbers(ids: Column[bytes]) -> Hashes:
    return np.where(ids.array(_NO_ID.__contains__), np.uint64(0), fingerprints(ids))


def _peers(rows: Rows, chosen: Ints) -> Column[bytes]:
    if "endpoint" in rows.cells:
        rows = replace(rows, cells={"address": _without_ports(rows.cells["endpoint"])})
    return rows.column("address", rows=chosen).map(_address)


def _without_ports(endpoints: Cells) -> Cells:
    """These always have a port, which an IPv6 address without brackets would not show."""
    text, (starts, ends) = np.frombuffer(endpoints.data, np.uint8), endpoints.spans.T
    cuts = ends
    for back in range(len(":65535"), 1, -1) if len(text) else ():
        places = np.maximum(ends - back, 0)
        cuts = np.where((places > starts) & (text[places] == ord(":")), places, cuts)
    return Cells(endpoints.data, np.stack([starts, cuts], 1))


def _address(field: bytes) -> bytes:
    """From a field that may also hold a port, a list of hops, or a prefix that was not expected."""
    if not field.strip(_IPV4):
        return field
    if b"," in field:
        return (_chain(field) or [field])[-1]
    field = field.rpartition(b" ")[2]
    found = _WITH_PORT.fullmatch(field)
    return found[1] or found[2] if found else field


def _chain(header: bytes) -> list[bytes]:
    """The addresses in X-Forwarded-For, without the site's own proxies at its end."""
    if header.count(b".") == 3 and not header.strip(_IPV4):
        return [header]
    entries = re.split(rb"(?:[\s,+]|%20)+", header[-500:])
    chain = [address for address in map(_address, entries) if _IS_ADDRESS.fullmatch(address)]
    while len(chain) > 1 and _INTERNAL.match(chain[-1]):
        chain.pop()
    return chain


def _cookie(header: bytes) -> bytes:
    """The longest-lived id sorts first: those of analytics begin with an underscore."""
    cookies = _ID_COOKIE.finditer(re.sub(rb"%20|\+", b" ", header[:8000]))
    if first := min(cookies, key=lambda cookie: cookie[0].lower(), default=None):
        return first[1]
    return header if b"=" not in header else b""
