import pytest

from bayleaf.datasets import read_ads
from bayleaf.datasets.demo.ads import labelled_demo_ads
from bayleaf.engine.taxonomy.taxonomy import build_taxonomy


@pytest.fixture(scope="session")
def english(samples):
    return read_ads(samples / "ads" / "en-plain.csv")


@pytest.fixture
def small(english):
    """Four categories of six ads: car insurance, coffee, language courses and running shoes."""
    return build_taxonomy(english)


@pytest.fixture(scope="session")
def demo_truth():
    return dict(labelled_demo_ads())


@pytest.fixture
def demo(demo_truth):
    return build_taxonomy(demo_truth)


@pytest.fixture(scope="session")
def outline():
    """All that a reader sees of a tree, as a value that can be compared."""

    def describe(taxonomy):
        categories = [(c.id, taxonomy.path(c), c.words, c.ads.copy()) for c in taxonomy.root.walk()]
        return categories, set(taxonomy.placed)

    return describe


@pytest.fixture(scope="session")
def assert_readable():
    def check(taxonomy, ads, most_at_root=None):
        assert len(taxonomy.root.ads) <= (most_at_root or 0.03 * len(ads))
        assert sorted(ad.id for ad in taxonomy.root.all_ads()) == sorted(ad.id for ad in ads)
        for category in taxonomy.root.walk():
            labels = [child.label for child in category.children]
            assert len(taxonomy.path(category)) <= 5
            assert len(set(labels)) == len(labels) <= 15
            assert len(labels) != 1 or category.ads or category is taxonomy.root or category.is_bin
            assert category.children or category.ads
            assert category.label.casefold() not in map(str.casefold, labels)
            assert 0 < len(category.label) <= 45

    return check
