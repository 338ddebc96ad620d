"""Reading logs: against GoAccess, format against format, in many files, ten times the size, on two workers.

python -m benchmarks.logs [peer] [formats] [files] [scale] [cluster] [--lines 2000000]

All parts train the MWST learner, so that reading is most of the work. `peer` also trains the default model.
"""

import argparse
import gzip
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import BAYLEAF, goal, whole_process

PAGES = 20_000
START = 1_742_256_000
CHUNK_LINES = 500_000
ASSETS = ["/assets/site.css?v=7", "/assets/app.js", "/favicon.ico", "/fonts/text.woff2", "/images/logo.png"]
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
BROWSER = "Mozilla/5.0 ({}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Safari/537.36"
SYSTEMS = ["Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7", "Linux; Android 14; SM-{}"]


class Request(NamedTuple):
    address: str
    time: int
    target: str
    status: int
    referrer: str
    agent: str


def traffic(count: int, chunk: int = 0) -> list[Request]:
    """A day of a synthetic site: 20,000 pages by Zipf's law, their assets, bots, errors and click ids."""
    random = np.random.default_rng(chunk)
    requests: list[Request] = []
    while len(requests) < count:
        who, kind, start, first = random.integers([400_000, 100, 86_400, 2**31]).tolist()
        address = f"198.{18 + chunk % 100}.{who % 256}.{who // 256 % 256}"
        agent = GOOGLEBOT if kind < 15 else BROWSER.format(SYSTEMS[who % 3].format(who % 500), 120 + who % 14)
        page, now, referrer = (
            int(PAGES ** (first / 2**31)),
            START + chunk * 86_400 + start,
            "https://search.example/",
        )
        for step in range(random.geometric(0.25)):
            target = f"/shop/section-{page % 40}/product-{page}"
            click = f"?gclid={first:x}{who:x}" if kind > 85 and not step else ""
            requests.append(
                Request(address, now, target + click, 404 if page % 97 == 0 else 200, referrer, agent)
            )
            referrer = f"https://www.example.com{target}"
            assets = [] if kind < 15 else [f"/images/{page}.jpg", *(() if step else ASSETS)]
            requests += [Request(address, now + 1, asset, 200, referrer, agent) for asset in assets]
            page, now = (page + (first >> step % 20) % 7 - 2) % PAGES, now + 5 + (first >> step % 16) % 120
    return sorted(requests[:count], key=lambda request: request.time)


@cache
def stamp(seconds: int, layout: str = "%d/%b/%Y:%H:%M:%S +0000") -> str:
    return time.strftime(layout, time.gmtime(seconds))


def combined(r: Request) -> str:
    request = f"GET {r.target} HTTP/1.1"
    return f'{r.address} - - [{stamp(r.time)}] "{request}" {r.status} 5120 "{r.referrer}" "{r.agent}"'


def nginx_json(r: Request) -> str:
    return json.dumps(
        {
            "time_local": stamp(r.time),
            "remote_addr": r.address,
            "request": f"GET {r.target} HTTP/1.1",
            "status": r.status,
            "body_bytes_sent": 5120,
            "http_referer": r.referrer,
            "http_user_agent": r.agent,
        }
    )


def caddy(r: Request) -> str:
    headers = {"User-Agent": [r.agent], "Referer": [r.referrer], "Accept-Encoding": ["gzip, br"]}
    request = {
        "client_ip": r.address,
        "method": "GET",
        "host": "example.com",
        "uri": r.target,
        "headers": headers,
    }
    record = {"level": "info", "ts": r.time + len(r.target) / 977, "request": request, "status": r.status}
    return json.dumps(record, separators=(",", ":"))


def docker(r: Request) -> str:
    record = {"log": combined(r) + "\n", "stream": "stdout", "time": stamp(r.time, "%FT%T.000000000Z")}
    return json.dumps(record, separators=(",", ":"))


def load_balancer(r: Request) -> str:
    return (
        f"h2 {stamp(r.time, '%FT%T')}.{len(r.target) * 7919:06}Z app/shop/00aa "
        f"{r.address}:{1024 + r.time % 60_000} 10.0.1.20:80 0.000 0.064 0.000 {r.status} {r.status} 358 5120 "
        f'"GET https://example.com:443{r.target} HTTP/2.0" "{r.agent}" TLS_AES_128_GCM_SHA256 TLSv1.3 '
        "arn:aws:elasticloadbalancing:eu-central-1:0:shop"
    )


def w3c(r: Request) -> str:
    path, _, query = r.target.partition("?")
    agent = r.agent.replace(" ", "+")
    return f"{stamp(r.time, '%F %T')} GET {path} {query or '-'} {r.address} {agent} {r.referrer} {r.status}"


def event(r: Request) -> str:
    is_view = r.target.startswith("/shop") and r.agent != GOOGLEBOT
    return f"{r.address},https://www.example.com{r.target},{stamp(r.time, '%FT%TZ')}" if is_view else ""


FORMATS: dict[str, tuple[str, Callable[[Request], str]]] = {
    "combined": ("", combined),
    "common": ("", lambda request: combined(request).partition(' "http')[0]),
    "nginx JSON": ("", nginx_json),
    "Caddy": ("", caddy),
    "Docker": ("", docker),
    "load balancer": ("", load_balancer),
    "W3C": (
        "#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) cs(Referer) sc-status\n",
        w3c,
    ),
    "event CSV": ("visitor,page,time\n", event),
}


