"""An ad keeps its place through an update, although the id that is made for it has changed."""

import pytest

from bayleaf.datasets.ads.reading import read_ad_files, read_truth
from bayleaf.engine import Ad, load_taxonomy
from bayleaf.engine.taxonomy.ids import former_ids
from bayleaf.engine.taxonomy.updating import update_taxonomy


def test_a_taxonomy_of_version_1_keeps_its_ads_and_edits(samples):
    folder = samples / "shops" / "version-1"
    old, ads = load_taxonomy(folder / "ads.xml"), read_ad_files(sorted(folder.glob("*.csv"))).ads
    assert sum(ad.id in old.ads for ad in ads) < 3
    updated, changes = update_taxonomy(old, ads)
    assert (changes.added, changes.removed, changes.moved) == ([], [], [])
    assert sorted(ad.url or ad.title for ad in updated.category("Gift ideas").ads) == [
        "/products/kyusu-large",
        "/products/matcha",
        "/products/tetsubin",
        "Coffee beans",
        "https://example.com/bread-knife",
        "https://example.com/pankiri",
    ]
    assert update_taxonomy(updated, ads)[1].lines() == ["Nothing changed"]


@pytest.mark.parametrize(
    ("ad", "same"),
    [
        (Ad("new", "Green tea", "Loose leaves, fresh from Uji", "/tea"), True),
        (Ad("new", "Green tea", "Now in tins", "/green"), True),
        (Ad("new", "Green tea", "A scented candle", "/candle"), False),
        (Ad("new", "Black tea", "Loose leaves from Uji", "/green"), False),
    ],
)
def test_only_the_same_ad_inherits_a_made_id(ad, same):
    for id, made in {"ad-4d668820c67d": True, "sku-17": False}.items():
        known = {id: Ad(id, "Green tea", "Loose leaves from Uji", "/green")}
        assert former_ids(known, [ad]) == ({"new": id} if same and made else {})


def test_the_truth_finds_an_ad_by_its_former_id(tmp_path):
    (tmp_path / "truth.csv").write_text("Handle,Title,Category\nsencha,Sencha,Tea\n")
    assert read_truth(tmp_path / "truth.csv", [Ad("ad-4d668820c67d", "Sencha")]) == {
        "ad-4d668820c67d": ("Tea",)
    }
