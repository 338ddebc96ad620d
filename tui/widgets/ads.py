"""How ads, categories and matches are written, in a row and in full."""

from typing import TYPE_CHECKING

from textual.content import Content

from bayleaf.engine.text import counted
from bayleaf.tui.widgets.text import GOOD, MARKED, MUTED, line, lines

if TYPE_CHECKING:
    from bayleaf.engine import Ad, Taxonomy
    from bayleaf.engine.taxonomy.category import Category
    from bayleaf.engine.taxonomy.match.matcher import Match


def ad_label(ad: "Ad") -> Content:
    status = "" if ad.active else f"({ad.status}) "
    return line((status, MARKED), ad.title, (f"  {ad.text}" if ad.title else ad.text, MUTED))


def why_withheld(match: "Match") -> str:
    return f"Ads are withheld. {match.reason}" if match.withheld else "No ads."


def trail_of(taxonomy: "Taxonomy", category: "Category") -> str:
    return " › ".join(taxonomy.path(category)) or category.label


def about_ad(taxonomy: "Taxonomy", ad: "Ad", matched: tuple[str, ...] = ()) -> Content:
    sure = taxonomy.confidences.get(ad.id, 1)
    how = " (placed by hand)" if ad.id in taxonomy.placed else f" ({sure:.0%} sure)" if sure < 1 else ""
    facts = {
        "Matches": ", ".join(matched),
        "Price": ad.price,
        "Keywords": ", ".join(ad.keywords),
        "From its landing page": ", ".join(taxonomy.keywords(ad.id)),
        "Status": "" if ad.active else ad.status,
    }
    home = _facts({"In": trail_of(taxonomy, taxonomy.category_of(ad.id)) + how})
    parts = [line((ad.title, "bold")), *home, line(ad.text), line((ad.url, GOOD)), *_facts(facts)]
    return lines(*filter(None, parts))


def about_category(taxonomy: "Taxonomy", category: "Category") -> Content:
    below = (
        f" in {counted(len(category.children), 'subcategory', 'subcategories')}" if category.children else ""
    )
    if below and (own := len(category.ads)):
        below = f": {own:,} of its own, listed first, and {category.size - own:,}{below}"
    heading = (trail_of(taxonomy, category), "bold")
    return lines(heading, counted(category.size, "ad") + below, *_facts({"Words": ", ".join(category.words)}))


def _facts(facts: dict[str, str]) -> list[Content]:
    return [line((f"{name}: ", MUTED), value) for name, value in facts.items() if value]
