"""A history's part in a reading: it joins the stored hits to the new ones, and stores them all again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from itertools import compress
from pathlib import Path

import numpy as np

from bayleaf.datasets.clicks.executors.local import Execution, build_partitions, filter_logs
from bayleaf.datasets.clicks.history.files import KnownFiles
from bayleaf.datasets.clicks.history.merging import merged, within_limits
from bayleaf.datasets.clicks.history.names import Decoys, public_pages
from bayleaf.datasets.clicks.history.storage import ARCHIVE, Stored, claimed, save
from bayleaf.datasets.clicks.hits import Hits
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.planning import Log, plan
from bayleaf.datasets.clicks.report import Report
from bayleaf.datasets.clicks.sessions.joining import Traffic
from bayleaf.datasets.clicks.sessions.partitions import SessionOptions
from bayleaf.datasets.clicks.sources import Source
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.addresses import qualified, site_of, split_host
from bayleaf.engine.pages.publishing.titles import usual_titles
from bayleaf.engine.pages.publishing.verdict import Verdict, judge
from bayleaf.engine.progress import Progress
from bayleaf.engine.times import Times

VEILED = "pages whose names were not kept"
_HITS_PER_PARTITION = 200_000


@contextmanager
def opened_history(
    options: ReadOptions, sources: Sequence[Source], named: Iterable[str]
) -> Iterator["History | None"]:
    """`named` are the addresses that the site's content vouches for."""
    if not options.history:
        yield None
        return
    folder = Path(options.history)
    own = (folder / ARCHIVE).resolve()
    with claimed(folder, create=bool(sources)) as stored:
        yield History(folder, stored, [source for source in sources if source.path != own], options, named)


class History:
    """Its steps are `plan`, `run` and `judge`. The folder changes only at the end of the last."""

    def __init__(
        self,
        folder: Path,
        stored: Stored,
        sources: Sequence[Source],
        options: ReadOptions,
        named: Iterable[str],
    ) -> None:
        self._folder, self._stored, self._options, self._named = folder, stored, options, named
        # A log is empty just after its rotation.
        self._sources = [source for source in sources if source.size != 0 or not stored.method]
        filters = repr((options.rule, options.visitor_rule, options.site, options.keep_bots)).encode()
        if stored.options != (digest := blake2b(filters, digest_size=8).hexdigest()):
            stored.options, stored.files = digest, {}  # they may have lines that count now
        if stored.rewrite != list(options.rule.rewrite):
            stored.rewrite, stored.outdated = list(options.rule.rewrite), set(stored.pages)
        self._filters = replace(options.rule, rewrite=())
        self._files = KnownFiles(stored.files, self._sources)
        self._decoys = Decoys(stored.decoys, stored.salt)
        self._has_new_hits = False
        self._names: dict[int, str] = {}  # of the pages that are wanted, under today's settings
        self._titles = defaultdict(bytes, {number: title.encode() for number, title in stored.titles.items()})

    def plan(self, report: Report, progress: Progress) -> list[Log]:
        """The logs, or their parts, that have not been read."""
        sources = self._files.worth_planning(self._sources)
        logs, lists = plan(sources, self._options, report, progress) if sources else ([], [])
        if lists or not all(log.profile.timed for log in logs):
            raise BayleafError(f"`history=` needs dates, and {report.subject} has none.")
        self._stored.files = self._files.extents(report.skipped)
        if self._stored.method:
            report.formats[str(self._folder)] = "history"
        return self._files.new_parts(logs)

    def method(self, new: SessionOptions) -> SessionOptions:
        """How to follow visitors through the new logs and all earlier ones."""
        earlier = self._stored.method or new
        from_server = earlier.from_server or new.from_server
        self._stored.method = replace(
            new,
            from_server=from_server,
            find_crawlers=from_server and not self._options.keep_bots,
            referrers=earlier.referrers or new.referrers,
            page_referrers=earlier.page_referrers or new.page_referrers,
        )
        return self._stored.method

    def run(self, logs: Sequence[Log], method: SessionOptions, progress: Progress) -> Execution:
        """All new lines are stored. The period only chooses what is learned from."""
        stored, options = self._stored, self._options
        (parts,), tallies, labels = filter_logs(logs, replace(options, since=None, until=None), 1, progress)
        progress.step("Adding to the history")
        self._has_new_hits = bool(logs)
        stored.hits = within_limits(merged(stored.hits, Hits.joined(parts), stored.salt))
        del parts
        asked = set(np.unique(stored.hits["page"]).tolist())
        stored.pages = {page: name for page, name in (stored.pages | labels.pages).items() if page in asked}
        stored.outdated = stored.outdated.intersection(stored.pages).difference(labels.pages)
        self._titles.update(labels.titles)

        unveiled = self._decoys.unveiled(stored.pages, [*labels.pages.values(), *self._named])
        wanted = ((page, self._renamed(name, page in stored.outdated)) for page, name in unveiled.items())
        self._names = dict(sorted((page, name) for page, name in wanted if name))
        labels.pages, labels.titles = {page: unveiled[page] for page in self._names}, self._titles
        hits = self._wanted(stored.hits)
        partitions = [[each] for each in hits.split(len(hits) // _HITS_PER_PARTITION + 1)]
        return Execution(build_partitions(partitions, method, progress), tallies, labels)

    def judge(self, traffic: Traffic) -> Verdict:
        """Only the verdict tells which names and titles may be stored."""
        stored, evidence = self._stored, traffic.evidence
        verdict = judge(evidence.renamed(list(self._names.values())), self._options.rule, (), self._named)
        veiled = self._decoys.among(verdict.evidence.pages) & verdict.published
        verdict = verdict._replace(
            withheld=verdict.withheld | {VEILED: veiled}, indexed=verdict.indexed & ~veiled
        )
        stored.pages = self._decoys.storable(stored.pages, list(self._names), evidence, verdict)
        public = set(compress(verdict.evidence.pages, public_pages(verdict)))
        titles = usual_titles(verdict.evidence, traffic.titles) if self._titles else {}
        stored.titles = {
            number: self._titles[number].decode(errors="replace")
            for page, number in titles.items()
            if page in public
        }
        if len(stored.hits):
            save(stored, self._folder, self._has_new_hits)
        return verdict

    def _renamed(self, name: str, is_outdated: bool) -> str | None:
        """What is excluded today is left out of earlier days too, but stays in the folder."""
        rule, site, (host, path) = self._options.rule, self._options.site, split_host(name)
        if site and host not in ("", site_of(site)):
            return None
        if not (is_outdated or rule.include or rule.exclude or rule.drop_parameters):
            return name
        renamed = (rule if is_outdated else self._filters).name_on_host(path)
        return renamed and qualified(host, renamed)

    def _wanted(self, hits: Hits) -> Hits:
        unwanted = np.fromiter(self._stored.pages.keys() - self._names.keys(), np.uint64)
        kept, (since, until) = ~np.isin(hits["page"], unwanted), self._options.period
        times = Times(hits["time"], np.zeros(len(hits)))
        if since:
            kept &= since.passed(times)
        if until:
            kept &= ~until.passed(times)
        return hits if kept.all() else hits.where(np.flatnonzero(kept))
