"""From what stands in a cell of an export to words, addresses and dates."""

import html
import json
import re
from collections.abc import Iterable, Iterator

Values = dict[str, tuple[str, ...]]  # a row's cells by field, the preferred first

_EMPTY = frozenset(("--", "-", "—", "–", "[]", "N/A", "n/a", "#N/A", "null", "NULL", "\\N", "NaN", "nan"))
_TAG = re.compile(
    r"</[a-z][a-z\d]{0,9}>|<(?:br|hr|p|li|div)\s?/?>|<[a-z][a-z\d]{0,9}\s[^<>=]{1,40}=[^<>]*>|-->",
    re.IGNORECASE,
)
_MARKUP = re.compile(r"[<&\[{\\]").search
_ENTITY = re.compile(r"&#?\w{2,8};")
_LINE_BREAK = re.compile(r"(?<!\\)(?<!\b[A-Z]:)\\[nr]")  # as WooCommerce writes it
_CODE = re.compile(
    r"""\{\{[^{}]{0,400}+\}\} | \{%[^{}]{0,400}%\}  # of Liquid and Hugo; the rest are WordPress's
    | \[ (?: /[a-z][\w-]* | [a-z][\w-]*\s[^\[\]=]{1,40}=[^\[\]]* | [a-z]+[_-][\w-]+\s?/?
    | (?P<name>[a-z]+)(?=\](?:[^\[]{0,2000}+\[){1,20}?/(?P=name)\]) | gallery ) \](?!\()""",
    re.VERBOSE | re.DOTALL,
)
_NEXT_URL = re.compile(r"(?:\s?[;,|!]\s?|\s)(?=https?://\S)(?<!=.)|\s[!|]\s")
_INTERNAL_TAG = re.compile(
    r"""[_:=#@*] | ^[\d\W]+$ | \d{4}\W\d\d | ^(no|do.not|hide|exclude)- | ^hidden$ | ^(ss|aw|fw)\W?\d+$
    | \b(upsell|dropship\w*|bogo|discount\w*|promo|free.shipping|in.?stock|(google|product).feed)\b
    | ^(new.?(in|arrivals?)?|(on.)?sale|clearance|featured|best.?sell\w+|uncategori[sz]ed
    |新着|セール|送料無料|未分類)$""",
    re.IGNORECASE | re.VERBOSE,
)
_VALUE_KEYS = ("text", "src", "url", "name")


def values_of(rows: Iterable[dict[str, str]], fields: dict[str, list[str]]) -> Iterator[Values]:
    """Each row's cells that hold anything, given the columns of each field."""
    wanted = [(field, column) for field, columns in fields.items() for column in columns]
    for row in rows:
        values: Values = {}
        for field, column in wanted:
            if (cell := row.get(column)) and cell not in _EMPTY:
                values[field] = (*values[field], cell) if field in values else (cell,)
        yield values


def first(values: Values, field: str) -> str:
    return found[0] if (found := values.get(field)) else ""


def has_tags(text: str) -> bool:
    return "<" in text and bool(_TAG.search(text))


def without_code(text: str) -> str:
    """Without the shortcodes and template tags that a site turns into something else."""
    return _CODE.sub(" ", text) if "[" in text or "{" in text else text


def plain_text(text: str) -> str:
    """One line of what a reader sees of text that may hold markup."""
    if not _MARKUP(text):
        return " ".join(text.split())
    text = without_code(_LINE_BREAK.sub(" ", text))
    if "&" in text and not has_tags(text):  # feeds escape their HTML once more
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if has_tags(text):
        from bayleaf.datasets.io.html import all_text

        text = all_text(text)
    return " ".join(text.split())


def items(cell: str) -> list[str]:
    """A cell's values: itself, or those of its JSON list of strings, assets, images or tags."""
    if not cell.startswith("["):
        return [cell]
    try:
        values = [
            next(filter(None, map(value.get, _VALUE_KEYS)), "") if isinstance(value, dict) else value
            for value in json.loads(cell)
        ]
    except (ValueError, RecursionError):
        return [cell]
    return values if all(isinstance(value, str) for value in values) else [cell]


def first_url(cell: str) -> str:
    text = "".join(items(cell)[:1])
    return (_NEXT_URL.split(text, maxsplit=1)[0] if " " in text or text.rfind("http") > 0 else text).strip()


def image_url(cell: str) -> str:
    """The first address, if a browser can show it on any page. A bare file name is none."""
    url = first_url(cell)
    return url if re.match(r"https?://|/", url, re.IGNORECASE) else ""


def tags(cells: Iterable[str]) -> list[str]:
    """The tags that say what a thing is. Shops also use tags to steer their themes, apps and channels."""
    found = (tag.strip() for cell in cells for item in items(cell) for tag in re.split("[;,|\n、；，]", item))
    return [tag for tag in dict.fromkeys(found) if tag and not _INTERNAL_TAG.search(tag)]
