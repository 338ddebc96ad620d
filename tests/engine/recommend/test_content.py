"""The blend with words: from content, or from paths alone."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from bayleaf.engine import BayleafError, Rules, Visits, learn, load_model
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.text.fields import fields_of
from bayleaf.engine.recommend.text.index import LEAST_COSINE, SIMILAR
from bayleaf.engine.recommend.text.words import PageWords

CONTENT = {
    "/1": PageContent(
        "Brewing sencha", text="Cool water keeps sencha sweet.", image="/s.jpg", date="2025-03-18"
    ),
    "/2": PageContent("Sencha harvests", text="The first flush gives the best sencha."),
    "/3": PageContent("Burr grinders", text="A burr gives an even grind."),
    "/4": PageContent("Cleaning a grinder", text="Brush the burr each month."),
    "/5": PageContent("玉露の入れ方", text="低い温度で玉露を入れます。"),
    "/6": PageContent("玉露の産地", text="宇治と八女が有名です。"),
    "/7": PageContent("Delivery times"),
}
SUBJECTS = ["puppet", "java", "ssh", "python", "firefox", "solaris"]


@pytest.fixture(scope="module")
def read():
    return learn(content=CONTENT)


@pytest.fixture(scope="module")
def blog():
    """Visits of one page, to posts of which only the paths are known."""
    posts = [f"/blog/{subject}-note{subject}{part}.html" for subject in SUBJECTS for part in "abc"]
    return learn(Visits.from_lists([[post] for rank, post in enumerate(posts) for _ in range(30 - rank)]))


@pytest.mark.parametrize(
    ("page", "title", "words"),
    [
        ("/blog/2015/ssh-keyFiles.html", "", (["ssh", "key", "files"], ["2015"])),
        ("/teas/green/index.php?kind=sencha", "Sencha", (["sencha", "green", "sencha"], ["teas"])),
        ("//docs.example.com/files/c-vs-rust/", "", (["c", "vs", "rust"], [])),
    ],
)
def test_a_path_gives_its_words_without_host_extension_or_plain_folders(page, title, words):
    assert tuple(text.split() for text in fields_of(page, title)[:2]) == words


def test_content_alone_gives_lists_with_reasons(read):
    for page, other, word in (("/2", "/1", "sencha"), ("/3", "/4", "burr"), ("/5", "/6", "玉露")):
        best, second, *_ = read.recommend([page])
        assert (best.page, best.basis, best.because, best.support) == (other, "content", page, None)
        assert word in best.words and word in best.reason
        assert (second.basis, second.because, second.reason) == ("popular", None, "popular")
    assert read.answer(["/7"]).popular and not read.answer(["/1"]).popular


def test_title_image_and_date_come_with_every_kind_of_result(read):
    pinned = read.with_rules(Rules(pin=["/1"]))
    results = read.recommend(["/2"])[0], read.recommend([])[0], pinned.recommend(["/3"])[0]
    assert [each.basis for each in results] == ["content", "popular", "pinned"]
    assert {(each.title, each.image, each.date) for each in results} == {
        ("Brewing sencha", "/s.jpg", "2025-03-18")
    }


def test_only_the_blend_learns_without_visits():
    with pytest.raises(BayleafError, match="needs visits"):
        learn(None, "mwst", content=CONTENT)
    with pytest.raises(BayleafError, match="Give visits"):
        learn()


def test_paths_alone_put_a_subject_before_the_popular_pages(blog):
    for subject in SUBJECTS:
        results = blog.recommend([f"/blog/{subject}-note{subject}a.html"], 3)
        assert [each.words for each in results] == [(subject,), (subject,), ()]


def test_a_page_that_the_model_lacks_is_read_from_its_path(blog, read):
    address = "https://example.com/blog/tuning-java.html?utm_source=x"
    answer = blog.answer([address], 3)
    assert (answer.evidence, answer.unknown, answer.popular) == ([], [address], False)
    assert {(each.because, each.words) for each in answer.recommendations} == {(address, ("java",))}
    assert {each.because for each in read.recommend(["/3", "/記事/玉露の歴史"], 3)} == {
        "/3",
        "/記事/玉露の歴史",
    }
    assert blog.answer(["/blog/knitting.html"]).popular


def test_a_new_page_borrows_the_visits_of_its_like():
    rows = [["/sencha", "/kyusu"]] * 20 + [[f"/other/{number}"] for number in range(20)] * 25
    model = learn(Visits.from_lists(rows), content={"/new": PageContent("Sencha")})
    results = [(each.page, each.basis, each.via) for each in model.recommend(["/new"], 2)]
    assert sorted(results) == [("/kyusu", "content", ("/sencha",)), ("/sencha", "content", ())]
    assert "/new" in [each.page for each in model.recommend(["/sencha"], 2)]


def test_of_pages_that_are_equally_alike_the_newest_leads():
    dates = {"/a": "2020-01-01", "/b": "2021-01-01", "/c": "2025-05-01", "/d": "not a date"}
    content = CONTENT | {page: PageContent("Oolong", date=date) for page, date in dates.items()}
    assert learn(content=content).recommend(["/a"])[0].page == "/c"


def test_similar_pages_equal_plain_cosines():
    draw = random.Random(0)
    vocabulary = [f"x{one}{two}k" for one in "bcdfghjk" for two in "aeiou"]
    visits = Visits.from_lists([[f"/{'-'.join(draw.sample(vocabulary, 4))}" for _ in range(60)]])
    uses = np.array([[word in page for word in vocabulary] for page in visits.pages], float)
    users = uses.sum(axis=0)
    rows = uses * np.log((len(uses) + 1) / (users + 0.5)) * np.where(users > 1, 1, 0.5)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    expected = rows @ rows.T - np.eye(len(rows))
    expected[expected <= LEAST_COSINE] = 0
    similar, cosines = PageWords.of(visits, Progress()).neighbours(Progress())
    assert cosines == pytest.approx(-np.sort(-expected)[:, :SIMILAR], abs=1e-5)
    assert np.take_along_axis(expected, similar, 1)[cosines > 0] == pytest.approx(
        cosines[cosines > 0], abs=1e-5
    )


def test_copies_are_alike_and_one_word_makes_no_copy():
    model = learn(
        content=CONTENT | {"/8": CONTENT["/3"], "/9": PageContent("Tea"), "/10": PageContent("Tea")}
    )
    pages = "/3", "/1", "/nowhere", "/9", "/10", "/8"
    assert model.ranker.words.copies(list(map(model.number, pages))) == [(5, 0)]


def test_words_survive_the_file_and_known_pages_need_no_analyser(read, tmp_path):
    replace(read, synthetic=True).save(path := tmp_path / "site.bayleaf")
    for evidence in (["/2"], ["/grinder-parts"]):
        assert load_model(path).answer(evidence) == read.answer(evidence)
    program = (
        "import sys; from bayleaf.engine import load_model;"
        "assert load_model(sys.argv[1]).recommend(['/2'])[0].words;"
        "assert not [name for name in sys.modules if name.startswith('bayleaf.engine.language.')]"
    )
    subprocess.run([sys.executable, "-c", program, path], check=True)


def test_a_new_page_s_lift_is_against_an_average_page():
    visits = Visits.from_lists([["/1", "/7"], ["/3", "/4"], ["/1", "/3"]] * 2000)
    new = next(each for each in learn(visits, content=CONTENT).recommend(["/1", "/3"]) if each.page == "/2")
    assert new.lift == pytest.approx(new.probability / (2 / len(CONTENT)), rel=0.01)
