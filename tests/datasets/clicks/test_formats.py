"""The sample day gives the same visits however a server or a person wrote it down."""

import bz2
import gzip
import io
import json
import lzma
import sys
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.formats import base, scanning
from bayleaf.datasets.clicks.formats.detection import detect
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks
from bayleaf.engine.errors import BayleafError, UsageError

SAMPLES = Path(__file__).parents[2] / "samples" / "clicks"
FORMS = sorted(path.name for path in SAMPLES.iterdir() if path.name not in ("refuse", "expected.json"))
CORE = '[{time}] "{method} {uri} HTTP/1.1" {status} 512 "{referrer}" "{agent}"'


def spelled(day, template):
    for number, fields in enumerate(day):
        moment = datetime.strptime(fields["time"], "%d/%b/%Y:%H:%M:%S %z")
        path, _, query = fields["uri"].partition("?")
        more = {"iso": moment.isoformat(), "epoch": int(moment.timestamp()), "path": path, "query": query}
        yield template.format(**fields, **more, n=number, t=moment)


@pytest.fixture(scope="module")
def events():
    rows = [line.split(",") for line in (SAMPLES / "events.csv").read_text(encoding="utf-8").splitlines()[1:]]
    return [
        {"who": who, "page": page, "t": datetime.fromisoformat(time)}
        for who, page, time in sorted(rows, key=lambda row: row[2])
    ]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("small_compiled_blocks", [False, True])
def test_every_sample(name, small_compiled_blocks, check_day, monkeypatch):
    monkeypatch.setattr(scanning, "INTERPRETED_BYTES", 0 if small_compiled_blocks else sys.maxsize)
    if small_compiled_blocks:
        monkeypatch.setattr(sources, "HEAD_BYTES", 5000)
        monkeypatch.setattr(sources, "BLOCK_BYTES", 1500)
        monkeypatch.setattr(base, "PIECE_BYTES", 400)
    reading = read_clicks(SAMPLES / name)
    check_day(reading)
    assert reading.report.warnings == []
    if name != "visitor-per-line.txt":
        assert reading.report.lines == 45 + reading.report.dropped.total()


@pytest.mark.parametrize(
    "name", [name for name in FORMS if name.endswith(("json.log", "json", "csv", "dy.log"))]
)
def test_arrow_and_the_reader_of_odd_lines_agree(name):
    (source,) = sources.find_sources([SAMPLES / name])
    format, sample = detect(source, source.head(), ReadOptions())
    lines = b"".join(sample.splitlines(keepends=True)[3:])
    quick, (careful, broken) = format.at_once(lines), format.by_line(lines)
    assert not broken
    assert quick[1].tolist() == careful[1].tolist()
    for role, cells in quick[0].items():
        assert [cell or b"" for cell in cells.to_pylist()] == careful[0][role].to_pylist()


