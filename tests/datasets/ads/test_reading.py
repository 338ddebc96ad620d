import json
import random
from contextlib import suppress

import pytest

from bayleaf.datasets import read_ads
from bayleaf.datasets.ads.reading import AdOptions, read_ad_files, read_truth
from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.taxonomy.ad import Ad


@pytest.fixture
def write(tmp_path):
    def written(text):
        path = tmp_path / f"export-{len(list(tmp_path.iterdir()))}"
        path.write_text(text, "utf-8")
        return path

    return written


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_format_gives_the_ads_of_the_plain_table(samples, language):
    expected = json.loads((samples / "ads" / "expected.json").read_text("utf-8"))[language]
    plain = {ad.url: ad for ad in read_ads(samples / "ads" / f"{language}-plain.csv")}
    assert sorted(plain) == sorted(url for urls in expected["topics"].values() for url in urls)
    for name in expected["files"]:
        reading = read_ad_files(samples / "ads" / name)
        assert (len({ad.id for ad in reading.ads}), reading.notes) == (expected["ads"], [])
        for ad in reading.ads:
            assert (ad.title, ad.text, ad.status) == (plain[ad.url].title, plain[ad.url].text, "active"), name
            if "report" not in name and "feed" not in name:
                assert set(ad.keywords) == set(plain[ad.url].keywords), name


def test_a_real_report(public_data):
    ads = read_ads(public_data / "ads" / "adwords-report-utf16.csv")
    assert len({ad.id for ad in ads}) == len(ads) == 1005
    assert all(ad.title and ad.url.startswith("http") for ad in ads)


@pytest.mark.parametrize(
    "text",
    [
        "Ad ID,Ad,Description line 1,Description line 2,Display URL,Destination URL\n7,Tea,Green,Sweet.,x,U",
        "広告 ID,説明文 1,タイトル 3,広告見出し 1,広告見出し 1 の位置,最終ページ URL\n"
        "7,Sweet.,Green,Tea,見出し 1,U",
        "コンポーネントの種類,広告グループ名,広告名,タイトル1,タイトル2,説明文1,最終リンク先URL,広告ID\n"
        "広告グループ,g,,,,,,\n広告,g,n,Tea,Green,Sweet.,U,7",
        "ID\tItem title\tItem description\tFinal URL\tTracking template\n7\tTea\t<p>Green.</p>Sweet.\tU\tT",
        "SKU,Name,Type,Description,Link,Delivery\n7.0,Tea,keyword,Green. Sweet.,U,no",
        "Ad Group,Keyword,Type,Headline,Text,URL,Ad ID\nh,pots,Broad,,,,\ng,,,Tea,Green. Sweet.,U,7",
        '{"id": 7, "headlines": [{"text": "Tea"}, {"text": "Green"}], "text": "Sweet.", "url": "U"}',
        '{"adGroupAd": {"ad": {"id": "7", "finalUrls": ["U", "V"], "responsiveSearchAd": '
        '{"headlines": [{"text": "Tea"}, {"text": "Green"}], "descriptions": [{"text": "Sweet."}]}}}}',
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><title>Shop</title>'
        '<entry><g:id>7</g:id><id>urn:1</id><title>Tea</title><link href="U"/><link rel="edit" href="V"/>'
        "<summary>Green. Sweet.</summary></entry></feed>",
        "<ads><ad id='7'><title>Tea</title><text><![CDATA[Green. <b>Sweet.</b>]]></text>"
        "<url>U</url></ad></ads>",
    ],
)
def test_other_layouts(write, text):
    assert read_ads(write(text)) == [Ad("7", "Tea", "Green. Sweet.", "U")]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Buy {KeyWord:Green Tea} Now", "Buy Green Tea Now"),
        ("Tea in {LOCATION(City):Your Town}", "Tea in Your Town"),
        ("From {CUSTOMIZER.price:£5}", "From £5"),
        ("{=IF(device=mobile,Call: now):Order} tea", "Order tea"),
        ("Ends in {COUNTDOWN(2025-03-01 00:00:00,5)}", "Ends in"),
        ("{param1} {=Teas.name} tea", "tea"),
        ("Sets {a: b} for <25> &amp; R&D", "Sets {a: b} for <25> & R&D"),
    ],
)
def test_macros_become_their_defaults(write, typed, shown):
    assert read_ads(write(f"id\ttitle\n1\t{typed}"))[0].title == shown


