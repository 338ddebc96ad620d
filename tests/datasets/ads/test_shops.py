"""What shops and ad platforms export: statuses, variants, addresses, pictures, prices and dates."""

import json
from dataclasses import replace

import pytest

from bayleaf.datasets.ads.reading import read_ad_files, read_truth
from bayleaf.engine.taxonomy.ad import Ad

SHOPIFY = [
    "Handle,Title,Body (HTML),Tags,Published,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,"
    "Variant Inventory Policy,Variant Price,Image Src,Status,Product Category",
    "URL handle,Title,Description,Tags,Published on online store,Barcode,Inventory tracker,"
    "Inventory quantity,Continue selling when out of stock,Price,Product image URL,Status,Product category",
]


@pytest.fixture
def read(tmp_path):
    def ads(*lines):
        (tmp_path / "export").write_text("\n".join(lines), "utf-8")
        return read_ad_files(tmp_path / "export").ads

    return ads


def test_exports_from_bug_reports(samples):
    for name, case in json.loads((samples / "shops" / "expected.json").read_text("utf-8")).items():
        ads, expected = read_ad_files(samples / "shops" / name).ads, case["expect"]
        words = {word.strip(".").lower() for ad in ads for word in ad.text.split()}
        assert expected.pop("finds", "") in {"", *words}, name
        counts = {
            "ads": len(ads),
            "active": sum(ad.active for ad in ads),
            "with_url": sum(bool(ad.url) for ad in ads),
        }
        assert {key: counts[key] for key in expected} == expected, name


def test_pack_sizes_are_ads_of_their_own_with_their_truth(samples):
    path = samples / "shops" / "pack-sizes.csv"
    reading = read_ad_files(path)
    assert [ad.title for ad in reading.ads] == [
        line.split(",")[0] for line in path.read_text().splitlines()[1:]
    ]
    assert (len(read_truth(path, reading.ads)), reading.notes) == (160, [])


@pytest.mark.parametrize("header", SHOPIFY)
def test_shopify_has_an_ad_for_each_product(read, header):
    tea, *others = read(
        header,
        'tea,Tea,<meta charset="utf-8"><p>Green &amp; sweet</p>,"green tea, __label:new, size_50, Sale",true,'
        "T1,shopify,0,deny,5.00,,active,Drinks",
        "tea,,,,,T2,shopify,3,deny,12.00,https://cdn.example/1.jpg,,",
        "tea,,,,,T3,shopify,1,deny,9.50,https://cdn.example/2.jpg,,",
        "sold,Sold,,,true,S1,shopify,0,deny,5,,active,",
        "sold,,,,,S2,shopify,-2,deny,6,,,",
        "sold,,,,,,,,,,https://cdn.example/3.jpg,,",
        "oversold,Oversold,,,true,O1,shopify,0,CONTINUE,5,,active,",
        "uncounted,Uncounted,,,true,U1,,0,deny,5,,active,",
        "unpublished,Unpublished,,,FALSE,P1,,0,deny,5,,active,",
        "unlisted,Unlisted,,,true,L1,,0,deny,5,,unlisted,",
        "archived,Archived,,,true,A1,,0,deny,5,,archived,",
    )
    assert tea == replace(
        Ad("tea", "Tea", "Green & sweet", "/products/tea", ("green tea",)),
        image="https://cdn.example/1.jpg",
        price="9.50",
        product="tea",
    )
    assert [ad.status for ad in others] == ["out of stock", "active", "active", "paused", "paused", "removed"]


def test_shopifys_type_is_the_category_where_there_is_no_other(tmp_path):
    for category, expected in {"": ("Tea",), "Food > Drinks": ("Food", "Drinks")}.items():
        (tmp_path / "t").write_text(f"Handle,Title,Type,Product Category\nsencha,Sencha,Tea,{category}")
        assert read_ad_files(tmp_path / "t").categories == {"sencha": expected}


def test_metas_export_and_report(read):
    tea, pot = read(
        "Campaign Name,Ad Set Run Status,Ad Set Name,Link,Ad ID,Ad Status,Ad Name,Title,Body,Permalink",
        "Spring,ACTIVE,A,https://shop.example/tea,a:1,ACTIVE,Ad 1,Tea,< > +20% more,https://social.example/1",
        "Spring,PAUSED,B,https://shop.example/pot,a:2,ACTIVE,Ad 2,Pot,Iron,",
    )
    assert (tea, pot.status) == (Ad("a:1", "Tea", "+20% more", "https://shop.example/tea"), "paused")
    (ad,) = read(
        "Ad name,Ad delivery,Ad set name,Headline (ad settings),Body (ad settings),Link (ad settings)",
        "Ad 1,not_delivering,A,Tea,Fresh,https://shop.example/tea",
    )
    assert ad == Ad(ad.id, "Tea", "Fresh", "https://shop.example/tea", status="paused")


