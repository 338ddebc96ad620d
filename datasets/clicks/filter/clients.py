"""The address that a request came from, behind any proxies."""

import re
from dataclasses import dataclass, replace
from statistics import median_low
from typing import Self

import numpy as np

from bayleaf.datasets.clicks.columns import Cells, Column, Rows
from bayleaf.datasets.clicks.formats.roles import ADDRESS
from bayleaf.engine.kernels import Ints

_IPV4 = b"0123456789."
_WITH_PORT = re.compile(rb"\[(.+)\](?::\d+)?|(?:::ffff:)?([\d.]+)(?::\d+)?")
_FOR = re.compile(rb'\bfor=\\?"?([][\w:.]+)', re.IGNORECASE)  # in the Forwarded header of RFC 7239
_IS_ADDRESS = re.compile(ADDRESS.encode())
_INTERNAL = re.compile(rb"(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.|::1$|f[cde]\w\w:|unix:|-?$")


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


def client_addresses(rows: Rows, chosen: Ints, proxies: Proxies) -> Column[bytes]:
    """The client's address in each chosen row, without a port; empty where there is none."""
    peers = _peers(rows, chosen)
    if not proxies.hops or not (relayed := rows.filled("forwarded")[chosen]).any():
        return peers
    relayed &= proxies.in_front or peers.array(_INTERNAL.match)
    forwarded = rows.column("forwarded", rows=chosen[relayed]).map(proxies.client)
    codes = peers.codes.copy()
    codes[relayed] = np.where(forwarded.array(bool), forwarded.codes + len(peers.values), codes[relayed])
    return Column(peers.values + forwarded.values, codes)


def _peers(rows: Rows, chosen: Ints) -> Column[bytes]:
    if "endpoint" in rows.cells:
        rows = replace(rows, cells={"address": _without_ports(rows.cells["endpoint"])})
    peers = rows.column("address", rows=chosen)
    return peers.map(_address) if b"".join(peers.values).translate(None, _IPV4) else peers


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
    """The addresses in X-Forwarded-For or Forwarded, without the site's own proxies at its end."""
    if header.count(b".") == 3 and not header.strip(_IPV4):
        return [header]
    header = header[-500:]
    is_keyed = _FOR.search(header.rpartition(b",")[2])  # a client can forge all but the last entry
    entries = _FOR.findall(header) if is_keyed else re.split(rb"(?:[\s,+]|%20)+", header)
    chain = [address for address in map(_address, entries) if _IS_ADDRESS.fullmatch(address)]
    while len(chain) > 1 and _INTERNAL.match(chain[-1]):
        chain.pop()
    return chain
