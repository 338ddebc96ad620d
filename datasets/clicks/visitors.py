"""Tells visitors apart, by numbers from which no address or id can be read."""

import re
from dataclasses import dataclass
from functools import partial
from statistics import median_low
from typing import Self

import numpy as np

from bayleaf.datasets.clicks.columns import BLANKS, JOINT, Column, Hashes, Memo, Rows, fingerprint
from bayleaf.datasets.clicks.formats.roles import CLIENTS
from bayleaf.engine.kernels import Ints

ADDRESS = r"(?:\d{1,3}\.){3}\d{1,3}|(?=.*::|(?:[^:]*:){7})[\da-fA-F:.]+"
ID_COOKIE = (
    r"\b(?:_ga|_pk_id[\w.]*|ajs_anonymous_id|uid|vid|sid|[\w.-]*(?:visitor|user|sess|session)_?id\w*|visitor"
    r"|\w*session)=([^;\s]+)"
)
ADDRESS_BITS = np.uint64(32)  # the high bits of a visitor's number come from the address alone

_ID_COOKIE = re.compile(ID_COOKIE.encode(), re.IGNORECASE)
_WITH_PORT = re.compile(rb"\[(.*)\](?::\d+)?|(?:::ffff:)?([\d.]+)(?::\d+)?")
_IS_ADDRESS = re.compile(ADDRESS.encode())
_INTERNAL = re.compile(
    rb"(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.|::1$|f[cde][\da-f]{2}:|unix:|-?$"
)
_NO_ID = frozenset((*BLANKS, b"null", b"NULL", b"None", b"NaN", b"nan", b"NA", b"N/A", b"\\N", b"(not set)"))
_NO_USER = _NO_ID | {b"0", b'"', b'""', b"anonymous", b"guest", b"undefined"}


@dataclass(frozen=True)
class Proxies:
    """Anybody can send X-Forwarded-For, so only the entries that the site's own proxies added count."""

    in_front: bool = False  # of all requests; otherwise only a peer on the site's own network is believed
    hops: int = 1  # the client's place among the public entries, from the right; 0 if there is no such header

    @classmethod
    def seen_in(cls, sample: Rows) -> Self:
        roles = sample.among(*CLIENTS)
        cells = map(partial(_peer_and_header, roles), sample.column(*roles).values)
        pairs = [(peer, _chain(header)) for peer, header in cells]
        shortest: dict[bytes, int] = {}
        for _, chain in filter(lambda pair: pair[1], pairs):
            shortest[chain[-1]] = min(len(chain), shortest.get(chain[-1], len(chain)))
        relaying = {peer for peer, chain in pairs if chain}
        if len({tuple(chain) for _, chain in pairs if chain}) * 2 < len(relaying):
            return cls(hops=0)  # the field holds some server's address
        return cls(len(relaying) * 2 > len({peer for peer, _ in pairs}), median_low(shortest.values() or [1]))

    def client_number(self, roles: tuple[str, ...], joined: bytes) -> int:
        client, header = _peer_and_header(roles, joined)
        if header not in BLANKS and self.hops and (self.in_front or _INTERNAL.match(client)):
            client = (_chain(header)[-self.hops :] or [client])[0]
        return 0 if client in BLANKS else fingerprint(client)


def identify(rows: Rows, chosen: Ints, agents: Column[bytes], proxies: Proxies) -> Hashes:
    """A number for the visitor of each chosen row; 0 where nothing tells."""
    visitors = np.zeros(len(chosen), np.uint64)
    if roles := rows.among(*CLIENTS):
        clients = rows.column(*roles, rows=chosen).array(partial(proxies.client_number, roles), np.uint64)
        browsers = agents.array(_agent_numbers.__getitem__, np.uint64)[chosen]
        visitors = np.where(clients, clients ^ (browsers >> ADDRESS_BITS), clients)
    for role in ("cookies", "new_session", "session", "user", "visitor"):  # the last that is filled holds
        if role in rows.cells:
            ids = rows.column(role, rows=chosen).array(_ID_READERS.get(role, _id_number), np.uint64)
            visitors = np.where(ids, ids, visitors)
    return visitors


def _peer_and_header(roles: tuple[str, ...], joined: bytes) -> tuple[bytes, bytes]:
    if roles == ("forwarded",):
        return b"", joined
    peer, _, header = joined.partition(JOINT)
    if "endpoint" in roles:  # always with a port, which an IPv6 address alone would not show
        peer = peer.rpartition(b":")[0]
    return _peer(peer), header


def _peer(field: bytes) -> bytes:
    """The address in a field that may hold a port, a list of hops, or a prefix that was not expected."""
    if not field.strip(b"0123456789."):
        return field
    if b"," in field:
        return (_chain(field) or [field])[-1]
    field = field.rpartition(b" ")[2]
    found = _WITH_PORT.fullmatch(field) if b":" in field else None
    return found[1] or found[2] or b"" if found else field


def _chain(header: bytes) -> list[bytes]:
    """The addresses in X-Forwarded-For, without the site's own proxies at its end."""
    entries = re.split(rb"(?:[\s,+]|%20)+", header[-500:])
    chain = [address for address in map(_peer, entries) if _IS_ADDRESS.fullmatch(address)]
    while len(chain) > 1 and _INTERNAL.match(chain[-1]):
        chain.pop()
    return chain


def _id_number(value: bytes) -> int:
    return 0 if value in _NO_ID else fingerprint(b"=" + value)


def _cookie_number(header: bytes) -> int:
    """The longest-lived cookie sorts first: those of analytics begin with an underscore."""
    cookies = [
        (found[0].lower(), found[1]) for found in _ID_COOKIE.finditer(header[:8000].replace(b"%20", b" "))
    ]
    if cookies:
        return _id_number(min(cookies)[1])
    return _id_number(header) if len(header) >= 6 and b"=" not in header else 0


_agent_numbers = Memo(lambda agent: fingerprint(re.sub(rb"%20|\+", b" ", agent)), 1 << 16)  # in any spelling
_ID_READERS = {"cookies": _cookie_number, "user": lambda name: 0 if name in _NO_USER else _id_number(name)}