def test_shopifys_json(read):
    variants = [{"price": "4.00", "available": False}, {"price": "7.00", "available": True}]
    tea = {"id": 1, "title": "Tea", "handle": "tea", "variants": variants, "images": [{"src": "/tea.jpg"}]}
    ads = read(json.dumps({"products": [tea, tea | {"id": 2, "handle": "pot", "variants": variants[:1]}]}))
    assert [(ad.url, ad.price, ad.image, ad.active) for ad in ads] == [
        ("/products/tea", "7.00", "/tea.jpg", True),
        ("/products/pot", "", "/tea.jpg", False),
    ]


def test_woocommerce_variations_belong_to_their_parent(read):
    ads = read(
        "ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Stock,Sale price,Regular price,"
        "Date sale price ends,Images,Parent",
        '11,variation,,Tee - Red,1,visible,1,,,"1.200,50",,,id:10',
        '10,variable,,Tee,1,visible,1,,,,,"https://x.example/a.jpg, https://x.example/b.jpg",',
        '12,"variation, virtual",,Tee - Blue,1,visible,1,,,"999,00",,,id:10',
        "13,variation,,Tee - Off,0,visible,1,,,1,,,id:10",
        "20,variable,CAP,Cap,-1,visible,1,,,,,,",
        "21,variation,,Cap - Red,1,visible,1,,,5,,,CAP",
        "30,simple,,Mug,1,visible,backorder,0,4,6,,,",
        "31,simple,,Cup,1,search,1,,4,6,2020-01-31 23:59:59,,",
        "40,simple,,In review,2,visible,1,,,,,,",
        "50,simple,,Hidden,1,hidden,1,,,,,,",
    )
    assert [(ad.title, ad.price, ad.active) for ad in ads] == [
        ("Tee", "999,00", True),
        ("Cap", "5", False),
        ("Mug", "4", True),
        ("Cup", "6", True),
        ("In review", "", False),
        ("Hidden", "", False),
    ]
    assert ads[0].image == "https://x.example/a.jpg"


def test_the_deepest_of_woocommerces_categories_is_the_true_one(tmp_path):
    (tmp_path / "export").write_text('ID,Type,Name,Categories\n1,simple,Sencha,"Sale, Tea\\, loose > Green"')
    assert read_truth(tmp_path / "export", []) == {"1": ("Tea, loose", "Green")}


def test_a_feed_keeps_its_variants_and_names_their_product(read):
    item = (
        "<item><g:id>{}</g:id><title>Tea & more&nbsp;\x0b</title><g:item_group_id>T</g:item_group_id>"
        "<g:price>9.00 EUR</g:price><g:shipping><g:price>3 EUR</g:price></g:shipping>"
        "<g:image_link>https://x.example/t.jpg</g:image_link>{}</item>"
    )
    sale = (
        "<g:sale_price>7.00 EUR</g:sale_price><g:sale_price_effective_date>{}</g:sale_price_effective_date>"
    )
    extras = [
        sale.format("2020-01-01T00:00+0100/2090-01-01T00:00+0100"),
        sale.format("2020-01-01/2020-02-01") + "<g:expiration_date>2090-05-04T13:00-0800</g:expiration_date>",
        "<g:excluded_destination>Shopping_ads</g:excluded_destination>"
        "<g:excluded_destination>Free_listings</g:excluded_destination>",
    ]
    ads = read('<rss xmlns:g="http://base.google.com/ns/1.0">', *map(item.format, "123", extras), "</rss>")
    assert {(ad.title, ad.product, ad.image) for ad in ads} == {
        ("Tea & more", "T", "https://x.example/t.jpg")
    }
    assert [(ad.price, ad.ends, ad.active) for ad in ads] == [
        ("7.00 EUR", "", True),
        ("9.00 EUR", "2090-05-04", True),
        ("9.00 EUR", "", False),
    ]


