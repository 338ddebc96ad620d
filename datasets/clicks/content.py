"""The content's part in a reading. It is read before the clicks, since it says which pages are public."""

from collections.abc import Iterator
from dataclasses import replace

from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.report import Report
from bayleaf.engine.content import no_visits, titles_for, with_content
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.pages.addresses import site_of, split_host
from bayleaf.engine.pages.content import SiteContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import some_of
from bayleaf.engine.visits import Visits

HIDDEN = "draft or noindex"
NOT_IN_CONTENT = "not in the content"


class ContentJoin:
    """Iterating gives the addresses of the public pages."""

    def __init__(self, options: ReadOptions, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._content, self._formats, self._notes = SiteContent([]), dict[str, str](), list[str]()
        if options.content:
            from bayleaf.datasets.content.reading import ContentReader

            reader = ContentReader(options.fetch, options.allow_private, options.encoding, progress)
            records, hosts = reader.read(options.content).records, ("", site_of(options.site or ""))
            self._content = SiteContent(
                each for each in records if not options.site or split_host(each.address)[0] in hosts
            )
            self._formats, self._notes = reader.formats, reader.notes
        elif options.only_content or options.fetch:
            raise UsageError("`only_content=` and `fetch=` need `content=`.")

    def __iter__(self) -> Iterator[str]:
        return iter(self._content)

    def join(self, visits: Visits | None, report: Report) -> Visits:
        """The visits with their content and titles. Views that go are added to the report's account."""
        options = self._options
        joined = no_visits(options.rule) if visits is None else visits
        if options.content:
            before, joined = joined, with_content(joined, self._content, options.only_content)
            report.formats |= self._formats
            report.warnings += self._notes
            if lost := len(before.views) - len(joined.views):
                report.dropped[NOT_IN_CONTENT if options.only_content else HIDDEN] += lost
            if len(before) and joined.content.keys().isdisjoint(before.pages):
                report.warnings.append(
                    f"No page of the content was viewed. It has {some_of(list(joined.content), 2)}, and the "
                    f"visits have {some_of(before.pages, 2)}. Are they of the same site?"
                )
        if options.titles:
            from bayleaf.datasets.content.reading import read_titles

            titles = titles_for(joined, read_titles(options.titles, self._progress))
            if not titles:
                raise BayleafError(f"{options.titles} has no title for any page that was viewed.")
            joined = replace(joined, titles={**joined.titles, **titles})
        return joined
