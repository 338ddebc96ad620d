"""Training data: which pages each visit viewed, in order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any, Literal, Self, cast

import numpy as np
from scipy import sparse

from bayleaf.engine.errors import BayleafError, UsageError, warn
from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.pages.addresses import qualified, split_host
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.pages.naming import one_spelling, settle_host
from bayleaf.engine.pages.parameters import without
from bayleaf.engine.pages.publishing.evidence import BY_BOX, STEP, Evidence, Requests, query_marks
from bayleaf.engine.pages.publishing.parameters import unshared_parameters
from bayleaf.engine.pages.publishing.verdict import Verdict, judge
from bayleaf.engine.pages.rule import PageRule

VISIT_PAUSE_SECONDS = 30 * 60


@dataclass(frozen=True, eq=False, repr=False)
class Visits:
    """Visit `i` viewed `views[offsets[i]:offsets[i + 1]]`: numbers into `pages`, repeats allowed."""

    pages: Sequence[str]
    offsets: Ints
    views: Ints
    ordered: bool = True  # False where the input holds sets of pages, not clicks in order
    starts: Floats | None = None  # per visit, in seconds since 1970
    visitors: Ints | None = None  # per visit, a number for its person; None if each visit is its own visitor
    titles: Mapping[str, str] = field(default_factory=dict)
    gone: frozenset[str] = frozenset()  # pages that the site no longer serves
    rule: PageRule = field(default_factory=PageRule)  # how `pages` were named
    synthetic: bool = False
    content: Mapping[str, PageContent] = field(default_factory=dict)
    public: frozenset[str] = frozenset()  # pages that may be published however few people viewed them
    linked_from: Mapping[str, float] = field(default_factory=dict)  # page: the share of pages that lead to it
    closed: frozenset[str] = frozenset()  # not among `pages`, since the server refuses or lacks them

    @classmethod
    def from_lists(cls, visits: Iterable[Iterable[object]], **details: Any) -> Self:
        """One list of pages per visit, in click order."""
        rows = []
        for visit in visits:
            if isinstance(visit, str):
                raise UsageError("Each visit must be a list of pages, not one string.")
            rows.append([str(page) for page in visit])
        addresses: dict[str, int] = {}
        views = [addresses.setdefault(address, len(addresses)) for address in chain.from_iterable(rows)]
        offsets = np.cumsum([0, *map(len, rows)])
        return cls(list(addresses), offsets, np.array(views, np.int32), **details)._named()

    @classmethod
    def from_matrix(cls, matrix: Any, pages: Iterable[object] | None = None, **details: Any) -> Self:
        """A SciPy or NumPy matrix with a row per visit and a column per page; above zero means viewed."""
        viewed = sparse.csr_array(sparse.csr_array(matrix) > 0)
        names = [str(page) for page in (range(viewed.shape[1]) if pages is None else pages)]
        if len(names) != viewed.shape[1]:
            raise UsageError(f"The matrix has {viewed.shape[1]} columns but {len(names)} page names.")
        visits = cls(names, viewed.indptr.astype(np.int64), viewed.indices.astype(np.int32), False, **details)
        return visits._named()

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        visitor: str = "visitor",
        page: str = "page",
        time: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
    ) -> Self:
        """A data frame with a row per view. With times, a 30-minute pause ends a visit."""
        import pyarrow as pa

        from bayleaf.engine.times import are_dates, seconds_of

        columns = [visitor, page]
        if time or "time" in frame.columns:
            columns.append(time or "time")
        if missing := [name for name in columns if name not in frame.columns]:
            raise UsageError(f"The data frame has no column {missing[0]!r}. Name it: visitor=, page=, time=.")
        table = pa.table([pa.array(frame[name], from_pandas=True) for name in columns], columns).drop_null()
        owners, addresses = (table[name].combine_chunks().dictionary_encode() for name in (visitor, page))
        who, views = np.asarray(owners.indices), np.asarray(addresses.indices, np.int32)
        seconds = seconds_of(table[columns[2]], date_order) if len(columns) == 3 else np.zeros(len(who))
        dated = len(columns) == 3 and are_dates(table[columns[2]])
        given = [str(address) for address in addresses.dictionary.to_pylist()]
        names = _on_their_hosts(given, PageRule())
        order = np.lexsort((seconds, who))
        order = order[np.array(list(map(bool, names)), bool)[views[order]]]
        who, views, seconds = who[order], views[order], seconds[order]
        marks = np.array(list(map(query_marks, given)), np.int32)[views] | step_marks(who, seconds * dated)
        unknown = np.zeros(len(who), np.int32)
        viewed = Requests(views, who, who, seconds, marks, unknown - 1, unknown)
        evidence = Evidence(given, viewed, Requests.none()).renamed([name or "/" for name in names])
        verdict = judge(evidence, PageRule())
        warn(verdict.warnings)
        return cls.from_verdict(verdict, timed=dated)

    @classmethod
    def from_verdict(cls, verdict: Verdict, timed: bool = True, by_visitor: bool = False) -> Self:
        """The views of the pages that may be published, by visitor. A pause ends a visit."""
        names, views = verdict.evidence.pages, verdict.evidence.views
        listed = verdict.published & (verdict.evidence.views_per_page > 0) | verdict.indexed
        if not (kept := listed[views.pages]).all():
            views = views.where(kept)
        pause = VISIT_PAUSE_SECONDS if timed and not by_visitor else np.inf
        views, firsts = _without_box(views, visit_starts(views.visitors, views.times, pause))
        people = views.people[firsts]
        return cls(
            names,
            np.append(firsts, len(views.pages)),
            views.pages,
            starts=views.times[firsts] if timed else None,
            visitors=(np.cumsum(np.bincount(people) > 0, dtype=np.int32) - 1)[people],
            gone=frozenset(compress(names, verdict.gone & listed)),
            rule=verdict.rule,
            public=frozenset(compress(names, verdict.indexed)),
            linked_from=verdict.linked_from(),
            closed=frozenset(compress(names, verdict.closed & ~listed)),
        ).over(sorted(compress(names, listed)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, visit: int) -> list[str]:
        visit = range(len(self))[visit]
        return [self.pages[page] for page in self.views[self.offsets[visit] : self.offsets[visit + 1]]]

    def __repr__(self) -> str:
        return f"<Visits: {len(self):,} visits, {len(self.pages):,} pages>"

    @cached_property
    def matrix(self) -> "sparse.csr_array[np.bool_]":
        """Visits by pages, true where viewed, with sorted indices."""
        shape = (len(self), len(self.pages))
        offsets = self.offsets.astype(_index_type(len(self.views)))
        matrix = sparse.csr_array((np.ones(len(self.views), bool), self.views.copy(), offsets), shape)
        matrix.sum_duplicates()
        return cast("sparse.csr_array[np.bool_]", matrix)

    @cached_property
    def views_per_page(self) -> Ints:
        return np.bincount(self.views, minlength=len(self.pages))

    @cached_property
    def visits_per_page(self) -> Ints:
        return np.bincount(self.matrix.indices, minlength=len(self.pages))

    @cached_property
    def visitors_per_page(self) -> Ints:
        if self.visitors is None:
            return self.visits_per_page
        owners = np.repeat(self.visitors.astype(np.int32), np.diff(self.matrix.indptr))
        shape = (len(self.pages), int(self.visitors.max(initial=0)) + 1)
        return np.diff(sparse.csr_array((self.matrix.data, (self.matrix.indices, owners)), shape).indptr)

    def take(self, rows: Ints) -> Self:
        """These visits only, over the same pages."""
        lengths = np.diff(self.offsets)[rows]
        offsets = np.concatenate(([0], np.cumsum(lengths)))
        kind = _index_type(max(len(self.views), offsets[-1]))
        positions = np.repeat((self.offsets[rows] - offsets[:-1]).astype(kind), lengths)
        positions += np.arange(offsets[-1], dtype=kind)
        return replace(
            self,
            offsets=offsets,
            views=self.views[positions],
            starts=None if self.starts is None else self.starts[rows],
            visitors=None if self.visitors is None else self.visitors[rows],
        )

    def as_sets(self) -> Self:
        """The same visits, with each one's pages once and in rising order."""
        return replace(self, offsets=self.matrix.indptr, views=self.matrix.indices, ordered=False)

    def shuffled(self) -> Self:
        """The visits in a random order that depends on what they hold, not on how they came."""
        visits = self if self.ordered else self.as_sets()
        random = np.random.default_rng(0)
        lengths = np.diff(visits.offsets)
        places = np.arange(len(visits.views)) - np.repeat(visits.offsets[:-1], lengths)
        keys = random.integers(2**63, size=(2, max(len(self.pages), lengths.max(initial=0))), dtype=np.uint64)
        sums = np.cumsum(np.append(np.uint64(0), keys[0, visits.views] * keys[1, places]))
        by_content = np.argsort(np.diff(sums[visits.offsets]), kind="stable")
        return visits.take(random.permutation(by_content))

    def over(self, pages: Sequence[str]) -> Self:
        """The same visits, numbered by `pages`. Views of other pages are dropped; every visit stays."""
        return self._renumbered(self.pages, pages)

    def most_viewed(self, limit: int | None = None, min_visitors: int = 1) -> Self:
        """The same visits over the pages worth modelling, numbered by popularity."""
        if limit is not None and limit < 1:
            raise UsageError("Keep at least one page.")
        if not len(self.views) and not self.public:
            raise BayleafError("There are no page views to learn from.")
        enough = (self.visitors_per_page >= max(min_visitors, 1)).tolist()
        shared = [number for number, page in enumerate(self.pages) if enough[number] or page in self.public]
        if not shared:
            raise BayleafError(
                f"No page was seen by {min_visitors} or more visitors. "
                "Bring more visits, or lower `min_visitors=`."
            )
        return self.by_popularity(shared, limit)

    def by_popularity(self, among: Iterable[int] | None = None, limit: int | None = None) -> Self:
        """The same visits with their pages renumbered: most viewed first, and ties by name."""
        counts = self.visits_per_page.tolist()
        ranked = sorted(among or range(len(counts)), key=lambda page: (-counts[page], self.pages[page]))
        return self.over([self.pages[page] for page in ranked[:limit]])

    def keeping(self, kept: Flags) -> Self:
        """Only the views flagged in `kept`; every visit stays."""
        if kept.all():
            return self
        before = np.zeros(len(kept) + 1, _index_type(len(kept)))
        np.cumsum(kept, out=before[1:], dtype=before.dtype)
        return replace(self, offsets=before[self.offsets].astype(np.int64), views=self.views[kept])

    def settled(self, rule: PageRule, known: Sequence[str] = ()) -> tuple[Self, list[str]]:
        """Lists of visits, with the names that only all of them together can settle, and warnings.

        Nothing shows how their pages were reached, so none is judged. `known` names, if any, are followed.
        """
        names, rule, warnings = settle_host(self.pages, self.views_per_page, rule)
        if not known and (keys := unshared_parameters(names, self.visitors_per_page, rule.keeps)):
            rule = replace(rule, drop_parameters=(*rule.drop_parameters, *keys))
            names = [without(keys, name) for name in names]
        names = one_spelling(names, self.views_per_page, set(known))
        return replace(self, rule=rule).renamed(names), warnings

    def renamed(self, names: Sequence[str | None]) -> Self:
        """A new name for each page, or None to drop it.

        Where pages become one, it has the title and content of the most viewed, and is gone if all are.
        """
        rising = np.argsort(self.views_per_page, kind="stable").tolist()
        pairs = [(self.pages[page], name) for page in rising if (name := names[page])]
        pages = sorted({name for _, name in pairs})
        return replace(
            self._renumbered(names, pages),
            titles={name: self.titles[page] for page, name in pairs if page in self.titles},
            content={name: self.content[page] for page, name in pairs if page in self.content},
            public=frozenset(name for page, name in pairs if page in self.public),
            linked_from={name: self.linked_from[page] for page, name in pairs if page in self.linked_from},
            gone=frozenset(pages).difference(name for page, name in pairs if page not in self.gone),
        )

    def _named(self) -> Self:
        """From addresses to page names, as the readers go."""
        visits, warnings = self.renamed(_on_their_hosts(self.pages, self.rule)).settled(self.rule)
        warn(warnings, depth=2)
        # Titles and the like may have been given under the final names.
        return replace(visits, titles={**self.titles, **visits.titles}, gone=self.gone | visits.gone)

    def _renumbered(self, names: Sequence[str | None], pages: Sequence[str]) -> Self:
        numbers: dict[str | None, int] = {page: number for number, page in enumerate(pages)}
        views = np.array([numbers.get(name, -1) for name in names], np.int32)[self.views]
        return replace(self, pages=pages, views=views).keeping(views >= 0)


