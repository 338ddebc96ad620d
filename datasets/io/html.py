"""What a web page says, without its menus."""

import re
from collections import Counter

from lxml import etree
from lxml.etree import _Element as Element
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from bayleaf.datasets.io.packing import read_bytes
from bayleaf.engine.files import StrPath
from bayleaf.engine.pages.content import PageContent

MAX_PAGE_BYTES = 2_000_000  # the rest of a longer page is ignored
MAX_TEXT_CHARACTERS = 10_000
_MAX_ELEMENTS = 20_000
_MAX_HEADINGS = 100
_HUGE_TAG = re.compile(r"<(\w++)\s[^<>]{5000,}+>")  # the parser is quadratic in a tag's attributes
_FURNITURE = etree.XPath(
    "//*[self::nav or self::aside or self::footer or self::dialog or self::header[parent::body]"
    " or @role='navigation' or @role='banner' or @role='contentinfo'][not(.//main)]"
)


def summarise_html(html: str | bytes, encoding: str | None = None) -> PageContent:
    """A page's title, headings and main text. `encoding` is the one that its server declared."""
    return summarise(_parse(html, encoding))


def read_page(path: StrPath) -> PageContent:
    return summarise(parse_file(path))


def all_text(html: str) -> str:
    """The text of a fragment, such as a product's description."""
    return _text(_parse(html), main_content=False)


def parse_file(path: StrPath) -> Element:
    return _parse(read_bytes(path, MAX_PAGE_BYTES, start_only=True))


def canonical_url(document: Element) -> str:
    return str(document.xpath("string(//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)"))


def summarise(document: Element) -> PageContent:
    """This takes the menus out of `document`."""
    title = _line(document.xpath("string(//title)")) or _line(document.xpath("string(//h1)"))
    for element in [*_FURNITURE(document), *_link_bars(document)]:
        element.clear(keep_tail=True)
    text = _line(_text(document, main_content=True), MAX_TEXT_CHARACTERS)
    found = list(document.iter("h1", "h2", "h3"))[:_MAX_HEADINGS]
    headings = (_line(heading.xpath("string()")) for heading in found)
    # A page that scripts fill in has only its description.
    text = text or _line(document.xpath("string(//meta[@name='description']/@content)"), MAX_TEXT_CHARACTERS)
    return PageContent(title, tuple(heading for heading in headings if heading and heading in text), text)


def _parse(html: str | bytes, encoding: str | None = None) -> Element:
    """lxml bounds the depth. On deeper nesting, the text extractor's own parser takes quadratic time."""
    html = html[:MAX_PAGE_BYTES]
    if isinstance(html, bytes):
        declared = encoding and map_encoding_to_html5(encoding, fallback_utf8=False)
        other = declared or detect_encoding(html, from_html_meta=True) or "cp1252"
        html = bytes_to_str(html, "utf-8", fallback_encodings=[other])
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    document: Element | None = etree.fromstring(_HUGE_TAG.sub(r"<\1>", html).encode(errors="replace"), parser)
    if document is None:
        return etree.Element("html")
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
