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
    read = read_visits(tmp_path / "new" / "access.log")
    unread = set(demo_site().pages) - set(read.pages)
    assert unread <= {"/search"}
    assert set(read.pages) <= set(demo_site().pages)  # none of the junk
    without_box = [visit for number, visit in enumerate(demo_visits()) if number % 4 != 1]
    assert Counter(tuple(each) for each in without_box if unread.isdisjoint(each)) <= Counter(
        map(tuple, read)
    )
    assert bayleaf("demo", tmp_path / "new").status == 0


def test_a_file_of_the_users_is_never_replaced(bayleaf, tmp_path):
    (tmp_path / "ads.csv").write_text("mine")
    outcome = bayleaf("demo", tmp_path)
    assert (outcome.status, "ads.csv already exists" in outcome.err) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_it_has_a_new_page_box_clicks_and_ads_to_check(bayleaf, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bayleaf("demo", ".")
    facts = bayleaf("inspect", "access.log", "--content", "content.csv", "--json").json
    assert facts["pages"]["/teas/green/shincha"] == 0
    assert len(facts["withheld"]) >= 2
    assert bayleaf("report", "access.log", "--json").json["clicks"] > 100
    filing = "--categories", "categories.txt", "--examples", "examples.csv"
    assert 0 < bayleaf("ads", "build", "ads.csv", *filing, "-o", "ads.xml", "--json").json["doubtful"] < 100
