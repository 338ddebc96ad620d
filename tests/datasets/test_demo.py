from collections import Counter
from itertools import pairwise

from bayleaf.datasets import demo_ads, demo_visits, read_ads, read_visits
from bayleaf.datasets.demo.site import demo_site


def test_visits_are_seeded_and_follow_the_links():
    visits, pages = demo_visits(), demo_site().pages
    assert visits.synthetic
    assert list(visits) == list(demo_visits()) != list(demo_visits(seed=1))
    assert all(after in pages[before].links for visit in visits for before, after in pairwise(visit))
    assert len(visits.most_viewed(min_visitors=3).pages) == len(pages) > 200


def test_visitors_have_interests():
    visits = list(demo_visits())
    everyone = Counter(page for visit in visits for page in set(visit))
    fans = [visit for visit in visits if "/coffee/beans" in visit]
    share = sum("/coffee/grinders" in visit for visit in fans) / len(fans)
    assert share > 5 * everyone["/coffee/grinders"] / len(visits)


def test_the_files_hold_the_same_demo(bayleaf, tmp_path):
    assert bayleaf("demo", tmp_path / "new").status == 0
    assert read_ads(tmp_path / "new" / "ads.csv") == demo_ads()
    assert sorted(read_visits(tmp_path / "new" / "access.log")) == sorted(demo_visits())
    assert bayleaf("demo", tmp_path / "new").status == 0


def test_a_file_of_the_users_is_never_replaced(bayleaf, tmp_path):
    (tmp_path / "ads.csv").write_text("mine")
    outcome = bayleaf("demo", tmp_path)
    assert (outcome.status, "ads.csv already exists" in outcome.err) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
