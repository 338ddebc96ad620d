"""Product feeds in XML (RSS, Atom, and plain lists of ads) as tables."""

import io
from collections.abc import Iterator

from lxml import etree

from bayleaf.datasets.io.tables import Table, table_of_records
from bayleaf.engine.errors import BayleafError

_RECORDS = [f"{{*}}{tag}" for tag in ("item", "entry", "product", "offer", "ad")]


def parse_feed(data: bytes, name: object, encoding: str | None = None) -> Table:
    try:
        table = table_of_records(_records(data, name, encoding), name)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise BayleafError(f"{name} is damaged, or is not an XML feed: {error}") from None
    if not table.rows:
        raise BayleafError(
            f"{name} is XML or HTML with no <item> or <entry> in it, so it is not a feed of ads."
        )
    return table


def _records(data: bytes, name: object, encoding: str | None) -> Iterator[tuple[int, dict[str, str]]]:
    source = io.BytesIO(data.lstrip())
    for _, item in etree.iterparse(source, tag=_RECORDS, encoding=encoding, resolve_entities=False):
        if item.getroottree().getroot().tag == "taxonomy":
            raise BayleafError(f"{name} is a taxonomy, not an export of ads.")
        if next(item.iterancestors(*_RECORDS), None) is not None:
            continue
        record = {key.rpartition("}")[2]: value for key, value in item.items()}
        # Merchant's own g:title comes last, to overrule the feed's title.
        for child in sorted(item.iterchildren("{*}*"), key=lambda child: "base.google.com" in str(child.tag)):
            content = child.find("{*}content")  # of a structured title or description
            text = " ".join(map(str, (child if content is None else content).itertext())).strip()
            value = text or (child.get("href") if child.get("rel", "alternate") == "alternate" else None)
            if value:
                record[str(child.tag).rpartition("}")[2]] = value
        yield item.sourceline or 0, record
        item.clear()
