"""What is known of a page apart from its visits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, slots=True)
class PageContent:
    title: str = ""
    headings: tuple[str, ...] = ()  # and tags
    text: str = ""
    image: str = ""  # its address
    date: str = ""  # when it was published, as 2025-03-18


@dataclass(frozen=True, slots=True)
class PageRecord:
    """What one source says about one address."""

    address: str
    content: PageContent = PageContent()
    canonical: str = ""  # the address that this one is a duplicate of
    hidden: bool = False  # a draft, marked noindex, or only a redirect
    guessed: bool = False  # the address comes from a file's name, and the site may serve it elsewhere
    short_link: str = ""  # another address of it, such as /?p=123 or /node/12


class SiteContent(Mapping[str, PageContent]):
    """The content of a site's public pages, by their addresses as the sources spell them."""

    def __init__(self, records: Iterable[PageRecord]) -> None:
        self.records = list(records)

    @cached_property
    def _pages(self) -> dict[str, PageContent]:
        hidden = {record.address for record in self.records if record.hidden}
        return combined((each.address, each.content) for each in self.records if each.address not in hidden)

    def __getitem__(self, address: str) -> PageContent:
        return self._pages[address]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pages)

    def __len__(self) -> int:
        return len(self._pages)

    def __repr__(self) -> str:
        return f"<SiteContent: {len(self):,} pages>"


def combined(pages: Iterable[tuple[str, PageContent]]) -> dict[str, PageContent]:
    """One content a page. The first with a title leads, others fill its gaps, and the longest text wins."""
    known: dict[str, PageContent] = {}
    for page, content in pages:
        if earlier := known.get(page):
            first, second = (earlier, content) if earlier.title else (content, earlier)
            content = PageContent(
                first.title,
                first.headings or second.headings,
                max(first.text, second.text, key=len),
                first.image or second.image,
                first.date or second.date,
            )
        known[page] = content
    return known
