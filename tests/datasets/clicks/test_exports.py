"""The same twelve visits, as analytics tools export them and as servers log them with other ids."""

import csv
import gzip
import io
import json
import uuid
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bayleaf.datasets.clicks import sources
from bayleaf.datasets.clicks.formats.detection import detect
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress

PAGES = ["/green", "/black", "/oolong", "/white"]
SITE = "https://example.com"
AGENT = "Mozilla/5.0 (X11; Linux x86_64; rv:136.0) Gecko/20100101 Firefox/136.0"
START = datetime(2025, 3, 4, 8, tzinfo=UTC)


class View(NamedTuple):
    n: int
    who: int
    page: str
    t: datetime

    ip = property(lambda self: f"198.51.100.{self.who + 10}")
    url = property(lambda self: SITE + self.page)
    iso = property(lambda self: self.t.isoformat())
    epoch = property(lambda self: int(self.t.timestamp()))
    uuid = property(lambda self: str(uuid.UUID(int=self.n * 7919)))


VIEWS = [
    View(3 * who + step, who, PAGES[(who + step) % 4], START + timedelta(minutes=4 * who + step))
    for who in range(12)
    for step in range(3)
]


def check(reading, day="2025-03-04"):
    assert sorted(reading.visits) == sorted([v.page for v in VIEWS if v.who == who] for who in range(12))
    assert reading.report.lines == len(VIEWS) + reading.report.dropped.total()
    period = reading.report.period
    assert (period and datetime.fromtimestamp(period[0], UTC).isoformat()) == (
        day and f"{day}T08:00:00+00:00"
    )


def segment(v):
    common = {"anonymousId": f"a{v.who}", "userId": None, "timestamp": v.iso, "receivedAt": v.iso}
    common["context"] = {"ip": v.ip, "userAgent": AGENT, "page": {"path": v.page, "url": v.url}}
    yield common | {
        "type": "page",
        "event": None,
        "name": "Tea",
        "properties": {"url": v.url, "status": None},
    }
    yield common | {"type": "track", "event": "Order Placed", "name": None, "properties": {"status": 200}}


def posthog(v):
    for event in ("$pageview", "$autocapture", "$pageleave"):
        yield {
            "person": {"properties": {"$current_url": f"{SITE}/white"}, "created_at": "2024-01-01"},
            "properties": json.dumps({"$set": {"$current_url": SITE}, "$current_url": v.url, "$ip": v.ip}),
            "event": event,
            "distinct_id": f"d{v.who}",
            "timestamp": v.iso,
            "uuid": v.uuid,
        }


def umami(v):
    for kind, name in ((1, ""), (2, "signup"), (5, "")):
        yield {
            "session_id": f"s{v.who}",
            "url_path": v.page,
            "event_type": kind,
            "event_name": name,
            "created_at": v.iso,
        }


def plausible(v):
    for name in ("engagement", "pageview", "Outbound Link: Click"):
        yield {"name": name, "user_id": 2**63 - 1 - v.who, "pathname": v.page, "timestamp": f"{v.t:%F %T}"}


def vercel_analytics(v):
    for kind, name in (("pageview", None), ("event", "view")):
        yield {"eventType": kind, "eventName": name if v.n == 0 else None, "timestamp": v.epoch * 1000} | {
            "deviceId": 700 + v.who,
            "path": v.page,
            "route": "/[tea]",
        }


def last_page_of_the_person(v):
    yield {
        "user": v.who + 1,
        "url": f"{SITE}/white",
        "path": v.page,
        "timestamp": "2024-01-01",
        "time": v.iso,
    }


def address_of_another_event(v):
    common = {"anonymousId": f"a{v.who}", "timestamp": v.iso, "context": {"page": {"url": v.url}}}
    yield common | {"type": "track", "properties": {"url": f"{SITE}/video/{v.n}"}}
    yield common | {"type": "page"}


def one_hash_for_all(v):
    yield {"visitor_id": "e3b0c44298fc", "ip": v.ip, "page": v.page, "time": v.iso}


def id_for_each_row(v):
    yield {"uid": v.uuid, "session_id": f"s{v.who}", "page": v.page, "time": v.iso}


def plan_as_user(v):
    yield {"user": ["free", "paid"][v.who % 2], "session": f"s{v.who}", "page": v.page, "time": v.iso}


