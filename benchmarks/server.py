"""/recommend under wrk on loopback, against the same server returning a constant."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from benchmarks.harness import DATA, goal

PAGES = 6_042
SECONDS = 2
ROUNDS = 3
SWAPS = 20
QUERIES = 150_000  # more than one run can send, so that wrk does not start a full list again

# `bayleaf serve` itself. Given a file, it returns that in place of every answer.
SERVER = """
import sys
from bayleaf.engine.service.cache import AnswerCache
from bayleaf.tui.cli import main
if constant := sys.argv.pop(1):
    body = open(constant, "rb").read()
    async def answer(self, query): return body
    AnswerCache.answer = answer
main()
"""
WRK_SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for query in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format(nil, "/recommend?" .. query) end
end
function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end
"""


class Server:
    def __init__(self, model: Path, port: int) -> None:
        self.model, self.url = model, f"http://127.0.0.1:{port}"

    def get(self, path: str) -> bytes:
        with build_opener(ProxyHandler({})).open(self.url + path) as response:
            return response.read()

    def swap(self, source: Path) -> None:
        """Replace the model, which also empties the cache, and wait until the new one is served."""
        before = self.get("/health")
        shutil.copy(source, self.model.with_suffix(".new")).replace(self.model)
        while self.get("/health") == before:
            time.sleep(0.02)

    def load(self, queries: Path, seconds: int) -> tuple[float, int, int]:
        """Requests a second, requests, and failed requests."""
        script = queries.with_name("wrk.lua")
        script.write_text(WRK_SCRIPT)
        command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", script, self.url, "--", queries]
        report = subprocess.check_output(command, text=True)
        errors = " ".join(re.findall(r"(?:Socket errors|3xx responses):(.*)", report))
        rate, count = re.findall(r"Requests/sec:\s*(\S+)", report) + re.findall(r"(\d+) requests in", report)
        return float(rate), int(count), sum(map(int, re.findall(r"\d+", errors)))


@contextmanager
def serving(source: Path, name: str, constant: Path | str = "", *options: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Server(shutil.copy(source, source.with_name(name)), port)
    command = [sys.executable, "-c", SERVER, constant, "serve", server.model, "--port", str(port), *options]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                try:
                    server.get("/health")
                    break
                except OSError:
                    time.sleep(0.1)
            yield server
        finally:
            process.terminate()


def write_queries(visits: Sequence[list[str]], folder: Path) -> dict[str, Path]:
    """What a box on each page would ask as these visits unfold, and the best and worst cases."""
    chance = random.Random(0)
    visits = chance.sample(visits, len(visits))
    views = [(visit, end) for visit in visits for end in range(1, len(visit) + 1)]
    three = [tuple(visit[max(end - 3, 0) : end]) for visit, end in views]
    mixes = {
        "1,000 queries over and over": three[:1_000],
        "this page": [(visit[end - 1],) for visit, end in views],
        "the last three pages": three,
        "all distinct": list(dict.fromkeys(three)),
    }
    files = {}
    for number, (name, queries) in enumerate(mixes.items()):
        files[name] = folder / f"queries-{number}.txt"
        files[name].write_text("".join(urlencode({"page": q}, doseq=True) + "\n" for q in queries[:QUERIES]))
    return files


def prepare(folder: Path) -> tuple[Path, dict[str, Path]]:
    from bayleaf.datasets import read_visits
    from bayleaf.engine import learn

    visits = read_visits(DATA / "clicks" / "kosarak.spmf")
    learn(visits, pages=PAGES).save(folder / "site.bayleaf")
    return folder / "site.bayleaf", write_queries([visits[row] for row in range(len(visits))], folder)


def compare(model: Path, mixes: dict[str, Path], rounds: int = ROUNDS) -> None:
    with serving(model, "real.bayleaf") as real:
        constant = model.with_name("constant.json")
        constant.write_bytes(real.get("/recommend?page=1"))
        with serving(model, "constant.bayleaf", constant) as baseline:
            for name, queries in mixes.items():
                pairs = []
                for _ in range(rounds):
                    real.swap(model)
                    rate, count, failed = real.load(queries, SECONDS)
                    assert not failed
                    pairs.append((rate, baseline.load(queries, SECONDS)[0]))
                sent = queries.read_text().splitlines()[:count]
                ratio = median(rate / base for rate, base in pairs)
                rates = " against ".join(f"{median(column):,.0f}" for column in zip(*pairs, strict=True))
                figures = (
                    f"{ratio:.0%} ({rates} a second; {1 - len(set(sent)) / count:.0%} of queries repeat)"
                )
                goal(f"50% of a constant's rate from an empty cache, {name}", figures, ratio >= 0.5)


def workers(model: Path, queries: Path) -> None:
    """wrk needs a part of the cores too, so two workers cannot double the rate on two cores."""
    rates = []
    for count in 1, os.cpu_count():
        with serving(model, "workers.bayleaf", "", f"--workers={count}") as server:
            time.sleep(5)  # until the last worker has loaded the model
            rates.append(server.load(queries, SECONDS)[0])
    print(f"All distinct, one worker and {count}: {rates[0]:,.0f} and {rates[1]:,.0f} a second")


def swap_under_load(model: Path, queries: Path) -> None:
    with serving(model, "swapped.bayleaf") as server:
        swapper = threading.Thread(target=lambda: [server.swap(model) for _ in range(SWAPS)], daemon=True)
        swapper.start()
        runs = [server.load(queries, 5)]
        while swapper.is_alive():
            runs.append(server.load(queries, 5))
        assert not json.loads(server.get("/health"))["model"]["stale"]
    _, count, failed = map(sum, zip(*runs, strict=True))
    goal(f"no failed request during {SWAPS} swaps", f"{failed} of {count:,} failed", not failed)


def main() -> None:
    if not shutil.which("wrk"):
        sys.exit("This benchmark needs wrk.")
    with tempfile.TemporaryDirectory() as folder:
        model, mixes = prepare(Path(folder))
        compare(model, mixes)
        workers(model, mixes["all distinct"])
        swap_under_load(model, mixes["the last three pages"])


if __name__ == "__main__":
    main()