@cache
def first_days(count: int) -> list[Request]:
    return traffic(count)


def write(path: Path, lines: int, format: str = "combined", size: int | None = None) -> Path:
    """`lines` lines, or `size` bytes. One day is made, and repeated on later dates with other addresses."""
    header, spell = FORMATS[format]
    day = "".join(f"{line}\n" for line in map(spell, first_days(min(lines, CHUNK_LINES))) if line)
    with path.open("w") as file:
        file.write(header)
        for number in range(-(-size // len(day)) if size else max(lines // CHUNK_LINES, 1)):
            year = str(2025 + number)
            text = (
                day.replace("/2025:", f"/{year}:")
                .replace("2025-", f"{year}-")
                .replace('"ts":17', f'"ts":{17 + number}')
            )
            file.write(text.replace("198.18.", f"198.{18 + number}."))
    os.sync()  # or the first command to be timed shares the machine with the writing
    return path


def train(log: Path, *options: str, learner: str = "mwst", runs: int = 1) -> tuple[float, float]:
    """The seconds and megabytes of the fastest run."""
    model, results = log.with_suffix(".bayleaf"), []
    for _ in range(runs):
        model.unlink(missing_ok=True)  # or a smaller model would not replace it
        results.append(whole_process(BAYLEAF, "train", log, "-o", model, "--learner", learner, *options))
    return min(results)


@contextmanager
def cluster(workers: int, folder: Path) -> Iterator[str]:
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers, threads_per_worker=1, dashboard_address=None, local_directory=folder
    ) as local:
        yield local.scheduler_address


def small_files(folder: Path, count: int = 5_000, each: int = 100) -> None:
    lines = [f"{combined(request)}\n".encode() for request in first_days(count * each)]
    (folder / "one.gz").write_bytes(gzip.compress(b"".join(lines), 1))
    (folder / "many").mkdir()
    for number in range(count):
        text = b"".join(lines[number * each : (number + 1) * each])
        (folder / "many" / f"{number:04}.gz").write_bytes(gzip.compress(text, 1))
    one, many = (train(folder / name, runs=2)[0] for name in ("one.gz", "many"))
    measured = f"{many:.1f} s against {one:.1f} s, {many / one:.1f}x"
    goal(
        f"{count:,} gzip files in at most 4x the time of one with all their lines", measured, many <= 4 * one
    )


def against_goaccess(log: Path, rounds: int = 3) -> None:
    """The two take turns, and each is judged by its median, since the machine's speed drifts."""
    peer = "goaccess", log, "--log-format=COMBINED", "--no-progress", "-o", log.with_name("report.json")
    runs = [(whole_process(*peer), train(log), train(log, learner="blend")) for _ in range(rounds)]
    (theirs, _), *ours = np.median(runs, axis=0)
    for model, (wall, memory) in zip(("an MWST model", "the default model"), ours, strict=True):
        measured = f"{wall:.2f} s and {memory:.0f} MB against {theirs:.1f} s, {theirs / wall:.1f}x"
        goal(f"to {model}, 8x as fast as GoAccess", measured, theirs / wall >= 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["peer", "formats", "files", "scale", "cluster"])
    parser.add_argument("--lines", type=int, default=2_000_000)
    arguments = parser.parse_args()
    parts, lines = arguments.parts, arguments.lines
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "files" in parts:
            small_files(folder)
        if parts == ["files"]:
            return
        log = write(folder / "access.log", lines)
        size = log.stat().st_size
        base, memory = train(log, runs=3)
        print(f"{lines:,} lines, {size / 1e6:.0f} MB, {os.cpu_count()} cores: {base:.2f} s, {memory:.0f} MB")
        if "peer" in parts and shutil.which("goaccess"):
            against_goaccess(log)
        elif "peer" in parts:
            print("GoAccess is not installed, so there is no peer.")
        for format in list(FORMATS)[1:] if "formats" in parts else ():
            other = write(folder / "other.log", lines, format, size)
            ratio = train(other, runs=2)[0] / other.stat().st_size / (base / size)
            goal(f"{format} at most 2x as slow per byte", f"{ratio:.2f}x", ratio <= 2)
        if "scale" in parts or "cluster" in parts:
            write(log, lines * 10)
        if "scale" in parts:
            wall, memory = train(log)
            goal(
                "ten times the lines in at most 11x the time",
                f"{wall:.1f} s, {wall / base:.1f}x",
                wall <= 11 * base,
            )
            goal("ten times the lines in under 1.5 GB", f"{memory:.0f} MB", memory < 1500)
        if "cluster" in parts:
            walls = {1: 0.0, 2: 0.0}
            for workers in (1, 2, 2, 1):  # so that a drift in the machine's speed cancels out
                with cluster(workers, folder) as address:
                    walls[workers] += train(log, "--cluster", address)[0] / 2
            one, two = walls.values()
            goal(
                "two workers 1.6x as fast as one",
                f"{one:.1f} s, {two:.1f} s, {one / two:.2f}x",
                one / two >= 1.6,
            )


if __name__ == "__main__":
    main()