def test_an_editor_export_passes_statuses_and_keywords_down(write):
    ads = read_ads(
        write("""Campaign,Ad Group,Keyword,Criterion Type,Ad type,Headline 1,Link Text,\
Description Line 1,Final URL,Campaign Status,Ad Group Status,Status
A,,,,,,,,,Enabled,,
A,,,,,,Contact,Write to us,U,,,Paused
A,a1,,,RSA,Shown,,,U,,,Enabled
A,a1,[green tea],Exact,,,,,U,,,Enabled
A,a1,+loose +leaf,Broad,,,,,,,,Paused
A,a1,jobs,Negative Phrase,,,,,,,,Enabled
A,a1,old,Broad,,,,,,,,Removed
A,a1,,,RSA,Gone,,,U,,,Removed
A,a2,,,RSA,In a paused group,,,U,,,Enabled
A,a2,,,,,,,,,Paused,
B,,,,,,,,,Paused,,
B,a1,,,RSA,In a paused campaign,,,U,,,Enabled
""")
    )
    assert [(ad.title, ad.status, ad.keywords) for ad in ads] == [
        ("Shown", "active", ("green tea", "loose leaf")),
        ("Gone", "removed", ("green tea", "loose leaf")),
        ("In a paused group", "paused", ()),
        ("In a paused campaign", "paused", ()),
    ]


def test_a_bulk_file_is_tied_together_by_ids_in_any_order(write):
    rows = [
        "Campaign,Paused,1,9,,,",
        "Campaign,Active,2,9,,,",
        "Ad Group,Active,11,1,,,",
        "Ad Group,Active,21,2,,,",
        "Text Ad,Active,111,11,,Off,",
        "Text Ad,Active,211,21,,On,",
        "Keyword,Active,212,21,tea,,",
        "Ad Group Negative Keyword,Active,213,21,jobs,,",
        "Review Ad Extension,Deleted,5,2,,,Fine shop",
    ]
    for order in (rows, rows[::-1]):
        ads = read_ads(write("\n".join(["Type,Status,Id,Parent Id,Keyword,Title,Text", *order])))
        assert set(ads) == {Ad("111", "Off", status="paused"), Ad("211", "On", keywords=("tea",))}


def test_a_keyword_report_serves_all_files_but_an_accounts_statuses_only_its_own(write):
    files = [
        write("Campaign,Ad group,Headline 1\nA,a,First"),
        write("Campaign,Ad group,Headline 1,Campaign status\nA,b,Second,Paused"),
        write("Keyword status,Keyword,Campaign,Ad group\nEnabled,tea,A,a"),
    ]
    assert [(ad.keywords, ad.status) for ad in read_ads(files)] == [(("tea",), "active"), ((), "paused")]


@pytest.mark.parametrize(
    ("column", "value", "status"),
    [
        ("Ad status", "Enabled", "active"),
        ("Status", "Eligible (Limited)", "active"),
        ("Status", "Not eligible", "paused"),
        ("Status", "Campaign paused", "paused"),
        ("Status", "Inactive", "paused"),
        ("Status", "Disapproved", "paused"),
        ("Ad state", "DELETED", "removed"),
        ("active", "FALSE", "paused"),
        ("広告のステータス", "一時停止中", "paused"),
        ("広告の状態", "削除済み", "removed"),
        ("availability", "out_of_stock", "out of stock"),
        ("availability", "preorder", "active"),
        ("In stock?", "0", "out of stock"),
        ("在庫状況", "在庫なし", "out of stock"),
    ],
)
def test_statuses(write, column, value, status):
    reading = read_ad_files(write(f"title,{column}\nTea,{value}"))
    assert (reading.ads[0].status, reading.notes) == (status, [])


def test_what_is_not_understood_is_reported(write):
    notes = read_ad_files(write(f"title,status,tekst\nTea,gepauzeerd,{'woord ' * 10}")).notes
    assert "columns={'text': 'tekst'}" in notes[0]
    assert "'gepauzeerd'" in notes[1]
    assert "'title': 'Kop'" in read_ad_files(write("Kop,description\nGroene thee kopen,Vers")).notes[0]


def test_totals_and_footnotes_are_no_ads_but_an_ad_may_be_called_total(write):
    text = (
        "id,title,text\n1,Total: Football,\n2,Total,Fuel\n3,,\nTotal,2,\n,合計: 広告, --\nMade on Monday,,\n"
    )
    reading = read_ad_files(write(text))
    assert [ad.id for ad in reading.ads] == ["1", "2"]
    assert "1 row without words" in reading.notes[0]


def test_made_ids_last_through_order_status_and_releases(write):
    first = read_ads(write("title,status\nTea,enabled\nPots,enabled\nTea,enabled"))
    second = read_ads(write("title,status\nCups,paused\nTea,paused\nTea,paused\nPots,paused"))
    assert {(ad.id, ad.title) for ad in first} < {(ad.id, ad.title) for ad in second}
    assert [ad.id for ad in first[::2]] == ["ad-2237fa406374", "ad-2237fa406374-2"]


def test_rows_of_one_ad_become_one_ad(write):
    by_day = write("Day,Ad group,Headline 1\n1 March,a,Tea\n2 March,a,Tea\n2 March,b,Tea")
    assert len(read_ads(by_day)) == len(read_ads([by_day, by_day])) == 2
    shared = write("Ad ID,Ad group,Headline 1,Status\n7,a,Tea,Paused\n7,b,Tea,Enabled")
    assert read_ads(shared) == [Ad("7", "Tea")]