@pytest.mark.parametrize(
    "template",
    [
        "{line} 0.0{n} 10.0.1.20:80",
        '{line} rt=0.{n} uct="0.001" host=www.example.com',
        '{line} "-" "TLSv1.3" {n}',
        "{line} 420 0.004 [shop-web-80] [] 10.0.1.20:80 512 0.004 200 4f2a{n}",
        '{line} {n} "shop@docker" "http://10.0.1.20:80" 3ms',
        "example.com {line}",
        "Mar  8 07:00:00 web1.example.net nginx[88]: {line}",
        "2025-03-18T06:00:00.{n:09}Z stdout F {line}",
        "web-1   | {line}",
        "\x1b[3{n}m{line}\x1b[0m",
        "{ip} www.example.com - " + CORE,
        "{ip}, 10.0.0.7 - - " + CORE,
        "10.0.0.5 {ip} - - " + CORE,
        "10.0.0.5 - - " + CORE + " {ip}, 10.0.0.7",
        "172.70.1.{n} - - " + CORE + ' "{ip}"',
        "10.0.0.5 - - " + CORE + ' "{ip}, 172.70.1.{n}"',
        "{ip} - - " + CORE.replace("{time}", "{iso}"),
        "{ip} - - " + CORE.replace("{time}", "{t:%d}/Mär/{t:%Y:%H:%M:%S %z}"),
        '{iso}\t{ip}\t"{method} {uri} HTTP/1.1"\t{status}\t"{agent}"',
        '[{iso}] "{method} {uri} HTTP/2" {status} - 0 512 3 2 "{ip}" "{agent}" '
        '"r{n}" "example.com" "10.0.1.2:80"',
        "{iso} shop {ip}:4{n} 10.0.1.2:80 0.1 0.1 0.1 {status} {status} 0 5 "
        '"{method} http://example.com:80{uri} HTTP/1.1" "{agent}" - -',
        '79a5 bucket [{time}] {ip} - 3E57 REST.GET.OBJECT key "{method} {uri} HTTP/1.1" {status} - 5 5 7 - '
        '"{referrer}" "{agent}" -',
        '{{"ts":{epoch}000,"ip":"{ip}","method":"{method}","path":"{path}","args":"{query}","status":{status},'
        '"ua":"{agent}"}}',
        '{{"@timestamp": "{iso}", "client": {{"ip": "{ip}"}}, "url": {{"path": "{uri}"}}, '
        '"user_agent": "{agent}", '
        '"http": {{"request": {{"method": "{method}"}}, "response": {{"status_code": {status}}}}}}}',
        '{{"ClientIP":"{ip}","ClientRequestHost":"example.com","ClientRequestMethod":"{method}",'
        '"ClientRequestURI":"{uri}","ClientRequestUserAgent":"{agent}","EdgeResponseStatus":{status},'
        '"EdgeStartTimestamp":{epoch}000000000}}',
        '{{"ClientIP":"{ip}","ClientRequestMethod":"{method}","ClientRequestPath":"{path}","Datetime":"{iso}",'
        '"ClientRequestQuery":"{query}","ClientRequestUserAgent":"{agent}","EdgeResponseStatus":{status}}}',
        "{ip} - - " + CORE.replace("{time}", "{t:%d/%b/%Y %H:%M:%S}"),
        "{ip} - members " + CORE,
        '{{"host":"{ip}","user":"-","method":"{method}","path":"{uri}","code":{status},"agent":"{agent}",'
        '"time":{epoch}}}',
        '{{"httpRequest":{{"requestMethod":"{method}","requestUrl":"https://example.com{uri}","status":{status},'
        '"userAgent":"{agent}","remoteIp":"{ip}"}},"timestamp":"{iso}","resource":{{"type":"http_load_balancer"}}}}',
    ],
)
def test_relatives_need_no_options(template, day, read, check_day):
    check_day(read(spelled(day, template)))


def test_haproxy(day, read, check_day):
    people = [
        fields for fields in day if "Mozilla" in fields["agent"] and "compatible" not in fields["agent"]
    ]
    template = (
        "Mar 18 07:00:00 lb haproxy[14]: {ip}:3{n} [{t:%d/%b/%Y:%H:%M:%S}.655] in a/b 1/0/3/6/9 {status} 27 "
        '- - ---- 1/1/1/1/0 0/0 "{method} {uri} HTTP/1.1"'
    )
    check_day(read(spelled(people, template)))


def test_a_log_as_a_table(day, read, check_day):
    rows = spelled(day, '{iso},{ip},{method},{uri},{status},"{agent}"')
    check_day(read(["Time,Client IP,Method,URL,Status Code,User Agent", *rows]))


def test_json_with_escaped_slashes_and_other_messages(read, check_day):
    lines = (SAMPLES / "caddy.log").read_text().replace("/", r"\/").splitlines()
    reading = read([*lines, '{"level":"info","ts":1742277600.2,"logger":"tls","msg":"finished cleaning"}'])
    check_day(reading)
    assert reading.report.dropped["other events"] == 1


def test_json_inside_docker(read, check_day):
    lines = (SAMPLES / "caddy.log").read_text().splitlines()
    check_day(read(json.dumps({"log": f"{line}\n"}).replace("&", r"\u0026") for line in lines))


def test_a_log_that_gains_fields_midway(day, read, check_day):
    check_day(read([*spelled(day[:50], "{line}"), *spelled(day[50:], "10.0.0.5 - - " + CORE + ' "{ip}"')]))


