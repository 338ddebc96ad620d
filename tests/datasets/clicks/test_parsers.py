"""The hand-written parsers, on generated input."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.datasets.clicks.formats import scanning
from bayleaf.datasets.clicks.formats.records import record_in
from bayleaf.datasets.clicks.formats.templates import Template
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.io.tables import split_rows

TEMPLATE = Template("", '$remote_addr [$time] "$request" $status "$agent"', ReadOptions())
MARKS = st.text('a1/ "\\[],:#\t', max_size=12)
JUNK = st.lists(st.text('a1 "\\[]{},:#\t\r', max_size=30), max_size=8)


def cells(rows, role):
    column = rows.column(role)
    return [column[row].decode() for row in range(len(rows))]


@given(st.lists(st.tuples(MARKS, MARKS), max_size=5))
def test_what_apache_escapes_comes_back(pairs):
    def escaped(text):
        return text.replace("\\", "\\\\").replace('"', '\\"')

    text = "".join(f'::1 [now] "{escaped(request)}" 200 "{escaped(agent)}"\n' for request, agent in pairs)
    rows = TEMPLATE.parse(text.encode())
    assert list(zip(cells(rows, "request"), cells(rows, "agent"), strict=True)) == pairs


@pytest.mark.parametrize("interpreted", [-1, 1 << 60])
@given(junk=JUNK)
def test_the_scanner_accounts_for_each_line_alone(interpreted, junk):
    text = "".join(f'{line}\n::1 [now] "GET /{at}" 200 "-"\n' for at, line in enumerate(junk))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scanning, "INTERPRETED_BYTES", interpreted)
        rows = TEMPLATE.parse(text.encode())
    left_out = [line for lines in rows.left_out.values() for line in lines]
    assert sorted([*rows.lines, *left_out]) == list(range(2 * len(junk)))
    requests = dict(zip(rows.lines, cells(rows, "request"), strict=True))
    assert [requests[2 * at + 1] for at in range(len(junk))] == [f"GET /{at}" for at in range(len(junk))]


@given(st.lists(st.tuples(*[st.text('a"\\,:', min_size=1)] * 3), max_size=5), st.sampled_from(" \t"))
def test_cells_without_quoting_agree_with_split(table, separator):
    text = "".join(separator.join(row) + "\n" for row in table)
    rows = scanning.scan_cells(text.encode(), separator.encode(), {"last": 2, "first": 0})
    assert list(zip(cells(rows, "first"), cells(rows, "last"), strict=True)) == [row[::2] for row in table]


@given(st.dictionaries(MARKS, MARKS, min_size=1), st.sampled_from([", ", " "]), st.sampled_from(["}", ",}"]))
def test_json_with_a_comma_too_few_or_too_many(record, between, end):
    text = json.dumps(record, separators=(between, ":"))[:-1] + end
    assert record_in(text.encode()) == record


@given(JUNK)
def test_rows_of_junk_come_in_order(junk):
    lines = [row.line for row in split_rows("\n".join([*junk, "", "a,b"]), ",", 2, most_lines=1)]
    assert lines == sorted(set(lines))
    assert lines


def test_odd_input_takes_linear_time(read):
    """Each of these would take minutes otherwise."""
    assert len([*split_rows('x", "y\n' * 30_000, ",", 2)]) == 30_000
    assert record_in(b'{"a":x' + b" " * 200_000 + b"y}").keys() == {"a"}
    assert len(read("// a\n" * 20 + "//" + " " * 50_000 + "\nuser,page\nu1,/a\nu2,/b\n").visits) == 2
