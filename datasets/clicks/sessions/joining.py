"""Joins the partitions into the evidence on all pages, and tells which visitors are one person."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayleaf.datasets.clicks.columns import numbered
from bayleaf.datasets.clicks.memory import RETURNED_TOGETHER, return_freed_memory
from bayleaf.datasets.clicks.sessions.partitions import Partition
from bayleaf.engine.kernels import Flags, Ints
from bayleaf.engine.pages.people import are_proxies
from bayleaf.engine.pages.publishing.evidence import Evidence, Requests


class Traffic(NamedTuple):
    evidence: Evidence
    agents: Ints  # per view, as are the titles
    titles: Ints

    def keeping(self, views: Flags) -> "Traffic":
        evidence = replace(self.evidence, views=self.evidence.views.where(views))
        return Traffic(evidence, self.agents[views], self.titles[views])


def join_partitions(partitions: list[Partition], names: dict[int, str], from_server: bool) -> Traffic:
    """Empties the list, so that its memory is free for judging. Pages come in the order of their numbers."""
    numbers = np.fromiter(names, np.uint64, len(names))
    numbers.sort()
    _, codes = numbered(np.concatenate([numbers, *(each.pages for each in partitions)]))
    _, *renumberings = np.split(
        np.where(codes < len(numbers), codes, -1),
        np.cumsum([len(numbers), *(len(each.pages) for each in partitions)])[:-1],
    )
    count = sum(len(each.agents) for each in partitions)
    all_views = Requests._make(np.empty(count, column.dtype) for column in partitions[0].views)
    agents, titles = np.empty(count, np.uint32), np.empty(count, np.uint32)
    answer_parts, first, done = [], 0, 0
    for places in renumberings:
        partition, new = partitions.pop(0), np.append(places, np.int32(-1))
        views, answers = (
            each._replace(
                pages=new.take(each.pages), links=new.take(each.links), visitors=each.visitors + first
            )
            for each in (partition.views, partition.answers)
        )
        wholes, parts = (*all_views, agents, titles), (*views, partition.agents, partition.titles)
        for whole, part in zip(wholes, parts, strict=True):
            whole[done : done + len(part)] = part
        done += len(views.pages)
        answer_parts.append(answers.where(answers.pages >= 0))  # nothing is asked about a page without a name
        first = int(max(views.visitors.max(initial=first), answers.visitors.max(initial=first))) + 1
        if len(partitions) % RETURNED_TOGETHER == 0:
            return_freed_memory()
    views, answers = _with_people(all_views, Requests(*map(np.concatenate, zip(*answer_parts, strict=True))))
    return Traffic(
        Evidence([names[page] for page in numbers.tolist()], views, answers, from_server), agents, titles
    )


def _with_people(views: Requests, answers: Requests) -> tuple[Requests, Requests]:
    """The visitors from one network are one person, unless it is unknown or all come through a few."""
    firsts = np.flatnonzero(np.diff(views.visitors, prepend=-1))
    networks = np.append(views.people[firsts], answers.people).astype(np.int64)
    visitors = np.append(views.visitors[firsts], answers.visitors)
    known = networks[: len(firsts)][networks[: len(firsts)] != 0]
    people = _in_order_of_appearance(np.where((networks == 0) | are_proxies(known), -1 - visitors, networks))
    viewers = np.repeat(people[: len(firsts)], np.diff(firsts, append=len(views.people)))
    return views._replace(people=viewers), answers._replace(people=people[len(firsts) :])


def _in_order_of_appearance(ids: Ints) -> Ints:
    """The places that `numbered` gives, for ids of up to 33 bits, in a fraction of its memory."""
    keys = np.sort(ids << 31 | np.arange(len(ids)))
    places = (keys & 0x7FFFFFFF).astype(np.int32)
    starts = np.flatnonzero(np.diff(keys >> 31, prepend=-(2**40)))  # of each run of one id
    earliest = np.empty_like(places)
    earliest[places] = np.repeat(places[starts], np.diff(starts, append=len(keys)))
    return np.asarray(np.cumsum(earliest == np.arange(len(ids)), dtype=np.int32)[earliest] - 1)