@pytest.mark.parametrize(
    ("template", "pasted"),
    [
        (
            "{status}|{epoch}.123|{agent}|{method}|{uri}|{ip}",
            "log_format  mine  '$status|$msec|$http_user_agent|'\n"
            "    '$request_method|$request_uri|${remote_addr}';",
        ),
        (
            "{ip} {time} {method} {uri} HTTP/1.1 {status} {agent}",
            "$remote_addr $time_local $request $status $http_user_agent",
        ),
        (
            '{status} {t:%Y-%m-%d %H:%M:%S} {method} {uri} "{agent}" {ip}',
            r'LogFormat "%>s %{%Y-%m-%d %H:%M:%S}t %m %U%q \"%{User-Agent}i\" %a" mine',
        ),
        ("{line}", r"%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-agent}i\""),
        ("{line}", r'"%h %l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-agent}i\""'),
        (
            "{ip} [{iso}] {method} https://example.com{uri} {status} '{agent}'",
            """log_format a "$remote_addr [$time_iso8601] $request_method $scheme://$host$request_uri """
            """$status '$http_user_agent'";""",
        ),
        (
            '{{"a":"{ip}","b":"{iso}","c":"{method} {uri} HTTP/1.1","d":{status},"e":"{agent}"}}',
            """log_format j escape=json '{"a":"$remote_addr","b":"$time_iso8601",'"""
            """ '"c":"$request","d":$status,"e":"$http_user_agent"}';""",
        ),
    ],
)
def test_pasted_formats(template, pasted, day, read, check_day):
    check_day(read(spelled(day, template), log_format=pasted))


def test_a_pasted_format_must_be_whole_and_fit(day, read):
    with pytest.raises(UsageError, match="no field for the request"):
        read(spelled(day, "{line}"), log_format="- - [] ")
    with pytest.raises(BayleafError, match="do not fit `log_format=`"):
        read(spelled(day, "{line}"), log_format="$remote_addr|$msec|$request_uri")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Timestamp\tPage URL\tVisitor ID", "{t:%s}000\thttps://www.example.com{page}\t{who}"),
        ("Date;Time;User;Page", "{t:%d.%m.%y};{t:%H:%M:%S};{who};{page}"),
        ("visitor,page,time", '"{who}","{page}","{t:%b %d, %Y %I:%M:%S %p}"'),
        ("visitor,page,time", "{who},{page},{t:%m/%d/%Y %I:%M:%S %p}"),
        ("visitor,page,time,title", '{who},{page},{t},"Tea, ""green""\nand black"'),
        ("visitor,page,time,title", '{who},{page},{t},"unclosed'),
        ("訪問者,ページ,日時", "{who},{page},{t:%Y年%m月%d日 %H時%M分%S秒}"),
        ("kunde,ziel,wann", "{who},{page},{t}"),
        ("session_id,url,status,created_at", "{who},{page},active,{t}"),
        ("user,page,time,query,method", "{who},{page},{t},green tea,card"),
        ("user,page", "{who},{page}"),
        ("anonymous_id,user_id,type,path,timestamp", "{who},,page,{page},{t}\n{who},7,track,{page},{t}"),
        ("", "{who},{page},{t}"),
    ],
)
def test_tables(header, row, events, read, check_day):
    check_day(read([header, *(row.format(**event) for event in events)]))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp932"])
def test_encodings(encoding, read, check_day):
    text = (SAMPLES / "events.csv").read_text(encoding="utf-8")
    check_day(read(unquote(text).replace("\n", "\r\n").encode(encoding)))


def test_a_wrong_encoding_is_named(read):
    with pytest.raises(BayleafError, match="is not utf-16 text"):
        read("user,page\n1,/a\n", encoding="utf-16")


def test_user_0_is_a_guest_only_beside_a_session(read):
    assert list(read("user,page\n0,/a\n0,/b\n").visits) == [["/a", "/b"]]
    assert len(read("user,session,page\n0,x,/a\n0,y,/b\n").visits) == 2


