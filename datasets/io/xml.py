"""Reads XML as feeds and exports really come, and never what an entity points to."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import urljoin

from lxml import etree
from lxml.etree import _Element as Element

from bayleaf.datasets.io.tables import Table, table_of_records
from bayleaf.engine.errors import BayleafError

_ROOT = re.compile(
    rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!(?!--)[^>]*+>|]>)*+<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL
)
_REPEATED = ("category", "subject", "excluded_destination")
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 27), *range(28, 32)])
_LOOSE_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:]]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)


def root_name(data: bytes) -> str:
    """The name of the first element, in lower case. Empty if this is neither XML nor HTML."""
    found = _ROOT.match(data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe"))
    return found[1].decode().lower() if found else ""


def elements(
    data: bytes, name: object, tags: Sequence[str], encoding: str | None = None
) -> Iterator[Element]:
    """The outermost elements of these names. Each is emptied after its turn, to save memory."""
    if b"\0" not in data[:100]:  # shops and blogs write control characters and HTML's entities unescaped
        data = data.removeprefix(b"\xef\xbb\xbf").lstrip().translate(None, _CONTROLS)
        data = _LOOSE_AMPERSAND.sub(lambda found: b"&amp;" if found[0] == b"&" else found[0], data)
    tags = [f"{{*}}{tag}" for tag in tags]
    try:
        for _, element in etree.iterparse(
            io.BytesIO(data), tag=tags, encoding=encoding, resolve_entities=False
        ):
            if next(element.iterancestors(*tags), None) is None:
                yield element
                element.clear()
    except (etree.XMLSyntaxError, LookupError) as error:
        raise BayleafError(f"{name} is damaged, or is not an XML feed: {error}") from None


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None or not len(element):
        return "" if element is None else (element.text or "").strip()
    return " ".join(map(str, element.itertext())).strip()


def parse_feed(data: bytes, name: object, encoding: str | None = None) -> Table:
    """RSS, Atom, or a plain list of products or ads, with a row for each."""
    items = elements(data, name, ("item", "entry", "product", "offer", "ad"), encoding)
    table = table_of_records(((item.sourceline or 0, _record(item)) for item in items), name)
    if not table.rows:
        raise BayleafError(f"{name} is XML or HTML with no <item> or <entry> in it, so it is not a feed.")
    return table


def _record(item: Element) -> dict[str, str]:
    record: dict[str, str] = {}
    # Merchant's own g:title comes first, to overrule the feed's title. Later links lead to translations.
    for child in sorted(item.iterchildren("{*}*"), key=lambda child: "base.google.com" not in str(child.tag)):
        key, link = local_name(child), child.get("href") or child.get("url")
        if link and re.search("image|thumbnail", f"{key} {child.get('type')} {child.get('medium')}"):
            record.setdefault("image", link)
        elif "/mrss" not in str(child.tag) and (not link or _leads_to_page(child)):
            inner = child.find("{*}content") if len(child) else None  # of a structured title or description
            value = text_of(child if inner is None else inner) or child.get("term")
            if value := value or (link and _absolute(child.base, link)):
                is_more = key in _REPEATED and 0 < len(record.get(key, "")) < 10_000
                record[key] = f"{record[key]}, {value}" if is_more else record.get(key, value)
    return {str(key).rpartition("}")[2]: value for key, value in item.items()} | record


def _leads_to_page(link: Element) -> bool:
    return link.get("rel", "alternate") == "alternate" and "html" in link.get("type", "html")


def _absolute(base: str | None, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base or "", link)
    return link
