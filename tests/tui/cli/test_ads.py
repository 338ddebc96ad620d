import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from bayleaf.engine.taxonomy import updating
from bayleaf.engine.taxonomy.taxonomy import load_taxonomy
from bayleaf.tui.cli.ads import edit


@pytest.fixture
def ads(bayleaf, samples, tmp_path, monkeypatch):
    """Runs `bayleaf ads` in a folder with ads.csv and its ads.xml."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(samples / "ads" / "en-plain.csv", "ads.csv")
    outcome = bayleaf("ads", "build", "ads.csv", "-o", "ads.xml")
    assert (outcome.status, outcome.out, outcome.err) == (0, "", "")
    return lambda *arguments: bayleaf("ads", *arguments)


@pytest.fixture
def topics(samples):
    return json.loads((samples / "ads" / "expected.json").read_text("utf-8"))["en"]["topics"]


def home(ad):
    return load_taxonomy("ads.xml").category_of(ad)


def test_show_and_export_list_every_ad_once(ads):
    ids = [f"ad{number:03}" for number in range(1, 25)]
    shown = ads("show", "ads.xml", "--ads").out
    assert [shown.count(f"{id}:") for id in ids] == [1] * 24
    assert ads("show", "ads.xml", "--json").json["size"] == 24
    rows = list(csv.DictReader(ads("export", "ads.xml").out.splitlines()))
    assert sorted(row["id"] for row in rows) == ids


def test_score(ads, topics, tmp_path):
    rows = [f"{url},{topic}" for topic, urls in topics.items() for url in urls]
    (tmp_path / "truth.csv").write_text("\n".join(["url,category", *rows]))
    result = ads("score", "ads.xml", "--truth", "truth.csv", "--json").json
    assert (result["ads"], result["f_score"] > 0.9) == (24, True)
    assert f"{result['nmi']:.3f}" in ads("score", "ads.xml", "--truth", "truth.csv").out
    assert "--column category=NAME" in ads("score", "ads.xml", "--truth", "ads.csv").err


def test_match_takes_files_text_and_batches(ads, topics, tmp_path):
    (tmp_path / "page.html").write_text("<title>Roasting coffee beans</title><nav>Car insurance quote</nav>")
    (tmp_path / "batch.txt").write_text("running shoes\n\nvolcano geology\n")
    lines = ads("match", "ads.xml", "page.html", "car insurance " * 100, "-n", 3, "--json").out.splitlines()
    lines += ads("match", "ads.xml", "--batch", "batch.txt", "-n", 3, "--json").out.splitlines()
    found = [{ad["url"] for ad in json.loads(line)["ads"]} for line in lines]
    assert list(map(len, found)) == [3, 3, 3, 0, 0]
    for urls, topic in zip(found, ["coffee", "car insurance", "running shoes"], strict=False):
        assert urls <= set(topics[topic])


def test_an_inactive_ad_is_marked_and_never_matched_and_text_stays_text(ads, tmp_path):
    (tmp_path / "odd.csv").write_text("id,title,status\nx,[red]Coffee beans\x1b[2J,paused\n")
    assert ads("build", "ads.csv", "odd.csv", "-o", "ads.xml", "--json").json["inactive"] == 1
    shown = ads("show", "ads.xml", home("x").id).out
    assert ("[red]Coffee" in shown, "(paused)" in shown, "\x1b" in shown) == (True, True, False)
    assert "x" not in [ad["id"] for ad in ads("match", "ads.xml", "coffee beans", "--json").json["ads"]]


def test_edits_are_undone_to_the_same_tree(ads):
    before = ads("export", "ads.xml").out
    coffee, shoes = home("ad002").id, home("ad007").id
    edits = [
        ("rename", coffee, "Beans"),
        ("move", "ad001", "ad003", "Beans"),
        ("split", coffee, "ad001", "--label", "German"),
        ("merge", "German", shoes),
    ]
    assert [ads("edit", "ads.xml", *words).status for words in edits] == [0] * 4
    assert (home("ad001").id, home("ad003").label) == (shoes, "Beans")
    assert [ads("edit", "ads.xml", "undo").status for _ in range(5)] == [0, 0, 0, 0, 1]
    assert ads("export", "ads.xml").out == before


def test_edits_at_the_same_time_are_all_kept(ads):
    context, shoes = SimpleNamespace(obj=Path("ads.xml")), home("ad007").id
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda ad: edit.move(context, [ad], shoes), ["ad001", "ad002", "ad003", "ad004"]))
    assert len(load_taxonomy("ads.xml").history) == 4


def test_edits_outlast_an_update_and_stop_a_fresh_build(ads, tmp_path):
    ads("edit", "ads.xml", "rename", home("ad002").id, "Beans")
    refusal = ads("build", "ads.csv", "-o", "ads.xml")
    assert (refusal.status, "holds edits" in refusal.err) == (1, True)
    with (tmp_path / "ads.csv").open("a") as export:
        export.write("new,Espresso Coffee Beans,Fresh roast.,,\n")
    assert "1 ad added" in ads("build", "ads.csv", "-o", "ads.xml", "--update").out
    assert home("ad002").label == "Beans"
    (tmp_path / "ads.xml").write_bytes((tmp_path / "ads.xml").read_bytes()[:-30])
    assert "may hold edits" in ads("build", "ads.csv", "-o", "ads.xml").err
    assert ads("build", "ads.csv", "-o", "ads.xml", "--force").status == 0
    assert not load_taxonomy("ads.xml").edited


def test_an_edit_made_during_an_update_is_not_lost(ads, monkeypatch):
    def interrupted(old, *arguments, update=updating.update_taxonomy, **options):
        ads("edit", "ads.xml", "rename", home("ad002").id, "Beans")
        return update(old, *arguments, **options)

    monkeypatch.setattr(updating, "update_taxonomy", interrupted)
    assert "changed meanwhile" in ads("build", "ads.csv", "-o", "ads.xml", "--update").err
    assert home("ad002").label == "Beans"


def test_a_cut_export_is_refused_and_a_forced_update_undone(ads, tmp_path):
    before = ads("export", "ads.xml").out
    (tmp_path / "cut.csv").write_text(
        "".join(Path("ads.csv").read_text("utf-8").splitlines(True)[:4]), "utf-8"
    )
    refusal = ads("build", "cut.csv", "-o", "ads.xml", "--update")
    assert (refusal.status, "--force" in refusal.err, ads("export", "ads.xml").out) == (1, True, before)
    assert "21 ads removed" in ads("build", "cut.csv", "-o", "ads.xml", "--update", "--force").out
    assert "21 ads removed" in ads("edit", "ads.xml", "undo").out
    assert ads("export", "ads.xml").out == before


def test_an_export_replaces_only_an_export(ads, samples, tmp_path):
    shutil.copy(samples / "clicks" / "apache-combined.log", "access.log")
    shutil.copy("ads.xml", "other.xml")
    for name in ("access.log", "ads.csv", "other.xml"):
        before = Path(name).read_bytes()
        assert ads("export", "ads.xml", "-o", name).status and Path(name).read_bytes() == before
    assert ads("build", "ads.csv", "-o", "access.log", "--force").status
    assert [ads("export", "ads.xml", "-o", "table.csv").status for _ in range(2)] == [0, 0]


def test_categories_are_added_and_made_by_a_move(ads):
    assert "Added" in ads("edit", "ads.xml", "add", "Gifts").out
    assert "Added" in ads("edit", "ads.xml", "add", "Mugs", "gifts").out
    assert "new category" in ads("edit", "ads.xml", "move", "ad001", "Mugs > Large").out
    assert ads("edit", "ads.xml", "move", "ad001", "c999").status == 1
    assert ads("edit", "ads.xml", "move", "ad001", "ad002").status == 1  # the target was forgotten
    assert load_taxonomy("ads.xml").path(home("ad001")) == ("Gifts", "Mugs", "Large")


def test_colleagues_correct_the_doubtful_ads_in_a_spreadsheet(ads, topics, tmp_path):
    (tmp_path / "list.txt").write_text("1 - Coffee\n2 - Shoes\n3 - Cars\n4 - Other things\n")
    built = ads("build", "ads.csv", "-o", "ads.xml", "--categories", "list.txt", "--json").json
    rows = list(csv.DictReader(ads("export", "ads.xml", "--doubtful").out.splitlines()))
    listed = ads("show", "ads.xml", "--doubtful", "--json").json["ads"]
    assert [row["id"] for row in rows] == [ad["id"] for ad in listed] and len(rows) == built["doubtful"]
    assert {row["url"] for row in rows if row["proposed"]} == set(topics["language courses"])
    assert "(proposal)" in ads("show", "ads.xml").out

    with (tmp_path / "fixed.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"category": "Other things"} for row in rows[:3])
    assert ads("build", "ads.csv", "-o", "ads.xml", "--update", "--examples", "fixed.csv").status == 0
    rows = list(csv.DictReader(ads("export", "ads.xml").out.splitlines()))
    assert {row["url"] for row in rows if row["standard_id"] == "4"} == set(topics["language courses"])


def test_a_category_column_teaches_only_if_it_is_given_as_examples(ads, tmp_path):
    rows = ["id,title,Rubrik", "1,Green tea,Mine", "2,Black tea,", "3,Trail shoes,Yours", "4,Road shoes,"]
    (tmp_path / "part.csv").write_text("\n".join(rows))
    build = ("build", "part.csv", "-o", "ads.xml", "--column", "category=Rubrik")
    assert ads(*build).status == 0 and "Mine" not in Path("ads.xml").read_text("utf-8")
    assert ads(*build, "--examples", "part.csv").status == 0
    assert (home("2").label, home("4").label) == ("Mine", "Yours")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("build ads.csv -o ads.csv", 2, "also an input"),
        ("build ads.csv -o new.xml --threshold 0.3", 2, "--method greedy"),
        ("build ads.csv -o new.xml --column title", 2, "FIELD=NAME"),
        ("build ads.csv -o new.xml --examples ads.csv", 1, "--column category=NAME"),
        ("show ads.xml --doubtful", 2, "--categories or --examples"),
        ("build ads.csv -o ads.xml --update --method greedy", 2, "built with --method graph"),
        ("build missing.csv -o new.xml", 1, "missing.csv"),
        ("export ads.xml -o ads.xml", 2, "also an input"),
        ("match ads.xml", 2, "--batch"),
        ("match ads.xml missing.html", 1, "missing.html"),
        ("match ads.xml http://shop.test/", 2, "--fetch"),
        ("show ads.csv", 1, "ads.csv"),
        ("edit ads.xml rename c999 Tea", 1, "c999"),
    ],
)
def test_refusals(ads, line, status, cause):
    outcome = ads(*line.split())
    assert (outcome.status, cause in outcome.err, outcome.out) == (status, True, "")