def test_a_western_table(read):
    reading = read("Besucher;Seite\n1;/grüner-tee\n1;/café\n".encode("cp1252"))
    assert reading.visits[0] == ["/grüner-tee", "/café"]
    assert list(reading.report.formats.values()) == ["table of events (cp1252)"]


def test_columns_can_be_named(events, read, check_day):
    rows = ["a,b,c,d", *("{who},{page},{t},other".format(**event) for event in events)]
    with pytest.raises(BayleafError, match=r"no column names the visitor among a, b, c, d.*visitor_column="):
        read(rows)
    check_day(read(rows, visitor_column="A"))
    check_day(read(rows, visitor_column="1", page_column="b", time_column="c"))
    with pytest.raises(BayleafError, match="no column 'e'"):
        read(rows, visitor_column="e")


def test_ga4_in_other_containers(read, check_day):
    lines = (SAMPLES / "ga4-bigquery.ndjson").read_text(encoding="utf-8").splitlines()
    reversed_keys = [json.loads(line, object_pairs_hook=lambda pairs: dict(pairs[::-1])) for line in lines]
    parquet = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(reversed_keys).drop_columns(["items", "user_properties"]), parquet)
    for content in (map(json.dumps, reversed_keys), json.dumps(reversed_keys, indent=2), parquet.getvalue()):
        reading = read(content)
        check_day(reading)
        assert reading.visits.titles["/"] == "Tea shop"


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, "zst"])
def test_packed_files_whole_and_cut_short(pack, read, check_day, tmp_path):
    text = (SAMPLES / "apache-combined.log").read_bytes()
    if pack == "zst":
        with xopen(tmp_path / "a.zst", "wb", threads=0) as file:
            file.write(text)
    packed = (tmp_path / "a.zst").read_bytes() if pack == "zst" else pack(text)
    check_day(read(packed))
    with pytest.raises(BayleafError, match=r"clicks is damaged.*cut short"):
        read(packed[:-20])


@pytest.mark.parametrize("name", ["apache-combined.log.gz", "events.parquet", "events.xlsx", "events.csv"])
def test_standard_input(name, check_day, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((SAMPLES / name).read_bytes())))
    check_day(read_clicks("-"))


@pytest.mark.parametrize(
    "change", [lambda text: text.replace(b"\n", b"\r\n"), lambda text: bytes(300_000) + text]
)
def test_line_endings_and_holes(change, read, check_day):
    check_day(read(change((SAMPLES / "nginx-main-xff.log").read_bytes())))


def test_columns_that_are_not_what_their_names_suggest(read):
    rows = ["Berlin,/b,u1,5,2025-03-18 09:01", "Berlin,/a,u1,60,2025-03-18 09:00"]
    assert list(read(["location,link,user,time,when", *rows]).visits) == [["/a", "/b"]]


@pytest.mark.parametrize(
    "template",
    [
        '[{iso}] "{method} {uri} HTTP/1.1" {status} - 0 512 12 11 "{ip}" "{agent}" "id-{n}" "example.com"'
        ' "10.0.2.1:80"',  # Envoy's default
        "10.0.0.5 - - " + CORE + ' "for={ip};proto=https;by=203.0.113.43"',
        '{{"remote_addr":"10.0.0.5","time":"{iso}","request":"{method} {uri} HTTP/1.1","status":{status},'
        '"http_user_agent":"{agent}","http_forwarded":"by=10.0.0.4;For=\\"[{ip}]:4711\\", for=10.0.0.9"}}',
    ],
)
def test_the_client_behind_a_proxy(template, day, read, check_day):
    check_day(read(spelled(day, template)))
    alike = [
        fields | {"agent": "Mozilla/5.0 Firefox/136.0"} for fields in day
    ]  # only the address tells them apart
    assert read(spelled(alike, template)).visits.visitors_per_page.max() >= 6


def test_a_w3c_log_with_ever_new_fields_is_refused(read):
    section = "#Fields: date time c-ip cs-uri-stem sc-status x-{}\n2025-03-18 08:00:00 192.0.2.1 /a 200 -"
    with pytest.raises(BayleafError, match="200 different #Fields"):
        read(map(section.format, range(201)))
