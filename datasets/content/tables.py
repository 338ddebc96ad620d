"""Pages from a table with a row for each: a list of pages, a crawler's or a shop's export, or a feed."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from bayleaf.datasets.content.marks import is_mark, marked_cells
from bayleaf.datasets.io import cells
from bayleaf.datasets.io.cells import Values, first, values_of
from bayleaf.datasets.io.column_names import PAGE_COLUMNS, TITLE_COLUMNS
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.html import MAX_TEXT_CHARACTERS, resolved
from bayleaf.datasets.io.tables import Table, fold
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.content import PageContent, PageRecord
from bayleaf.engine.text import some_of

_FIELDS = {  # their columns as `fold` spells them, the preferred first
    "address": f"""page origlink permalink url link address loc finalurl landingpage canonicallink producturl
        productlink href {PAGE_COLUMNS} 商品url 商品ページurl リンク guid""",
    "handle": "handle urlhandle",
    "slug": "slug postname",
    "id": "id sku",
    "title": f"{TITLE_COLUMNS} posttitle headline productname producttitle name h1 商品名 名前 題名",
    "text": """text content encoded body bodyhtml contenthtml contenttext postcontent html plaintext
        description productdescription shortdescription metadescription summary excerpt postexcerpt
        本文 内容 説明 商品説明""",
    "tags": "tags keywords category categories subject producttype タグ カテゴリ カテゴリー",
    "image": """image imagelink imageurl imagesrc productimageurl images featuredimage featureimage
        thumbnail ogimage 画像 画像url""",
    "date": """date datepublished publishedat publishdate pubdate published postdate created updated lastmod
        公開日 日付""",
    "canonical": "canonical canonicalurl canonicallink canonicallinkelement redirecturl",
    "type": "type posttype",
}
_NAMES = {field: names.split() for field, names in _FIELDS.items()}
_KNOWN = {name for names in _NAMES.values() for name in names}
_ADDRESS = re.compile(r"(https?:/)?/\S|/$|www\.", re.IGNORECASE)
_PUBLISHED_ON = ("publishedat", "publishdate", "datepublished", "postdate", "公開日")
# A product feed links to each size and country, but they share one page.
_VARIANT = re.compile(r"(?<=[?&])(variant|variation_id|attribute_[^=&]*|currency|country)=[^&#]*&?")
_BEFORE_OPTION = re.compile(r" [-–—/|] |, | \(|（")
_LONGEST_TITLE = 300


def is_known(column: str) -> bool:
    return not _ADDRESS.match(column) and (_name(column) in _KNOWN or is_mark(_name(column)))


def assign(header: Iterable[str]) -> dict[str, list[str]]:
    """Each field's columns, the preferred first."""
    columns = {_name(column): column for column in reversed(list(header)) if is_known(column)}
    fields = {field: [columns[name] for name in names if name in columns] for field, names in _NAMES.items()}
    return {field: found for field, found in fields.items() if found}


def table_records(table: Table, name: object, any_columns: bool = False) -> list[PageRecord]:
    """With `any_columns`, the first two serve as page and title whatever they hold."""
    fields, rows = assign(table.columns), [row.cells for row in table.rows]
    if fields.keys() & {"address", "handle", "slug"} or {"type", "published"} <= set(
        map(_name, table.columns)
    ):
        # An id names a page only where nothing else does, and never in WooCommerce's export.
        fields.pop("id", None)
    if not fields.keys() & {"address", "handle", "slug", "id"}:
        fields, rows = _by_position(table, fields, name, any_columns)
    elif any_columns and "title" not in fields:
        fields["title"] = [column for column in table.columns if not is_known(column)][:1]
    values = list(values_of(rows, fields))
    dates = iso_dates([first(row, "date") for row in values]) if "date" in fields else [""] * len(values)
    hidden = _hidden_rows(table.columns, rows, has_addresses="address" in fields)
    records = [
        _record(row, day, number in hidden)
        for number, (row, day) in enumerate(zip(values, dates, strict=True))
        if "variation" not in first(row, "type")
    ]
    titled = {record.address for record in records if record.content.title}  # not by their variants' rows
    records = [
        each for each in records if each.address and (each.content.title or each.address not in titled)
    ]
    records = _with_product_titles(records)
    linked = [each for each in records if "/" in each.address]
    return linked if 2 * len(linked) > len(records) else records  # among addresses, "Total" is no page


