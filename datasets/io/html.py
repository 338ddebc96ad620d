"""What a web page says, without its menus."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urljoin

from lxml import etree
from lxml.etree import _Element as Element
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.packing import read_bytes
from bayleaf.engine.files import StrPath
from bayleaf.engine.pages.content import PageContent, PageRecord

MAX_PAGE_BYTES = 2_000_000  # the rest of a longer page is ignored
MAX_TEXT_CHARACTERS = 10_000
_MAX_ELEMENTS = 20_000
_MAX_HEADINGS = 100
# The parser is quadratic in a tag's attributes.
_HUGE_TAG = re.compile(r"""<(\w++)(?:\s++(?:[^<>"'\s]++|"[^"]*+"|'[^']*+')++){500,}+""")
_NOINDEX = re.compile(r"\bnoindex\b|(^|,)\s*none\b", re.IGNORECASE)
_ROBOTS = ("robots", "googlebot")
_REFRESH = re.compile(r"""\s*[01]\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([\w :+.,/-]{8,40})"')
_PUBLISHED = ("article:published_time", "datepublished", "date", "dc.date", "dcterms.created", "pubdate")
# A page that asks for a password and says little else stands before a private one.
_DOOR_CHARACTERS = 500
_PASSWORD = etree.XPath("//input[@type='password'][ancestor::main or ancestor::article or count(//a) < 10]")
_FURNITURE = etree.XPath(
    "//*[self::nav or self::aside or self::footer or self::dialog or self::header[parent::body]"
    " or @role='navigation' or @role='banner' or @role='contentinfo'][not(.//main)]"
)


def summarise_html(html: str | bytes, encoding: str | None = None) -> PageContent:
    """A page's title, headings and main text. `encoding` is the one that its server declared."""
    return _summarise(document := parse_html(html, encoding), _meta(document))


def read_page(path: StrPath) -> PageContent:
    return summarise_html(read_bytes(path, MAX_PAGE_BYTES, start_only=True))


def all_text(html: str) -> str:
    """The text of a fragment, such as a product's description."""
    return _text(parse_html(html), main_content=False)


def summarise_fragment(html: str) -> PageContent:
    """For an article on its own, which has no menus, and has line breaks between its blocks."""
    document = parse_html(html.replace("<br", " <br"))
    headings = [_line(heading.xpath("string()")) for heading in document.iter("h1", "h2", "h3")]
    text = _line(document.xpath("string()"), MAX_TEXT_CHARACTERS)
    return PageContent(_line(document.xpath("string(//h1)")), tuple(headings[:_MAX_HEADINGS]), text)


def page_record(document: Element, address: str) -> PageRecord:
    """A page with what it says about itself. This takes the menus out of `document`."""
    meta = _meta(document)
    moved = _REFRESH.match(meta.get("refresh", ""))
    canonical = meta.get("canonical") or (moved[1] if moved else meta.get("og:url", ""))
    content = _summarise(document, meta)
    is_door = len(content.text) < _DOOR_CHARACTERS and bool(_PASSWORD(document))
    return PageRecord(
        address,
        PageContent() if moved else replace(content, image=resolved(address, content.image)),
        resolved(address, canonical),
        hidden=bool(moved) or is_door or says_noindex(*(meta.get(name, "") for name in _ROBOTS)),
        short_link=resolved(address, meta.get("shortlink", "")),
    )


def says_noindex(*directives: str) -> bool:
    return any(map(_NOINDEX.search, directives))


def resolved(address: str, link: str) -> str:
    """Where a link on the page at this address leads. Empty unless that is on the web."""
    with suppress(ValueError):
        if link and re.match("https?://|/", url := urljoin(address, link.strip()), re.IGNORECASE):
            return url
    return ""


def _summarise(document: Element, meta: dict[str, str]) -> PageContent:
    title = _line(document.xpath("string(//title)")) or _line(document.xpath("string(//h1)"))
    for element in [*_FURNITURE(document), *_link_bars(document)]:
        element.clear(keep_tail=True)
    text = _line(_text(document, main_content=True), MAX_TEXT_CHARACTERS)
    found = list(document.iter("h1", "h2", "h3"))[:_MAX_HEADINGS]
    headings = (_line(heading.xpath("string()")) for heading in found)
    # A page that scripts fill in has only its description.
    text = text or _line(meta.get("description", ""), MAX_TEXT_CHARACTERS)
    times = document.xpath("//time/@datetime")  # a page with many lists other pages
    date = next(filter(None, map(meta.get, _PUBLISHED)), times[0] if 0 < len(times) < 3 else "")
    return PageContent(
        title,
        tuple(heading for heading in headings if heading and heading in text),
        text,
        meta.get("og:image") or meta.get("twitter:image", ""),
        iso_dates([date])[0] if date else "",
    )


def _meta(document: Element) -> dict[str, str]:
    """The values of <meta> and <link> by name. The first counts, but all directives to robots do."""
    meta = {"datepublished": document.get("published", "")}
    for element in document.xpath("//meta[not(parent::noscript)] | //link"):
        names = map(element.get, ("property", "name", "itemprop", "http-equiv", "rel"))
        name = next(filter(None, names), "").strip().lower()
        value = element.get("content") or element.get("href", "")
        meta[name] = f"{meta.get(name, '')},{value}" if name in _ROBOTS else meta.get(name) or value
    return meta


def parse_html(html: str | bytes, encoding: str | None = None) -> Element:
    """lxml bounds the depth. On deeper nesting, the text extractor's own parser takes quadratic time."""
    html = html[:MAX_PAGE_BYTES]
    if isinstance(html, bytes):
        declared = encoding and map_encoding_to_html5(encoding, fallback_utf8=False)
        other = declared or detect_encoding(html, from_html_meta=True) or "cp1252"
        html = bytes_to_str(html, "utf-8", fallback_encodings=[other])
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    document: Element | None = etree.fromstring(_HUGE_TAG.sub(r"<\1", html).encode(errors="replace"), parser)
    if document is None:
        return etree.Element("html")
    if published := _LINKED_DATE.search(html):  # in a script, which is taken out next
        document.set("published", published[1])
    etree.strip_elements(document, "script", "style", "svg", with_tail=False)
    for surplus in list(document.iter())[_MAX_ELEMENTS:]:
        if (parent := surplus.getparent()) is not None:
            parent.remove(surplus)
    return document


def _link_bars(document: Element) -> list[Element]:
    """Menus that are not marked as such: three links or more, with no words between them."""
    parents = Counter(link.getparent() for link in document.iter("a"))
    return [
        parent
        for parent, links in parents.items()
        if parent is not None
        and 3 <= links == sum(child.tag != "br" for child in parent)
        and not any(map(str.isalpha, "".join(parent.xpath("text()"))))
    ]


def _text(document: Element, main_content: bool) -> str:
    html = etree.tostring(document, method="html", encoding="unicode")
    return extract_plain_text(
        html, main_content=main_content, list_bullets=False, alt_texts=False, comments=False
    )


def _line(text: str, limit: int = 300) -> str:
    return " ".join(text[: 20 * limit].split())[:limit]
