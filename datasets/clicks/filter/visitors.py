"""Tells visitors apart, by numbers that never leave the reader."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import (
    Column,
    Hashes,
    Memo,
    Rows,
    fingerprint,
    id_numbers,
)
from bayleaf.datasets.clicks.filter.clients import Proxies, client_numbers
from bayleaf.datasets.clicks.formats.roles import CLIENTS, ID_COOKIE
from bayleaf.datasets.clicks.hits import ADDRESS_BITS
from bayleaf.engine.kernels import Flags, Floats, Ints

_MOST_DEVICES = 4  # of one person in a day
_ID_COOKIE = re.compile(ID_COOKIE.encode(), re.IGNORECASE)
_agent_numbers = Memo(lambda agent: fingerprint(re.sub(rb"%20|\+", b" ", agent)), 1 << 16)  # in any spelling


class Identity(NamedTuple):
    visitors: Hashes  # 0 where nothing tells
    addresses: Column[bytes]  # the client's, behind any proxies
    by_id: Flags  # the number comes from an id, not from the address and the agent
    logged_in: Flags  # also under a name that many share


def shared_ids(sample: Rows, days: Floats, proxies: Proxies) -> tuple[int, ...]:
    """Users that many addresses and browsers go by in one day, as where all members share a password."""
    everyone, agents = np.arange(len(sample)), sample.column("agent")
    anonymous = replace(sample, cells={role: sample.cells[role] for role in sample.among(*CLIENTS)})
    addresses = identify(anonymous, everyone, agents, proxies) >> ADDRESS_BITS
    users = id_numbers(sample.column("user"))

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
    clients = client_numbers(rows, chosen, proxies)
    browsers = agents.array(_agent_numbers.__getitem__, np.uint64)[chosen]
    visitors = np.where(clients, clients ^ (browsers >> ADDRESS_BITS), clients)
    for role in rows.among("cookies", "new_session", "session", "user", "visitor"):  # the last that is filled
        if clients.all() and not rows.filled(role).any():
            continue
        column = rows.column(role, rows=chosen)
        ids = id_numbers(column.map(_cookie) if role == "cookies" else column)
        if role == "user":  # user 0 is a guest, where something else tells guests apart
            is_many = column.array(b"0".__eq__) | np.isin(ids, np.array(shared, np.uint64))
            ids[is_many & (visitors != 0)] = 0
        visitors = np.where(ids, ids, visitors)
    return visitors


def _cookie(header: bytes) -> bytes:
    """The longest-lived id sorts first: those of analytics begin with an underscore."""
    cookies = _ID_COOKIE.finditer(re.sub(rb"%20|\+", b" ", header[:8000]))
    if first := min(cookies, key=lambda cookie: cookie[0].lower(), default=None):
        return first[1]
    return header if b"=" not in header else b""