def _with_product_titles(records: list[PageRecord]) -> list[PageRecord]:
    """A page whose rows are "Linen shirt - S" and "Linen shirt - M" is "Linen shirt"."""
    titles = defaultdict(set)
    for record in records:
        titles[record.address].add(record.content.title)
    products = {address: _product_title(own) for address, own in titles.items() if len(own) > 1}
    return [
        replace(each, content=replace(each.content, title=title))
        if (title := products.get(each.address))
        else each
        for each in records
    ]


def _product_title(titles: set[str]) -> str:
    """All that comes before the option in which they differ, or else nothing."""
    one = min(titles)
    breaks = reversed(list(_BEFORE_OPTION.finditer(one[:_LONGEST_TITLE])))
    shared = (each for each in breaks if all(title.startswith(one[: each.end()]) for title in titles))
    return next((one[: each.start()] for each in shared), "")


def _hidden_rows(columns: list[str], rows: list[dict[str, str]], has_addresses: bool) -> set[int]:
    hidden: set[int] = set()
    for column in columns:
        if is_mark(name := _name(column)) or name in _PUBLISHED_ON:
            found = [first(row, name) for row in values_of(rows, {name: [column]})]
            marked = marked_cells(name, found)
            if name in _PUBLISHED_ON:
                soon = str(date.today() + timedelta(1))  # in some time zone, that is today
                marked = {cell for cell, day in zip(found, iso_dates(found), strict=True) if day > soon}
                marked |= set() if has_addresses else {""}  # as Shopify's and Strapi's records tell a draft
            hidden.update(number for number, cell in enumerate(found) if cell in marked)
    return hidden


def _record(row: Values, day: str, hidden: bool) -> PageRecord:
    address, guessed = cells.first_url(first(row, "address")), False
    if not address and ("handle" in row or "slug" in row):
        address = f"/products/{row['handle'][0]}" if "handle" in row else f"/{row['slug'][0].lstrip('/')}"
        guessed = True
    address = address or first(row, "id")
    content = PageContent(
        cells.plain_text(first(row, "title")),
        tuple(cells.tags(row.get("tags", ()))),
        cells.plain_text(max(row.get("text", ("",)), key=len))[:MAX_TEXT_CHARACTERS],
        resolved(address, cells.image_url(row["image"][0])) if "image" in row else "",
        day,
    )
    canonical = first(row, "canonical")
    if not canonical and "?" in address and re.search("[?&](variant|variation_id|attribute_)", address):
        address = _VARIANT.sub("", address).rstrip("?&")
    return PageRecord(address, content, resolved(address, canonical) or canonical, hidden, guessed)


def _by_position(
    table: Table, fields: dict[str, list[str]], name: object, any_columns: bool
) -> tuple[dict[str, list[str]], list[dict[str, str]]]:
    """For a table with no header, or one in another language: the addresses, then title and text."""
    rows = [row.cells for row in table.rows]
    sample = rows[:20] or [{column: column for column in table.columns}]
    others = [column for column in table.columns if not is_known(column)]
    linked = [each for each in others if all(_ADDRESS.match(row.get(each, "/")) for row in sample)]
    linked = [column for column in linked if any(column in row for row in sample)]
    if not linked and not (any_columns and others and len(table.columns) > 1):
        raise BayleafError(
            f"{name} needs two columns: the page and its title. None of its columns "
            f"({some_of([repr(column[:40]) for column in table.columns], 8)}) holds a page's address."
        )
    address = (linked or others)[0]
    others.remove(address)
    missing = [field for field in ("title", "text") if field not in fields]
    fields = fields | {field: [column] for field, column in zip(missing, others, strict=False)}
    if _ADDRESS.match(address) or not linked:
        rows.insert(0, {column: column for column in table.columns})
    return fields | {"address": [address]}, rows


def _name(column: str) -> str:
    """Site crawlers export "Title 1", WordPress's API gives "title.rendered", and feeds have "g:title"."""
    return fold(re.sub(r"^(g:|attributes\.|fields\.)|( 1|-1| \(\d\)|\.rendered|\.src)$", "", column[:200]))
