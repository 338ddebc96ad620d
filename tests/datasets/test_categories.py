import json

import pytest

from bayleaf.datasets.categories import read_categories
from bayleaf.datasets.examples import read_examples
from bayleaf.engine import Ad, BayleafError

FOOD, TEA, SHOES = ("Food, drink",), ("Food, drink", "Tea"), ("Shoes",)
GID = "gid://shopify/TaxonomyCategory/"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Food, drink\nFood, drink > Tea\nShoes\n",
        "# Ours\r\n\r\nFood, drink\r\nFOOD, DRINK>Tea \r\nShoes\r\nshoes",
        'Category\n"Food, drink"\n"Food, drink > Tea"\nShoes\n',
        "Food, drink;;\nFood, drink;Tea;\n;;\nShoes;;\n",
        "- Food, drink\n  - Tea\n- Shoes\n",
        "Food, drink\n\tTea\nShoes\n",
        'Our list\nLevel 1,Level 2\n"Food, drink",\n"Food, drink",Tea\nShoes,\n',
        "Category;Subcategory\nFood, drink;\nFood, drink;Tea\nShoes;\n",
        "Tier 2;Tier 1\n;Food, drink\nTea;Food, drink\n;Shoes\n",
        "name\tparent\nFood, drink\t\nTea\tFood, drink\nShoes\t\n",
        "id;title;category\n1;Rice;Food, drink\n2;Sencha;Food, drink > Tea\n3;Boot;Shoes\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lists_as_people_write_them(saved, text, encoding):
    assert read_categories(saved(text, encoding)) == {FOOD: "", TEA: "", SHOES: ""}


@pytest.mark.parametrize(
    "text",
    [
        "# Google_Product_Taxonomy_Version: 2021\n1 - Food, drink\n2 - Food, drink > Tea\n3 - Shoes\n",
        '1,"Food, drink",,\n2,"Food, drink",Tea,\n3,Shoes,,\n',
        "Relational ID System\t\t\tTiers\t\nUnique ID\tParent\tName\tTier 1\tTier 2\n"
        "1\t\tFood, drink\tFood, drink\t\n2\t1\tTea\tFood, drink\tTea\n3\t3\tShoes\tShoes\t\n",
        "id;parent_id;name\n2;1;Tea\n1;0;Food, drink\n3;3;Shoes\n",
    ],
)
def test_standard_ids_are_kept(saved, text):
    assert read_categories(saved(text)) == {FOOD: "1", TEA: "2", SHOES: "3"}


def test_shopify(saved):
    ids = {FOOD: f"{GID}fb", TEA: f"{GID}fb-1"}
    lines = [f"{id:40} : {' > '.join(path)}" for path, id in ids.items()]
    assert read_categories(saved("\n".join(["# Format: {GID} : {Ancestor name} > ...", "", *lines]))) == ids
    records = [{"id": id, "name": path[-1], "full_name": " > ".join(path)} for path, id in ids.items()]
    whole = {
        "version": "2025-01",
        "verticals": [{"name": "Food", "categories": records}],
        "attributes": [{"id": "a"}],
    }
    assert read_categories(saved(json.dumps(whole))) == ids


def test_a_name_may_start_with_a_number(saved):
    assert list(read_categories(saved("3 - 5 years\nToys\nBooks\n"))) == [
        ("3 - 5 years",),
        ("Toys",),
        ("Books",),
    ]


@pytest.mark.parametrize(
    ("name", "count", "path", "id"),
    [
        ("google-products-en.txt", 5595, ("Animals & Pet Supplies", "Live Animals"), "3237"),
        ("google-products-ja.txt", 5442, ("DIY用品", "DIY小物類"), "2878"),
        ("iab-content-3.1.tsv", 704, ("Attractions", "Amusement and Theme Parks"), "151"),
        ("iab-ad-product-2.0.tsv", 583, ("Alcohol",), "1002"),
    ],
)
def test_published_taxonomies(public_data, name, count, path, id):
    categories = read_categories(public_data / "categories" / name)
    assert (len(categories), categories[path]) == (count, id)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "is empty"),
        ("<taxonomy/>", "not a list of categories"),
        ('{"a": 1}', "no column of categories"),
        ("id,title,text\n1,Tea,Green\n", "no column of categories"),
    ],
)
def test_what_is_no_list_is_refused(saved, text, cause):
    with pytest.raises(BayleafError, match=cause):
        read_categories(saved(text))


ADS = [Ad("007", "Green tea", url="https://example.com/tea"), Ad("-2", "Boots", url="https://example.com/b")]


@pytest.mark.parametrize(
    "text",
    [
        "id,category\n007,Tea\n-2,+Shoes\n",
        "url,category\nhttps://example.com/tea,Tea\nhttps://example.com/b,+Shoes\n",
        "title,category\nGREEN TEA,Tea\nBoots,+Shoes\nUnfiled,\n",
        "id;title;category_id;category\n7;Green tea;c1;Tea\n'-2;Boots;c1;'+Shoes\n",  # from a spreadsheet
    ],
)
def test_examples_find_their_ads(saved, text):
    assert read_examples(saved(text), ADS) == {"007": ("Tea",), "-2": ("+Shoes",)}


def test_another_ad_with_the_same_id_only_teaches(saved):
    [(ad, path)] = read_examples(saved("id,title,category\n007,Walking poles,Sport\n"), ADS).items()
    assert (ad.title, path) == ("Walking poles", ("Sport",))


@pytest.mark.parametrize("header", ["", "id,category\n,"])
def test_html_entities_are_read_as_their_characters(saved, header):
    assert read_categories(saved(f"{header}Home &amp; Garden &gt; Decor\n")) == {
        ("Home & Garden", "Decor"): ""
    }


def test_two_ways_to_type_a_label_are_one_category(saved):
    text = "Café > Beans\nCafe\u0301 > Cups\n\uff23afé > Jugs\n"
    assert list(read_categories(saved(text))) == [("Café", "Beans"), ("Café", "Cups"), ("Café", "Jugs")]
