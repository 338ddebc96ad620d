"""What the traffic shows of each page, as plain arrays that hold no visitor's address."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages import parameters
from bayleaf.engine.pages.publishing.hints import IDENTIFYING, family, is_home, series

# What a request shows, as bits. These are counted by people:
FROM_SEARCH, FROM_OUTSIDE, FROM_INSIDE = 1, 2, 4  # its referrer. A mail service is none of them
LOGGED_IN, LOADS_ASSETS = 8, 16  # its visitor
HAD_SECRET, HAD_SEARCH = 32, 64  # parameters that the page's name has lost
STEP, AT_ONCE, AFTER_FORM = 128, 256, 512  # it follows a view in its visit, within seconds, or a sent form
SIGNED_IN = 1024  # its visitor has been through a log-in form, which most logs show in place of a user
LINKED = 2048  # it came from another page of the site
REACHED = LINKED | FROM_SEARCH | FROM_OUTSIDE  # as readers reach pages
# These tell what the answer was, and to whom:
SERVED, MISSING, MOVED, REDIRECTED, CHALLENGED, FORBIDDEN = (1 << bit for bit in range(12, 18))
IS_BOT, SEARCH_ENGINE, IS_CRAWLER = 1 << 18, 1 << 19, 1 << 20  # a bot says that it is one, a crawler does not
ALTERED = 1 << 22  # the address had parameters that may have caused the answer
BY_BOX = 1 << 21  # a click on the box, or a view that it led to
REFUSED = REDIRECTED | CHALLENGED | FORBIDDEN
FAILED = REFUSED | MISSING | MOVED

SEVERAL = 3  # independent people. A mailed link has as many, so they must also have come as readers do
MANY = 10  # people, who are enough however they came
AT_ONCE_SECONDS = 3
_PEOPLE_BITS = 12


class Requests(NamedTuple):
    """Columns of requests, by visitor and then by time. Pages and links are numbers into `Evidence.pages`."""

    pages: Ints
    visitors: Ints  # a browser
    people: Ints  # one person may have several
    times: Floats
    marks: Ints
    links: Ints  # the page that a view came from, or that a redirect led to; -1 if none is known
    sizes: Ints  # bytes; 0 if unknown

    @classmethod
    def none(cls) -> Self:
        no = np.zeros(0, np.int32)
        return cls(no, no, no, np.zeros(0), no, no, no)

    def having(self, marks: int) -> Flags:
        return np.asarray((self.marks & marks) != 0)

    def where(self, rows: Flags | Ints) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        columns: list[Any] = [column.take(rows) for column in self]
        return type(self)(*columns)

    def last_of_each(self, who: Ints) -> Self:
        """Each one's last request for each page."""
        order = np.argsort(-self.times, kind="stable")
        keys = self.pages.astype(np.int64) << 32 | who
        return self.where(order[np.unique(keys[order], return_index=True)[1]])


class Readers(NamedTuple):
    """A row for each page and each person who viewed it, with the marks of all those views."""

    pages: Ints
    people: Ints
    marks: Ints


