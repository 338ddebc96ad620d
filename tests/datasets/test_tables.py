import csv
import gzip
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import read_bytes
from bayleaf.datasets.io.tables import find_layout, fold, parse_table
from bayleaf.engine.errors import BayleafError, UsageError

TEAS = [{"id": "1", "title": "Green, sweet"}, {"id": "2", "title": "Black"}]


def known(name):
    return fold(name) in ("id", "title")


def cells(data):
    return [
        row.cells for row in parse_table(data.encode() if isinstance(data, str) else data, "t", known).rows
    ]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'id,title\n1,"Green, sweet"\n2,Black',
        "id;title\r\n1;Green, sweet\r\n;\r\n2;Black\r\n\x1a",
        "id\ttitle\r1\tGreen, sweet\r2\tBlack\r",
        "sep=|\nid | title\n1 | Green, sweet\n2 | Black\n",
        'Ad report,\n"March 1, 2025"\nMade by,a tool\n\nid, title\n1, "Green, sweet"\nid,title\n2,Black,,\n',
        '# a comment\n{"id": 1, "title": "Green, sweet"}\n\n{"id": 2, "title": "Black", "text": null}\n',
        '[{"id": 1, "title": "Green, sweet"},\n {"id": 2, "title": "Black"}]',
        '[{"results": [{"id": 1, "title": "Green, sweet"}]},'
        ' {"results": [{"id": 2, "title": "Black"}]}, {"n": 0}]',
        '```csv\nid,title\n1,"Green, sweet"\n2,Black\n```\n',
        '{"count": 2, "ads": [{"id": 1, "title": "Green, sweet"}, {"id": 2, "title": "Black"}]}',
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(text):
    assert cells(text) == TEAS


@given(
    st.lists(st.text('ab ,;|\t"\né緑', max_size=8).map(lambda text: f"x{text}y"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_the_csv_module_writes_comes_back(titles, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "title"), *enumerate(titles)])
    assert [row["title"] for row in cells(text.getvalue().encode(encoding))] == titles


def test_commas_in_a_single_column_are_text():
    assert cells("title\nGreen, sweet\nBlack\n") == [{"title": "Green, sweet"}, {"title": "Black"}]


def test_a_quote_is_text_in_a_feed_with_tabs():
    assert [row["title"] for row in cells('id\ttitle\n1\t"Best tea\n2\t12" pan\n')] == [
        '"Best tea',
        '12" pan',
    ]


@pytest.mark.parametrize(
    "cell",
    ['"<p class=\\"a\\">x, y</p>"', '"say \\", then\nmore"', '"a 12" pan, iron"', '"unclosed', '"Best" tea'],
)
def test_a_badly_quoted_cell_in_an_unused_column_shifts_nothing(cell):
    rows = cells(f'id,notes,title\n1,{cell},Green\n2,,"Black, strong"\n')
    assert [(row["id"], row["title"]) for row in rows] == [("1", "Green"), ("2", "Black, strong")]


def test_the_header_is_found_without_known_names():
    layout = find_layout("Visits in March\n\nwho;what;when\na;/teas;1\nb;/;2\n")
    assert (layout.separator, layout.skip, layout.columns) == (";", 2, ["who", "what", "when"])


def test_sheets_with_one_header_are_read_together():
    notes, header = [["Read me"], ["Title"], ["a"], ["b"]], ["id", "title"]
    assert (
        cells(workbook(notes, [["March"], [], header, [1, "Green, sweet"]], [header, [2.0, "Black"]])) == TEAS
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (" \n", "is empty"),
        ("id,title\n1,Green, sweet\n", "line 2: there are 3 cells"),
        ('id,title\n1,"Green\n2,Black\n', "line 2: a quotation mark"),
        ('{"id": 1}\n{"id": 2, "tit', "line 2: broken JSON"),
        ('{"id": 1}\n5', "line 2: each JSON record"),
        ('{"id": ' + "[" * 100_000, "too deep"),
        ("id," * 6_000, "5,000 columns"),
        (b"\x00\x01\x02\x00" * 100, "binary|not text"),
        (workbook([["id"]])[:500], "damaged"),
    ],
    ids=lambda value: repr(value[:8]),  # further on, a workbook holds the time, on which workers may differ
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(BayleafError, match=cause):
        cells(data)


def test_a_stray_cell_far_away_is_refused_without_filling_the_gap():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "id"
    book.save(file)
    with pytest.raises(BayleafError, match="too large"):
        cells(file.getvalue())


def test_packed_tables_are_unpacked_up_to_a_limit(tmp_path):
    text = b'id,title\n1,"Green, sweet"\n2,Black\n' + b"\n" * 5_000
    (tmp_path / "a.gz").write_bytes(gzip.compress(text))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", text)
    for path in tmp_path.iterdir():
        assert [row.cells for row in parse_table(read_bytes(path), path).rows] == TEAS
        with pytest.raises(BayleafError, match="past the limit"):
            read_bytes(path, 1_000)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,title\n7,5€ de réduction ½ ®", "utf-8"),
        ("id,title\n1,Größe für Männer – men’s café £20", "cp1252"),
        ("id,title\n1,露天風呂付きの温泉旅館①", "cp932"),
        ("id,title\n1,露天風呂付きの温泉旅館", "euc-jp"),
        ("id,title\n1,🔥 SALE ★", "utf-16"),
    ],
)
def test_the_usual_encodings_are_detected(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


def test_a_named_encoding_is_obeyed():
    assert decode("Příliš".encode("cp1250"), "cp1250")[0] == "Příliš"
    with pytest.raises(BayleafError, match="is not utf-8 text"):
        decode(b"\xff", "utf-8")
    with pytest.raises(UsageError, match="no encoding"):
        decode(b"a", "klingon")
