import pytest

from bayleaf.datasets import read_content
from bayleaf.engine.pages.rule import PageRule


@pytest.mark.parametrize("titles", [("{} - Small", "{} - Smaller"), ("{} (red)", "{} (blue)"), ("{}", "{}")])
def test_a_product_is_not_named_after_one_variant(tmp_path, titles):
    rows = [f"{each.format('Shirt, linen')}\t/shirt?variant={n}\n" for n, each in enumerate(titles)]
    (feed := tmp_path / "feed.tsv").write_text("title\tlink\n" + "".join(rows))
    assert {page: each.title for page, each in read_content(feed).items()} == {"/shirt": "Shirt, linen"}


@pytest.mark.parametrize("query", ["variant=4100", "attribute_pa_size=m&variation_id=7"])
def test_a_variant_in_a_log_is_its_product(query):
    assert PageRule().normalise(f"/shirt?{query}") == "/shirt"
    assert PageRule(keep_parameters="*").normalise(f"/shirt?{query}") == f"/shirt?{query}"
    assert PageRule(version=1).normalise(f"/shirt?{query}") == f"/shirt?{query}"