def visit_starts(visitors: Ints, times: Floats, pause: float = VISIT_PAUSE_SECONDS) -> Ints:
    """Where each visit begins, among views that come by visitor and then by time."""
    begins = np.ones(len(times), bool)
    begins[1:] = (visitors[1:] != visitors[:-1]) | (np.diff(times) >= pause)
    return np.flatnonzero(begins)


def step_marks(visitors: Ints, times: Floats) -> Ints:
    """`STEP` for each of those views that does not begin a visit."""
    marks = np.full(len(times), STEP, np.int32)
    marks[visit_starts(visitors, times)] = 0
    return marks


def _without_box(views: Requests, firsts: Ints) -> tuple[Requests, Ints]:
    """The views and where visits begin, so that no list is confirmed by the clicks that it drew.

    A page that the box led to is left out. If its reader went on from there, a new visit begins.
    """
    if not (caused := views.having(BY_BOX)).any():
        return views, firsts
    begins = np.zeros(len(caused), bool)
    begins[firsts] = True
    follows = ~begins & ~caused & ((views.links < 0) | (views.links == np.roll(views.pages, 1)))
    leads_on = caused & np.roll(follows, -1)
    kept = np.flatnonzero(~caused)
    return views.where(kept), np.flatnonzero(np.diff(np.cumsum(begins | leads_on)[kept], prepend=0))


def _on_their_hosts(addresses: Sequence[str], rule: PageRule) -> list[str | None]:
    """The name of each, as //host/path where the host is known."""
    parts = [(host, rule.name_on_host(rest)) for host, rest in map(split_host, addresses)]
    return [name and qualified(host, name) for host, name in parts]


def _index_type(largest: int) -> type[np.signedinteger[Any]]:
    return np.int32 if largest < 2**31 else np.int64