def test_different_ads_with_one_id_are_all_kept(write):
    reading = read_ad_files(write("id,title\n7E+11,Tea\n7E+11,Pots\n7E+11,POTS"))
    assert len({ad.id for ad in reading.ads}) == 3
    assert "'7E+11'" in reading.notes[0]


def test_unknown_columns_can_be_named(write):
    path = write("Rapport\nNr;Kop;Regel A;Regel B;Description\n7;Thee;Groen;Zoet;intern")
    with pytest.raises(BayleafError, match="no column 'Titel'"):
        read_ads(path, columns={"title": "Titel"})
    with pytest.raises(UsageError, match="no field 'colour'"):
        read_ads(path, columns={"colour": "Kop"})
    columns = {"id": "nr", "title": "KOP", "text": ["Regel A", "Regel B"]}
    assert read_ads(path, columns=columns) == [Ad("7", "Thee", "Groen. Zoet")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Nr,Kop\n7,Thee", "'Nr', 'Kop'.*columns={'title': NAME}"),
        ("a b,c\n1,2,3\n4,5\n6,7", "columns={'title': NAME}"),
        ('203.0.113.1 - - [03/Mar/2025:07:06:00 +0000] "GET / HTTP/1.1" 200 1', "no row of column names"),
        ("id,title\n", "no ads"),
        ("<rss><channel><item><title>Tea", "damaged"),
        ("<html><body>Please log in</body></html>", "not a feed"),
        ('<taxonomy><ad id="1"><title>Tea</title></ad></taxonomy>', "is a taxonomy"),
    ],
)
def test_refusals(write, text, cause):
    with pytest.raises(BayleafError, match=cause):
        read_ads(write(text))


def test_a_feed_cannot_pull_in_a_file(write):
    feed = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{write("secret").as_uri()}">]>'
    feed += "<rss><item><title>Tea &x;</title></item></rss>"
    assert "secret" not in repr(read_ads(write(feed)))


def test_true_categories_stay_out_of_the_ads_and_are_read_apart(write):
    export = write("title,url,Category\nTea,U,Drinks > Hot\nPots,V,")
    ads = read_ads(export)
    assert "Drinks" not in repr(ads)
    truth = {ads[0].id: ("Drinks", "Hot")}
    assert read_truth(export, ads) == truth
    assert read_truth(write("url;category\nU;Drinks>Hot"), ads) == truth
    assert read_truth(write(f"id,category 1,category 2\n{ads[0].id},Drinks,Hot"), ads) == truth
    assert read_truth(write("url,soort\nU,Drinks > Hot"), ads, AdOptions({"category": "soort"})) == truth


def test_landing_text_comes_from_the_column_or_else_from_saved_pages(write, tmp_path):
    export = write("id,title,url,landing_text\n1,A,/a,<nav>Menu</nav><p>Own</p>\n2,B,/a,\n3,C,,\n4,D,/d,")
    (tmp_path / "a.html").write_text("<title>By</title><p>address")
    (tmp_path / "3.html").write_text("<p>By id")
    reading = read_ad_files(export, AdOptions(pages=tmp_path))
    assert [ad.landing_text for ad in reading.ads] == ["Own", "By address", "By id", ""]
    assert "no page for 1 ad, such as /d" in reading.notes[0]


@pytest.mark.parametrize(
    "text", ['{"title": "Tea\\ud800"}', '<rss><item a:b="1"><title>Tea</title></item></rss>']
)
def test_what_fuzzing_found(write, text):
    with suppress(BayleafError):
        assert read_ads(write(text))[0].title.encode().startswith(b"Tea")


def test_a_damaged_export_gives_ads_or_a_message(samples, tmp_path):
    chance, read = random.Random(0), 0
    for sample in sorted((samples / "ads").iterdir()):
        for _ in range(8):
            data = bytearray(sample.read_bytes())
            for _ in range(3):
                data[chance.randrange(len(data))] = chance.randrange(256)
            (tmp_path / "damaged").write_bytes(data[: chance.choice([None, chance.randrange(len(data))])])
            with suppress(BayleafError):
                ads = read_ad_files(tmp_path / "damaged").ads
                assert len({ad.id for ad in ads}) == len(ads)
                read += 1
    assert read


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_the_rows_changes_no_ad(write, seed):
    chance = random.Random(seed)
    cells = ["", "", "1", "2"], ["Tea", "TEA!", "Pot"], ["A", "B"], ["active", "paused"]
    rows = [",".join(map(chance.choice, cells)) for _ in range(12)]
    one, other = (
        read_ad_files(write("\n".join(["id,title,ad group,status", *order]))).ads
        for order in (rows, chance.sample(rows, len(rows)))
    )
    assert set(one) == set(other)
    assert len({ad.id for ad in one}) == len(one) >= len({row.split(",")[1] for row in rows})
