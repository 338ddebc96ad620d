"""Pages from a WordPress export (Tools, Export), which is RSS with the database's fields added."""

import re
from dataclasses import replace

from bayleaf.datasets.io import cells
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.html import MAX_TEXT_CHARACTERS, resolved, says_noindex
from bayleaf.datasets.io.xml import elements, local_name, text_of
from bayleaf.engine.pages.content import PageContent, PageRecord

_PAGE_TYPES = ("post", "page", "product")
_INTERNAL_TYPE = re.compile(
    "attachment|nav_menu_item|revision|custom_css|customize_|oembed_|user_request|wp_|.*_variation"
)
_TAXONOMIES = ("category", "post_tag", "product_cat", "product_tag")
# What the search plug-ins store: Yoast, SEOPress, The SEO Framework and Rank Math.
_NOINDEX = {"_yoast_wpseo_meta-robots-noindex": "1", "_seopress_robots_index": "yes", "_genesis_noindex": "1"}
# WooCommerce marks these pages noindex when it serves them.
_SHOPPERS_OWN = re.compile(
    r"(\[woocommerce_|<!-- wp:woocommerce/)(cart|checkout|my_account|classic-shortcode)[\s\]]"
)
_CANONICAL = (
    "_yoast_wpseo_canonical",
    "_seopress_robots_canonical",
    "_genesis_canonical_uri",
    "rank_math_canonical_url",
)


def is_wordpress(data: bytes) -> bool:
    return b"wordpress.org/export/" in data[:20_000].replace(b"\0", b"")


def wordpress_records(data: bytes, name: object) -> list[PageRecord]:
    posts: list[tuple[PageRecord, str]] = []
    images: dict[str, str] = {}  # by id; an attachment may come after its post
    for item in elements(data, name, ["item"]):
        post = {local_name(child): text_of(child) for child in item.iterchildren("{*}*")}
        kind, link = post.get("post_type", "post"), post.get("link", "")
        images[post.get("post_id", "")] = post.get("attachment_url", "")
        # A plug-in's type that visitors cannot see has a link such as /?post_type=order&p=7.
        if not link or (kind not in _PAGE_TYPES and ("?" in link or _INTERNAL_TYPE.match(kind))):
            continue
        meta = {
            text_of(each.find("{*}meta_key")): text_of(each.find("{*}meta_value"))
            for each in item.iterchildren("{*}postmeta")
        }
        terms = [(each.get("domain"), text_of(each)) for each in item.iterchildren("category")]
        body = max(map(text_of, item.iterchildren("{*}encoded")), key=len, default="")  # content or excerpt
        content = PageContent(
            cells.plain_text(post.get("title", "")),
            tuple(cells.tags(cells.plain_text(term) for domain, term in terms if domain in _TAXONOMIES)),
            cells.plain_text(body)[:MAX_TEXT_CHARACTERS],
            date=iso_dates([post.get("post_date") or post.get("pubDate", "")])[0],
        )
        hidden = (
            post.get("status", "publish") != "publish"
            or bool(post.get("post_password"))
            or bool(_SHOPPERS_OWN.search(body))
            or ("product_visibility", "exclude-from-catalog") in terms
            or any(meta.get(key) == value for key, value in _NOINDEX.items())
            or says_noindex(meta.get("rank_math_robots", ""))
        )
        canonical = "" if hidden else resolved(link, next(filter(None, map(meta.get, _CANONICAL)), ""))
        posts.append((PageRecord(link, content, canonical, hidden), meta.get("_thumbnail_id", "none")))
    return [
        replace(post, content=replace(post.content, image=cells.image_url(images.get(image, ""))))
        for post, image in posts
    ]