def as_csv(records):
    def flat(record, prefix=""):
        for key, value in record.items():
            yield from flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]

    rows, text = [dict(flat(record)) for record in records], io.StringIO()
    writer = csv.DictWriter(text, list({name: 0 for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_parquet(records):
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), file)
    return file.getvalue()


SAVED = {
    "lines": lambda records: map(json.dumps, records),
    "reversed keys": lambda records: (json.dumps(dict(reversed(record.items()))) for record in records),
    "pages of an API": lambda records: json.dumps([{"results": records[:9]}, {"results": records[9:]}, {}]),
    "csv": as_csv,
    "parquet": as_parquet,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "export",
    [
        segment,
        posthog,
        umami,
        plausible,
        vercel_analytics,
        last_page_of_the_person,
        address_of_another_event,
        one_hash_for_all,
        id_for_each_row,
        plan_as_user,
    ],
)
def test_exports_give_page_views_only(export, saved, read):
    check(read(SAVED[saved]([record for view in VIEWS for record in export(view)])))


def matomo(who):
    actions = [
        {"type": kind, "url": url, "pageId": v.n, "timestamp": v.epoch}
        for v in VIEWS
        if v.who == who
        for kind, url in (("event", v.url), ("action", v.url), ("outlink", "https://other.example/"))
    ]
    return {"idVisit": who, "visitorId": f"f{who:015}", "actionDetails": actions, "visitorType": "new"}


@pytest.mark.parametrize("saved", ["lines", "parquet", "{1} (actionDetails {0})", "actionDetails_{}_{}"])
def test_matomos_actions(saved, read):
    visits = [matomo(who) for who in range(12)]
    for visit in visits if saved not in SAVED else ():
        actions = enumerate(visit.pop("actionDetails"))
        visit |= {saved.format(at, key): value for at, action in actions for key, value in action.items()}
    check(read(SAVED.get(saved, as_csv)(visits)))


def test_json_in_the_last_column_is_no_log(read):
    rows = logged('d{v.who}\t{v.iso}\t{{"$current_url":"{v.url}"}}')
    check(read(["distinct_id\ttimestamp\tproperties", *rows]))


def test_snowplow_has_no_header(read):
    def row(v, event):
        cells = {0: "shop", 1: "web", 2: "2025-03-05 00:00:00", 3: f"{v.t:%F %T}.000", 5: event, 6: v.uuid}
        cells |= {13: v.ip, 15: f"d{v.who}", 29: v.url, 31: SITE, 52: '{"data":[]}', 77: AGENT, 124: cells[3]}
        return "\t".join(cells.get(place, "") for place in range(131))

    check(read(row(view, event) for view in VIEWS for event in ("page_view", "page_ping")))


@pytest.mark.parametrize("save", [lambda records: map(json.dumps, records), json.dumps])
def test_vercel_repeats_a_request_in_each_message(save, read):
    def records(v):
        proxy = {"path": v.page, "method": "GET", "statusCode": 200, "clientIp": v.ip, "userAgent": [AGENT]}
        for message in ("START", '{"userId":"u1","path":"/db"}'):
            yield {
                "requestId": v.uuid,
                "timestamp": v.epoch * 1000,
                "message": message,
                "path": "/[tea]",
                "proxy": proxy,
            }

    check(read(save([record for view in VIEWS for record in records(view)])))


REQUEST = '"GET {v.page} HTTP/1.1"'
CLF = "[{v.t:%d/%b/%Y:%H:%M:%S %z}]"
COMBINED = f'{{v.ip}} - - {CLF} {REQUEST} 200 512 "{SITE}/" "{AGENT}"'
HAPROXY = "[{v.t:%d/%b/%Y:%H:%M:%S}.000] web~ app/s1 0/0/1/2/3 200 512 - - ---- 1/1/0/0/0 0/0"


def logged(template):
    return [template.format(v=view) for view in VIEWS]


@pytest.mark.parametrize(
    "template",
    [
        *(
            f'{COMBINED} "{cookie}"'
            for cookie in (
                "_shop_session={v.uuid}",
                "PHPSESSID={v.uuid}",
                "ai_session=s{v.who}|{v.epoch}|{v.epoch}",
                "_pk_id.1.1fff={v.who:016}.{v.epoch}",
                "sessionid=REDACTED",
                "uid=0; laravel_session={v.uuid}",
            )
        ),
        COMBINED.replace("{v.ip}", "10.0.0.5") + ' "sid={v.uuid}; shop_session=s{v.who}"',
        COMBINED.replace("{v.ip}", "10.0.0.5") + ' "[2001:db8:{v.who}::1]:5{v.n}"',
        f"10.0.0.5:4{{v.n}} {HAPROXY} {{{{example.com|{AGENT}|{{v.ip}}}}}} {{{{text/html}}}} {REQUEST}",
        f"Mar  4 08:00:00 lb haproxy[1]: {{v.ip}}:4{{v.n}} {HAPROXY} {{{{|{AGENT}}}}} {REQUEST} 0/0 -",
        f'{CLF} 200 - GET https example.com "{{v.page}}" [Client {{v.ip}}] [Length 5] [Gzip -] "{AGENT}" "-"',
        f'[{{v.iso}}] {REQUEST} 200 - via_upstream - "-" 0 512 3 2 "-" "{AGENT}" "{{v.uuid}}" "example.com" '
        '"10.0.1.2:80" outbound|80||web 10.0.0.1:1 10.0.0.1:80 {v.ip}:4{v.n} - default',
        '{{"ts":{v.epoch},"ip":"{v.ip}" "uri":"{v.page}","up":-,"via":0.1, 0.2,"no":,"status":200,}}',
        '{{"time":"' + CLF + '","remoteIP":"{v.ip}","request":"{v.page}","status":"200"}}',
        '2025-03-04T08:00:00Z stdout F {{"ts":{v.epoch},"ip":"{v.ip}","uri":"{v.page}","status":"200"}}',
    ],
)
def test_logs(template, read):
    check(read(logged(template)))


@pytest.mark.parametrize(
    ("pasted", "template"),
    [
        ("[%{%d/%b/%Y %T}t.%{msec_frac}t %{%z}t] %a", "[{v.t:%d/%b/%Y} 09:{v.t:%M:%S}.000 +0100] {v.ip}"),
        ("%{%FT%T}t.%{msec_frac}t%{%z}t %a", "{v.t:%F}T09:{v.t:%M:%S}.000+0100 {v.ip}"),
        ("$msec $upstream_status $remote_addr", "{v.epoch} 502, 504 : 200 {v.ip}"),
        ("%{%F}t %a %{%T}t %{%z}t", "{v.t:%F} {v.ip} 09:{v.t:%M:%S} +0100"),
        ("%{%T}t %a %{%Y}t-%{%m}t-%{%d}t", "{v.t:%T} {v.ip} {v.t:%F}"),
        ("%{%m/%d/%Y %r}t %h", "{v.t:%m/%d/%Y %I:%M:%S %p} {v.ip}"),
        ("%{%c}t %h", "{v.t:%a %b}  4 {v.t:%T %Y} {v.ip}"),
        ("%{begin:msec}t %{end:msec}t %h", "{v.epoch}000 {v.epoch}999 {v.ip}"),
        ("%{sec}t.%{usec_frac}t %t %{c}h %h", f"{{v.epoch}}.000000 {CLF} 192.0.2.{{v.n}} {{v.ip}}"),
        ("%{%F %T %Z}t %{c}a %s", "{v.t:%F} 09:{v.t:%M:%S} CET {v.ip} 302"),
        ("$time_iso8601 $remote_addr $proxy_protocol_addr", "{v.iso} 10.0.0.5 {v.ip}"),
        ("$msec $realip_remote_addr $remote_addr", "{v.epoch}.000 192.0.2.{v.n} {v.ip}"),
        (
            "$time_local $remote_addr $http_cf_connecting_ip $http_x_real_ip",
            f"{CLF[1:-1]} 10.0.0.5 - {{v.ip}}",
        ),
        ("$msec $remote_addr $cookie_laravel_session", "{v.epoch} {v.ip} {v.uuid}"),
    ],
)
def test_pasted_formats(pasted, template, read):
    ending = ' "$request" $status' if "$" in pasted else ' "%r" %>s'
    check(read(logged(f"{template} {REQUEST} 200"), log_format=pasted + ending))


@pytest.mark.parametrize(
    "name",
    [
        "apache-combined.log",
        "aws-alb.log",
        "caddy.log",
        "cloudfront.log",
        "nginx-json.log",
        "traefik-json.log",
    ],
)
def test_the_size_of_the_answer_is_read(name, samples):
    (source,) = sources.find_sources([samples / "clicks" / name])
    format, lines = detect(source, source.head(), ReadOptions())
    assert sum(map(bytes.isdigit, format.sample(lines).column("size").values)) > 5


@pytest.mark.parametrize("time", ["{v.t:%T}", "{v.n}", "{v.n}4000"])
def test_times_without_a_date_order_the_views(time, read):
    check(read(["user,page,time", *reversed(logged("u{v.who},{v.page}," + time))]), day=None)


def test_new_and_returning_are_no_visitors(read):
    with pytest.raises(BayleafError, match="no column names the visitor"):
        read(["visitor,page,time", *(f"{['New', 'Returning'][v.who % 2]},{v.page},{v.iso}" for v in VIEWS)])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("opening", "template"),
    [
        (
            '10.0.0.9 - - [04/Mar/2025:07:00:00 +0000] "GET /up HTTP/1.1" 200 2 "-" "kube-probe/1.30" "-"',
            COMBINED.replace("{v.ip}", "10.0.0.5") + ' "{v.ip}"',
        ),
        (
            '{"ts":1741071600,"msg":"certificate renewed"}',
            '{{"ts":{v.epoch},"ip":"{v.ip}","uri":"{v.page}","status":200}}',
        ),
    ],
)
def test_the_opening_of_a_file_does_not_decide_alone(opening, template, pack, read):
    check(read(pack("".join(f"{line}\n" for line in [opening] * 4000 + logged(template)).encode())))


@pytest.mark.parametrize("rotation", ["rename", "copy and truncate", "compress"])
def test_a_log_that_is_rotated_during_the_run(rotation, tmp_path):
    log, text = tmp_path / "access.log", "".join(f"{line}\n" for line in logged(COMBINED)).encode()
    log.write_bytes(text)

    def rotate(stage, *_):
        if stage == "Looking at the files" and log.stat().st_size:
            if rotation == "rename":
                log.rename(tmp_path / "access.log.1")
            else:
                (tmp_path / "access.log.1").write_bytes(
                    gzip.compress(text) if rotation == "compress" else text
                )
            log.write_bytes(b"")

    if rotation == "compress":
        with pytest.raises(BayleafError, match="cut or replaced while it was read"):
            read_clicks(log, progress=Progress(rotate))
    else:
        check(read_clicks(log, progress=Progress(rotate)))
