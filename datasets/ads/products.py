"""A shop's export has a row for each size, colour and picture. An ad is made of each product."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import date

from bayleaf.datasets.ads.cells import id_of
from bayleaf.datasets.ads.statuses import status_of
from bayleaf.datasets.io.cells import Values, first
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.tables import Table

_HANDLE = re.compile(r"[\w%™®-]+")
_WOOCOMMERCE_TYPE = re.compile(r"(simple|variable|grouped|external)(,|$)")


def without_variants(rows: list[Values], tracked: bool) -> list[Values]:
    """`tracked` is whether the export says for which variants the shop counts its stock."""
    products: list[Values] = []
    variants: defaultdict[int, list[Values]] = defaultdict(list)  # by the identity of the product's row
    by_id = {id_of(name): row for row in rows for name in row.get("id", ())}  # by SKU too
    by_handle: dict[str, Values] = {}
    for row in rows:
        if (tracked and "tracker" not in row) or first(row, "oversell").lower() in ("continue", "true"):
            row["availability"] = ("1",) if "availability" in row or "price" in row else ()
        if "category" in row and _WOOCOMMERCE_TYPE.match(first(row, "record")):
            listed = re.split(r"(?<!\\),", row["category"][0])  # "Tea, Tea > Green"
            row["category"] = (max(listed, key=lambda path: path.count(">")).replace("\\,", ","),)
        product: Values | None = row
        parent = id_of(first(row, "parent").removeprefix("id:"))
        is_variation = "variation" in first(row, "record") or "variation" in row.get("category", ())
        if _HANDLE.fullmatch(handle := first(row, "handle")):
            head = by_handle.setdefault(handle, row)
            product = head if first(row, "title") in ("", first(head, "title")) else row
            row |= {"id": (handle,), "url": (f"/products/{handle}",), "product": (handle,)} | row
        elif parent in by_id and (is_variation or _is_named_after(row, by_id[parent])):
            product = by_id[parent]
        elif is_variation and parent.strip("0"):  # an export of variants alone
            row.setdefault("product", (parent,))
        elif is_variation:
            product = None
        if product is row:
            products.append(row)
        else:
            variants[id(product)].append(row)
    return [_with_variants(row, variants.get(id(row)) or _listed_variants(row)) for row in products]


def price_of(row: Values) -> str:
    """As the export writes it, with its currency. The sale price counts on the days of the sale."""
    price = first(row, "price")
    if _amount(sale := first(row, "sale_price")):
        period = re.split(r"/(?=\d{4}-)", first(row, "sale_period"), maxsplit=1)
        starts, ends = iso_dates(
            [first(row, "sale_starts") or period[0], first(row, "sale_ends") or period[-1]]
        )
        price = sale if starts <= date.today().isoformat() <= (ends or "9") else price
    currency = "" if any(map(str.isalpha, price)) else first(row, "currency")
    return f"{price} {currency}".strip() if _amount(price) else ""


def _is_named_after(row: Values, parent: Values) -> bool:
    return "title" not in row or ("title" in parent and row["title"][0].startswith(parent["title"][0]))


def _with_variants(product: Values, variants: list[Values]) -> Values:
    """It is in stock while any variant is, and costs what the cheapest of those does."""
    if not variants:
        return product
    rows = [row for row in (product, *variants) if status_of(first(row, "published") or "1") == "active"]
    counted = [row for row in rows if row.get("availability")]
    in_stock = [row for row in counted if status_of(row["availability"][0]) in ("active", None)]
    prices = [
        price for row in rows if (row in in_stock or not row.get("availability")) and (price := price_of(row))
    ]
    images = tuple(image for row in (product, *variants) for image in row.get("image", ()))
    merged = product | {"image": images, "availability": ("1" if in_stock or not counted else "0",)}
    return merged | {"price": (min(prices, key=_amount),), "sale_price": ()} if prices else merged


def _listed_variants(row: Values) -> list[Values]:
    """Shopify's JSON has them inside the product."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return [
            {"price": (str(each["price"]),), "availability": (str(each.get("available", True)),)}
            for each in (json.loads(row["variants"][0]) if "variants" in row else ())
        ]
    return []


def _amount(price: str) -> float:
    """Enough to compare one product's prices, whether they are written 1,200.50 or 1.200,50."""
    whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?\D*", price[:40], re.DOTALL).groups("0")  # type: ignore[union-attr]
    return float(f"0{''.join(filter(str.isdecimal, whole))}.{cents}")


def filed_by_type(table: Table, fields: dict[str, list[str]]) -> dict[str, list[str]]:
    """Many shops on Shopify leave the category empty, and file by Type alone."""
    if not {"handle", "record"} <= fields.keys():
        return fields
    filled = any(column in row.cells for column in fields.get("category", ()) for row in table.rows)
    return fields if filled else fields | {"category": fields["record"]}