@dataclass(frozen=True, eq=False)
class Evidence:
    pages: Sequence[str]
    views: Requests  # people's
    answers: Requests  # what else was asked of the pages: failures, and what programs were served
    from_server: bool = False  # timed requests, among which are those that pages make by themselves

    @cached_property
    def has_referrers(self) -> bool:
        """Whether they show which page a link was on. Some sites have browsers send the host alone."""
        steps = self.views.links[self.views.having(STEP)]
        referred = self.views.having(FROM_SEARCH | FROM_OUTSIDE | FROM_INSIDE)
        sources = self.per_page(steps[steps >= 0])
        varied = sources.sum() < 20 or sources.max() < 0.95 * sources.sum()
        return bool(varied and sources.sum() * 3 >= len(steps) and referred.sum() * 4 > len(referred))

    @cached_property
    def sources(self) -> Ints:
        """The page that each view came from, or -1. Without referrers, it is the one before in the visit."""
        views = self.views
        if self.has_referrers:
            return views.links
        latest = np.maximum.accumulate(np.arange(len(views.pages)) * ~views.having(AT_ONCE))
        return np.where(views.having(STEP), views.pages[np.roll(latest, 1)], -1)

    @cached_property
    def readers(self) -> Readers:
        views, bits = self.views, int(self.views.people.max(initial=0)).bit_length()
        keys = views.pages.astype(np.int64) << bits  # in place from here on, since views are many
        keys |= views.people
        keys <<= _PEOPLE_BITS
        linked = ((self.sources >= 0) | views.having(FROM_INSIDE)) & (self.sources != views.pages)
        keys |= views.marks & LINKED - 1 | linked * np.uint16(LINKED)
        keys.sort()
        marks = keys.astype(np.uint16) & (1 << _PEOPLE_BITS) - 1
        keys >>= _PEOPLE_BITS
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        keys = keys[is_first]
        people = keys.astype(np.int32) & (1 << bits) - 1
        keys >>= bits
        keys = keys.astype(np.int32)
        return Readers(keys, people, np.bitwise_or.reduceat(marks, np.flatnonzero(is_first)))

    @cached_property
    def views_per_page(self) -> Ints:
        return self.per_page(self.views.pages)

    @cached_property
    def visitors_per_page(self) -> Ints:
        """People, that is."""
        return self.per_page(self.readers.pages)

    @cached_property
    def entrances(self) -> Ints:
        """The views with which a visit began."""
        return self.views_per_page - self.views_with(STEP | FROM_INSIDE)

    @cached_property
    def chance_of_no_entry(self) -> Floats:
        """For each page that is hardly ever entered, how likely that is on this site. For the others, 1."""
        people, inner = self.visitors_per_page, ~self.home
        usual = min(self.entrances[inner].sum() / (self.views_per_page[inner].sum() + 1), 0.9)
        return np.where(self.entrances * 20 <= people, (1 - usual) ** people, 1.0)

    def people(self, marks: int) -> Ints:
        """For each page, the people who had one of the marks when they viewed it."""
        readers = self.readers
        running = np.append(np.int32(0), np.cumsum(readers.marks & marks != 0, dtype=np.int32))
        return np.diff(running[np.cumsum(self.visitors_per_page)], prepend=0)

    def views_with(self, marks: int) -> Ints:
        return self.per_page(self.views.pages.compress(self.views.having(marks)))

    def answered(self, marks: int) -> Flags:
        """For each page, whether one of its `answers` has one of the marks."""
        return self.per_page(self.answers.pages[self.answers.having(marks)]) > 0

    def readers_of(self, pages: Flags) -> Flags:
        """For each person, whether they viewed one of the pages."""
        readers = self.readers
        return np.bincount(readers.people, pages[readers.pages]) > 0

    def per_page(self, pages: Ints) -> Ints:
        return np.bincount(pages, minlength=len(self.pages))

    def latest(self, *requests: Requests) -> Floats:
        """For each page, the time of the last of these."""
        times = np.full(len(self.pages), -np.inf)
        for each in requests:
            np.maximum.at(times, each.pages, each.times)
        return times

    @cached_property
    def home(self) -> Flags:
        return np.fromiter(map(is_home, self.pages), bool, len(self.pages))

    def in_family(self, counts: Ints | Flags) -> NDArray[Any]:
        """For each page, the sum over the pages whose names have its shape."""
        return np.bincount(self._families, counts)[self._families]

    @cached_property
    def series_numbers(self) -> Ints:
        """A number for each page, the same for /order/17 and /order/18."""
        return groups(map(series, self.pages))

    @cached_property
    def served_to_search_engines(self) -> Requests:
        return self.answers.where(self.answers.having(SEARCH_ENGINE) & self.answers.having(SERVED))

    @cached_property
    def search_engines(self) -> Ints:
        """How many were served each page. Anybody can claim to be one, so each needs its own network."""
        served = self.served_to_search_engines
        return np.minimum(*(self.per_page(served.last_of_each(who).pages) for who in served[1:3]))

    @cached_property
    def sizes(self) -> Floats:
        """Each page's median size. NaN where it is unknown, and everywhere if pages are all as long."""
        served = self.served_to_search_engines
        pages, lengths = np.append(self.views.pages, served.pages), np.append(self.views.sizes, served.sizes)
        pages, lengths = pages[lengths > 0], lengths[lengths > 0]
        counts, sizes = self.per_page(pages), np.full(len(self.pages), np.nan)
        keys = np.left_shift(pages, 32, dtype=np.int64)
        keys |= lengths
        keys.sort()
        known = np.flatnonzero(counts)
        sizes[known] = keys[(np.cumsum(counts) - (counts + 1) // 2)[known]].astype(np.uint32)
        usual = np.median(keys[:: len(keys) // 999 + 1].astype(np.uint32)) if len(keys) else 0
        differ = counts[is_as_long(sizes, usual)].sum() < 0.8 * len(keys)
        return sizes if differ else np.full(len(sizes), np.nan)

    def renamed(self, names: Sequence[str]) -> Self:
        """Pages with one name become one. Every view stays in its place."""
        if names == self.pages:
            return self
        numbers: dict[str, int] = {}
        new = np.array([*(numbers.setdefault(name, len(numbers)) for name in names), -1], np.int32)
        views, answers = (
            each._replace(pages=new.take(each.pages), links=new.take(each.links))
            for each in (self.views, self.answers)
        )
        return replace(self, pages=list(numbers), views=views, answers=answers)

    @cached_property
    def _families(self) -> Ints:
        return groups(map(family, self.pages))


def groups(keys: Iterable[object]) -> Ints:
    """A number for each key, the same for equal keys."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def is_as_long(sizes: Floats, others: Floats | float, share: float = 0.002) -> Flags:
    """Within what a date or an echoed address changes. False where either is unknown."""
    return np.asarray(np.abs(sizes - others) <= np.maximum(32, share * sizes))


def query_marks(address: str, is_kept: Callable[[str], bool] = lambda _: False) -> int:
    """What the parameters that naming drops show of a request."""
    path, mark, query = address.partition("?")
    if not mark or all(parameters.is_tracking(each.partition("=")[0]) for each in query.split("&")):
        return 0
    sent = parameters.split_query(query.partition("#")[0])
    keys = [each.partition("=")[0] for each in sent]
    kinds = [
        None if is_kept(key) else parameters.known_kind(each, path)
        for key, each in zip(keys, sent, strict=True)
    ]
    kept = [key for key, kind in zip(keys, kinds, strict=True) if key and not kind]
    blanks = kinds.count(parameters.BLANK_FIELD)
    is_blank_form = blanks > len(kept) and not any(map(IDENTIFYING.fullmatch, kept))
    is_blank_form |= blanks > 0 and kept == ["name"]  # a link to a page has no empty field beside its name
    return (
        HAD_SECRET * (parameters.SECRET in kinds)
        | HAD_SEARCH * (parameters.SEARCH_TERM in kinds or is_blank_form)
        | ALTERED * bool(set(kinds) - {parameters.TRACKING, None})
    )
