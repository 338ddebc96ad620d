"""Pages from a table with a row for each: a list of pages, a crawler's or a shop's export, or a feed."""

import re
from collections import Counter
from collections.abc import Iterable

from bayleaf.datasets.io import cells
from bayleaf.datasets.io.column_names import PAGE_COLUMNS, TITLE_COLUMNS
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.html import MAX_TEXT_CHARACTERS, resolved, says_noindex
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
    "status": "status poststatus statuscode visibility indexability ステータス 公開状態",
    "shown": "published publishedononlinestore ispublished public visible 公開 公開済み",
    "hidden": "draft isdraft noindex private hidden archived control 下書き 非公開",  # Atom's is control
    "robots": "robots metarobots xrobotstag",
    "type": "type posttype",
}
_NAMES = {field: names.split() for field, names in _FIELDS.items()}
_KNOWN = {name for names in _NAMES.values() for name in names}
_ADDRESS = re.compile(r"(https?:/)?/\S|/$|www\.", re.IGNORECASE)
_YES = re.compile("true|yes|y|1|x|on|wahr|vrai|draft|noindex|はい|[○〇✓]", re.IGNORECASE)
_NO = re.compile(r"false|no|n|off|falsch|faux|noindex|draft|'?(0|-1|2)|いいえ|非公開|×", re.IGNORECASE)
_PUBLIC = re.compile(
    r"publish(ed)?|public|active|enabled|paused|live|online|visible|indexable|ok|200|公開(中|済み?)?"
)
_WITHHELD = re.compile(
    r"draft|private|pending|future|scheduled|trash|archived|deleted|removed|hidden|staging|unlisted|disabled|review"
    r"|^(un|in|non|not)(pub|act|ind|vis|found)|^(false|no|0|[345]\d\d)$|下書き|非公開|非表示"
)
# A product feed links to each size and country, but they share one page.
_VARIANT = re.compile(r"(?<=[?&])(variant|variation_id|attribute_[^=&]*|currency|country)=[^&#]*&?")


def is_known(column: str) -> bool:
    return not _ADDRESS.match(column) and _name(column) in _KNOWN


def assign(header: Iterable[str]) -> dict[str, list[str]]:
    """Each field's columns, the preferred first."""
    columns = {_name(column): column for column in reversed(list(header)) if is_known(column)}
    fields = {field: [columns[name] for name in names if name in columns] for field, names in _NAMES.items()}
    return {field: found for field, found in fields.items() if found}


def table_records(table: Table, name: object, any_columns: bool = False) -> list[PageRecord]:
    """With `any_columns`, the first two serve as page and title whatever they hold."""
    fields, rows = assign(table.columns), [row.cells for row in table.rows]
    if fields.keys() & {"address", "handle", "slug"} or fields.keys() >= {"shown", "type"}:
        # An id names a page only where nothing else does, and never in WooCommerce's export.
        fields.pop("id", None)
    if not fields.keys() & {"address", "handle", "slug", "id"}:
        fields, rows = _by_position(table, fields, name, any_columns)
    elif any_columns and "title" not in fields:
        fields["title"] = [column for column in table.columns if not is_known(column)][:1]
    values = [
        {field: found for field, columns in fields.items() if (found := _cells(row, columns))} for row in rows
    ]
    statuses = Counter(fold(word) for row in values for word in row.get("status", ()))
    # A word that is not known is the public one only if most pages have it.
    withheld = {
        word
        for word, count in statuses.items()
        if _WITHHELD.search(word) or not (_PUBLIC.fullmatch(word) or 2 * count > len(values))
    }
    dates = iso_dates([_first(row, "date") for row in values]) if "date" in fields else [""] * len(values)
    records = [
        _record(row, date, withheld)
        for row, date in zip(values, dates, strict=True)
        if "variation" not in _first(row, "type")
    ]
    titled = {record.address for record in records if record.content.title}  # not by their variants' rows
    records = [
        each for each in records if each.address and (each.content.title or each.address not in titled)
    ]
    linked = [each for each in records if "/" in each.address]
    return linked if 2 * len(linked) > len(records) else records  # among addresses, "Total" is no page


def _record(row: dict[str, list[str]], date: str, withheld: set[str]) -> PageRecord:
    address, guessed = cells.first_url(_first(row, "address")), False
    if not address and ("handle" in row or "slug" in row):
        address = f"/products/{row['handle'][0]}" if "handle" in row else f"/{row['slug'][0].lstrip('/')}"
        guessed = True
    address = address or _first(row, "id")
    content = PageContent(
        cells.plain_text(_first(row, "title")),
        tuple(cells.tags(row.get("tags", ()))),
        cells.plain_text(max(row.get("text", [""]), key=len))[:MAX_TEXT_CHARACTERS],
        resolved(address, cells.image_url(row["image"][0])) if "image" in row else "",
        date,
    )
    hidden = (
        any(fold(word) in withheld for word in row.get("status", ()))
        or any(map(_NO.fullmatch, row.get("shown", ())))
        or any(map(_YES.fullmatch, row.get("hidden", ())))
        or says_noindex(*row.get("robots", ()))
    )
    canonical = _first(row, "canonical")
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
    return fold(re.sub(r"^g:|( 1|-1|\.rendered|\.src)$", "", column[:200]))


def _cells(row: dict[str, str], columns: list[str]) -> list[str]:
    return [cell for column in columns if (cell := row.get(column)) and cell not in cells.EMPTY]


def _first(row: dict[str, list[str]], field: str) -> str:
    return row[field][0] if field in row else ""
