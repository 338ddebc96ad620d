"""The taxonomy as a table."""

import csv
import io

from bayleaf.engine.taxonomy.tree import Tree
from bayleaf.engine.text import printable, spreadsheet_safe


def to_csv(tree: Tree) -> str:
    """One row for each ad, with its category path. No cell runs as a formula."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(("id", "title", "url", "status", "category_id", "category"))
    for category in tree.root.walk():
        path = tree.path_text(category)
        for ad in category.ads:
            cells = (ad.id, ad.title, ad.url, ad.status, category.id, path)
            writer.writerow(spreadsheet_safe(printable(cell)) for cell in cells)
    return table.getvalue()
