"""What an address tells of the person behind it: their network, or nothing if it is a CDN's."""

import socket
from contextlib import suppress
from functools import cache
from ipaddress import ip_network

import numpy as np
from numpy.typing import NDArray

from bayleaf.datasets.clicks.columns import Column, Hashes, Memo, id_numbers
from bayleaf.datasets.clicks.filter.visitors import Identity
from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.people import is_address_among

# The ranges that Cloudflare, Fastly and CloudFront publish, from which they ask a site's own server.
_CDN_RANGES = tuple(
    """173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18 108.162.192.0/18
    190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17 162.158.0.0/15 104.16.0.0/13
    104.24.0.0/14 172.64.0.0/13 131.0.72.0/22 2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32
    2405:8100::/32 2a06:98c0::/29 2c0f:f248::/32

    23.235.32.0/20 43.249.72.0/22 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 104.156.80.0/20
    140.248.64.0/18 140.248.128.0/17 146.75.0.0/17 151.101.0.0/16 157.52.64.0/18 167.82.0.0/17
    167.82.128.0/20 167.82.160.0/20 167.82.224.0/20 172.111.64.0/18 185.31.16.0/22 199.27.72.0/21
    199.232.0.0/16 2a04:4e40::/32 2a04:4e42::/32

    15.158.0.0/16 52.46.0.0/18 52.82.128.0/19 54.182.0.0/16 54.239.128.0/18 64.252.64.0/18
    64.252.128.0/18 130.176.0.0/16 204.246.168.0/22""".split()  # noqa: SIM905
)


_START = "S6"  # so much of an address tells most of them from a CDN's


@cache
def _cdn_starts() -> NDArray[np.bytes_]:
    networks = map(ip_network, _CDN_RANGES)
    blocks = (each.subnets(new_prefix=16) if each.prefixlen < 16 else [each] for each in networks)
    return np.unique(np.array([str(block) for each in blocks for block in each], _START))


def of_cdn(addresses: Column[bytes]) -> Flags:
    starts, known = np.array(addresses.values, _START), _cdn_starts()
    flags = known.take(np.searchsorted(known, starts), mode="clip") == starts
    flags[flags] = [_is_cdn[addresses.values[each]] for each in np.flatnonzero(flags).tolist()]
    return np.asarray(flags.take(addresses.codes))


def among(ranges: tuple[str, ...], addresses: Column[bytes]) -> Flags:
    return addresses.array(lambda address: is_address_among(ranges, address.decode("latin-1")))


def network_numbers(identity: Identity) -> Hashes:
    """One for each IPv4 address, and for each IPv6 /64, within which a device keeps changing its address.

    Only the high bits count, which in a visitor's number come from the address alone.
    """
    if b":" in b"".join(identity.addresses.values):
        return id_numbers(identity.addresses.map(_network))
    return id_numbers(identity.addresses) if identity.by_id.any() else identity.visitors.copy()


def _network(address: bytes) -> bytes:
    with suppress(OSError, ValueError):
        if b":" in address:
            return socket.inet_pton(socket.AF_INET6, address.decode())[:8].hex().encode()
    return address


_is_cdn = Memo(lambda address: is_address_among(_CDN_RANGES, address.decode("latin-1")), 1 << 16)
