"""The taxonomy as a table."""

import csv
import io

from bayleaf.engine.taxonomy.category import PATH_SEPARATOR
from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.text import printable, spreadsheet_safe

_COLUMNS = ("id", "title", "url", "status", "category_id", "category")
_FILING_COLUMNS = ("confidence", "proposed", "standard_id", "standard_path")


def to_csv(tree: Tree, doubtful: bool = False) -> str:
    """One row for each ad, or for each doubtful one. No cell runs as a formula."""
    places = {}
    for category in tree.root.walk():
        id, path = tree.standard(category)
        marks = ("yes" if tree.is_proposal(category) else "", id, PATH_SEPARATOR.join(path))
        places[category] = (category.id, tree.path_text(category)), marks
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_COLUMNS + _FILING_COLUMNS if tree.given else _COLUMNS)
    for ad in tree.doubtful() if doubtful else tree.ads.values():
        place, marks = places[tree.category_of(ad.id)]
        filing = (f"{tree.confidence(ad.id):.2f}", *marks) if tree.given else ()
        cells = (ad.id, ad.title, ad.url, ad.status, *place, *filing)
        writer.writerow(spreadsheet_safe(printable(cell)) for cell in cells)
    return table.getvalue()
