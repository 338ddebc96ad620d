from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.taxonomy import Taxonomy
from bayleaf.tui.widgets.ads import about_category


def test_a_parent_counts_its_own_ads_apart():
    shirts = Category(label="shirt", ads=[Ad("a", "Red shirt"), Ad("b", "Blue shirt")])
    taxonomy = Taxonomy(Category(children=[Category(label="Tops", children=[shirts], ads=[Ad("c", "Cape")])]))
    about = about_category(taxonomy, taxonomy.category("Tops")).plain
    assert "3 ads: 1 of its own, listed first, and 2 in 1 subcategory" in about
