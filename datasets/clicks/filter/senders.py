"""Who sent each request: a bot, or a visitor and the network of its person."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Self

import numpy as np

from bayleaf.datasets.clicks import hits
from bayleaf.datasets.clicks.columns import Column, Hashes, Rows, id_numbers
from bayleaf.datasets.clicks.filter import bots, networks, targets
from bayleaf.datasets.clicks.filter.profile import Profile
from bayleaf.datasets.clicks.hits import ADDRESS_BITS
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.publishing import evidence as shown


@dataclass(frozen=True)
class Senders:
    """Who sent each row."""

    agents: Column[bots.Agent]
    visitors: Hashes  # 0 where nothing tells
    networks: Ints  # what one person's visitors share; 0 where nothing tells
    marks: Ints
    excluded: Flags

    @classmethod
    def of(cls, rows: Rows, requests: Flags, times: Floats, profile: Profile, options: ReadOptions) -> Self:
        rule, texts = options.visitor_rule, rows.column("agent")
        missing = (b"-", rows.blank) * (profile.agents and profile.requests)
        agents = texts.map(bots.agent_reader(rule, options.keep_bots, missing).__getitem__)
        read = targets.unpacked(agents.map(attrgetter("record")), bots.AGENT_RECORD)
        marks, excluded, visitors = read["marks"].copy(), read["excluded"].copy(), read["bot"].copy()
        is_other_bot = marks & (shown.IS_BOT | shown.SEARCH_ENGINE) == shown.IS_BOT
        chosen = np.flatnonzero(requests if rule.keep_addresses else requests & ~is_other_bot)
        identity = profile.identify(rows, chosen, texts)
        numbers, network = identity.visitors, networks.network_numbers(identity)
        if rule.exclude_addresses:
            excluded[chosen] |= networks.among(rule.exclude_addresses, identity.addresses)
        if rule.keep_addresses:
            marks[chosen[networks.among(rule.keep_addresses, identity.addresses)]] = hits.TRUSTED
        if (relayed := networks.of_cdn(identity.addresses)).any():
            network[relayed] = 0
            relayed &= ~identity.by_id
            marks[chosen[relayed]] |= hits.RELAYED
            if profile.agents:  # one agent in one day is taken for one person
                browsers = read["agent"][chosen[relayed]].astype(np.uint64) << ADDRESS_BITS
                days = (times[chosen[relayed]] // 86400).astype(np.int64).astype(np.uint64)
                numbers[relayed] = browsers + np.uint64(1)
                network[relayed] = browsers + (days << ADDRESS_BITS)
        if identity.logged_in.any():
            marks[chosen[identity.logged_in]] |= shown.LOGGED_IN
            users = identity.logged_in & identity.by_id
            network[users] = id_numbers(rows.column("user", rows=chosen[users]))
        visitors[chosen] = np.where(marks[chosen] & shown.IS_BOT, visitors[chosen], numbers)
        people = np.zeros(len(rows), np.uint32)
        people[chosen] = network >> ADDRESS_BITS
        return cls(agents, visitors, people, marks, excluded)
