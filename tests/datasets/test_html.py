import pytest

from bayleaf.datasets.content.saved_pages import read_saved_pages
from bayleaf.datasets.io.html import summarise_html
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.content import PageContent

MAIN = "<div><h1>Green tea</h1><p>Fine <a href=/>leaves</a> &amp; buds.</p></div>"


@pytest.mark.parametrize(
    "furniture",
    [
        "<header><h1>Shop</h1></header><nav>Cars</nav><aside><h2>Also</h2></aside><footer>Loans</footer>",
        "<div><a href=1>Cars</a> | <a href=2>Loans</a> | <a href=3>Boats</a></div>",
        "<ul><li><a href=1>Cars</a><li><a href=2>Loans</a><li><a href=3>Boats</a></ul>",
        "<script>cars = 1</script><style>p {}</style><!-- loans --><div hidden>Boats</div>",
    ],
)
def test_menus_are_left_out(furniture):
    summary = summarise_html(f"<title> Sencha\n| Shop</title><body>{furniture}{MAIN}")
    assert summary == PageContent("Sencha | Shop", ("Green tea",), "Green tea Fine leaves & buds.")


@pytest.mark.parametrize(
    ("head", "encoding", "declared"),
    [("", "utf-8", "nonsense"), ("<meta charset=shift_jis>", "cp932", None), ("", "euc-jp", "EUC-JP")],
)
def test_encodings(head, encoding, declared):
    assert summarise_html(f"{head}<p>日本茶の淹れ方".encode(encoding), declared).text == "日本茶の淹れ方"


def test_a_page_that_scripts_fill_in_has_its_description():
    assert summarise_html('<meta name=description content="Fine tea"><div id=app></div>').text == "Fine tea"


@pytest.mark.parametrize(
    "tail",
    ["<div>" * 300_000, "<p " + " ".join(f"a{n}=1" for n in range(100_000)) + ">", "\ud800"],
    ids=["deep", "attributes", "surrogate"],
)
def test_an_odd_page_keeps_its_opening(tail):
    assert summarise_html(MAIN + tail).text.startswith("Green tea Fine leaves")


def test_saved_pages_are_found_by_any_spelling_of_their_address(tmp_path):
    for name, extra in {
        "index.html": "",
        "teas/index.html": "",
        "お茶.htm": "",
        "item.php?id=3.html": "",
        "shop.example/offer/1": "",
        "Saved by a browser.html": "<link rel=canonical href=https://www.example.com/pots>",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"<title>{name}</title>{extra}", "utf-8")
    saved = read_saved_pages(tmp_path)
    for address, name in {
        "https://example.com": "index.html",
        "/teas": "teas/index.html",
        "https://example.com/teas/?utm_source=ad&kw={keyword}#top": "teas/index.html",
        "/%E3%81%8A%E8%8C%B6": "お茶.htm",
        "/item.php?id=3&gclid=1": "item.php?id=3.html",
        "https://www.shop.example/offer/1": "shop.example/offer/1",
        "http://example.com/pots/": "Saved by a browser.html",
    }.items():
        assert saved[address].title == name
    for address in ("/?p=123", "/item.php?id=4", "https://other.example/offer/1"):
        assert address not in saved


def test_a_folder_without_pages_is_refused(tmp_path):
    with pytest.raises(BayleafError, match="no HTML pages"):
        read_saved_pages(tmp_path)