def test_dates_come_from_campaigns_and_groups_too(read):
    ads = read(
        "Type,Status,Id,Parent Id,Start Date,End Date,Title",
        "Campaign,Active,1,9,,,",
        "Ad Group,Active,11,1,3/4/2090,5/6/2090,",
        "Ad Group,Active,12,1,1/2/2020,1/2/2021,",
        "Text Ad,Active,111,11,,,Soon",
        "Text Ad,Active,121,12,,,Over",
    )
    assert [(ad.starts, ad.ends, ad.active) for ad in ads] == [
        ("2090-03-04", "2090-05-06", True),
        ("2020-01-02", "2021-01-02", False),
    ]
    ads = read(
        "Campaign Name\tCampaign Stop Time\tAd Set Name\tAd Set Run Status\tAd Set Time Stop\tTitle",
        "C\t12/31/2090 11:59:00 pm\tA\tACTIVE\t06/30/2090 9:00:00 am\tOn",
        "C\t12/31/2090 11:59:00 pm\tB\tPAUSED\t\tOff",
    )
    assert [(ad.ends, ad.active) for ad in ads] == [("2090-06-30", True), ("2090-12-31", False)]


def test_an_assets_end_is_not_its_campaigns(read):
    rows = ["C,,,,2037-12-30", "C,,,555 0100,2020-01-01", "C,G,Tea,,"]
    [ad] = read("Campaign,Ad Group,Headline 1,Phone Number,End Date", *rows)
    assert (ad.active, ad.ends) == (True, "")


def test_an_ambiguous_date_gives_the_days_that_fit_both_readings(tmp_path):
    (tmp_path / "ads.csv").write_text("title,start date,end date\nTea,01/02/2090,09/08/2090")
    reading = read_ad_files(tmp_path / "ads.csv")
    assert (reading.ads[0].starts, reading.ads[0].ends) == ("2090-02-01", "2090-08-09")
    assert "day or the month first" in reading.notes[0]


def test_yahoo_hands_a_campaigns_switch_down(read):
    ads = read(
        "コンポーネントの種類,配信,キャンペーン名,広告グループ名,タイトル,審査状況",
        *("キャンペーン,オフ,甲,,,", "広告,オン,甲,a,緑茶,承認済み"),
        *("広告,オン,乙,a,急須,掲載不可", "広告,オン,乙,a,湯呑,承認済み"),
    )
    assert [ad.active for ad in ads] == [False, False, True]


@pytest.mark.parametrize(
    ("column", "active", "inactive"),
    [
        (
            "Status",
            "publish 公開 販売中",
            "private pending future trash Expired Finished 非公開 下書き 掲載終了",
        ),
        ("Ad delivery", "active learning", "not_delivering completed Ad_set_off WITH_ISSUES"),
        ("visibility", "published catalog", "staging hidden"),
        (
            "availability",
            "in_stock available_for_order onbackorder 残りわずか",
            "mark_as_sold discontinued pending",
        ),
        ("quantity_to_sell_on_facebook", "3 12.0", "0 0.0 -1"),
        ("active", "ja WAHR 1", "nein FALSCH 0 odd"),
        ("published", "2025-03-18 2026-01-01", ""),
        ("pause", "no", "ads all"),
        ("State", "CA NY TX", "paused"),
    ],
)
def test_status_words(read, column, active, inactive):
    words = [*active.split(), *inactive.split()]
    ads = read(f"title,{column}", *(f"{word},{word}" for word in words))
    assert [ad.title for ad in ads if ad.active] == active.split()


def test_an_unknown_status_is_active_only_if_most_ads_have_it(read):
    rows = ["A,aktiv", "B,Aktiv", "C,aktiv", "D,gestoppt"]
    assert [ad.active for ad in read("title,status", *rows)] == [True, True, True, False]
    assert [ad.active for ad in read("title,status", "A,enabled", "B,enabled", "C,odd")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("One.\\nTwo in C:\\new", "One. Two in C:\\new"),
        ("&lt;p&gt;Fine tea&lt;/p&gt;", "Fine tea"),
        ("<style>p {color: red}</style><!-- wp:paragraph -->Fine tea<img src=a.png>", "Fine tea"),
        ("[vc_row][vc_column width='1/2']Fine tea[/vc_column][/vc_row] [tabs]x[/tabs]", "Fine tea x"),
        ("Fine {{product.name}} tea [new] [2-pack]", "Fine tea [new] [2-pack]"),
    ],
)
def test_markup_is_no_part_of_the_words(read, written, shown):
    assert read("title\ttext", f"Tea\t{written}")[0].text == shown


def test_a_row_with_a_parent_and_a_name_of_its_own_is_no_variant(read):
    ads = read("id,title,parent id", "1,Tea,", "2,Tea - large,1", "3,Strainer,1")
    assert [ad.title for ad in ads] == ["Tea", "Strainer"]


def test_a_handle_that_is_no_products_joins_nothing(read):
    ads = read("handle,title,url", "teashop,Green tea,U", "teashop,Black tea,V")
    assert [(ad.title, ad.url) for ad in ads] == [("Green tea", "U"), ("Black tea", "V")]
