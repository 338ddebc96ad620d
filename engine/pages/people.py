"""Who counts as a person: the owner's word on agents and addresses, and one person's several browsers."""

from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

import numpy as np

from bayleaf.engine.kernels import Ints
from bayleaf.engine.pages.patterns import any_of, as_patterns

_LEAST_BEHIND_PROXY = 5  # visitors


@dataclass(frozen=True)
class VisitorRule:
    """Agents are matched by any part, in any case, with `*` for any text. Addresses may be ranges."""

    exclude_agents: tuple[str, ...] = ()
    exclude_addresses: tuple[str, ...] = ()
    keep_agents: tuple[str, ...] = ()  # people, though they look like bots or crawlers
    keep_addresses: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for key, patterns in vars(self).items():
            object.__setattr__(self, key, as_patterns(patterns))
        _networks(self.exclude_addresses + self.keep_addresses)


def is_agent_among(patterns: tuple[str, ...], agent: str) -> bool:
    parts = tuple(f"*{pattern.lower()}*" for pattern in patterns if pattern)
    return bool(any_of(parts).match(agent.lower()))


def is_address_among(ranges: tuple[str, ...], address: str) -> bool:
    try:
        number = ip_address(address)
    except ValueError:
        return False
    return any(number in network for network in _networks(ranges))


def are_proxies(networks: Ints) -> bool:
    """From each visitor's network: whether most come through a few, which thus cannot tell people apart."""
    counts = np.unique(networks, return_counts=True)[1]
    crowded = counts >= max(_LEAST_BEHIND_PROXY, 0.02 * len(networks))
    return bool(counts[crowded].sum() >= 0.8 * len(networks))


@cache
def _networks(ranges: tuple[str, ...]) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each.strip(), strict=False) for each in ranges]
    except ValueError as error:
        raise ValueError(f'{error}; write one such as "203.0.113.0/24"') from None
