import json
import random
import subprocess
import sys
import time

import pytest

from bayleaf.datasets.clicks.executors import cluster
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reading import read_clicks
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.rules import Rules

distributed = pytest.importorskip("distributed")


@pytest.fixture
def dask(tmp_path):
    """A real scheduler and two workers on loopback: the address, and the workers' processes."""
    contact, processes = tmp_path / "scheduler.json", []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        deadline = time.monotonic() + 60
        while not (contact.exists() and contact.read_text().endswith("}")) and time.monotonic() < deadline:
            time.sleep(0.1)
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_result_is_that_of_a_local_run_though_a_worker_is_lost(
    dask, line, samples, tmp_path, monkeypatch
):
    address, workers = dask
    monkeypatch.setattr(cluster, "PART_BYTES", 20_000)
    chance = random.Random(0)
    log = tmp_path / "access.log"
    lines = [
        line(
            chance.randrange(300),
            f"/{chance.randrange(50)}",
            at // 3 * 20,
            chance.choice([200, 200, 200, 404]),
        )
        for at in range(4000)
    ]
    log.write_text("\n".join([*lines[:3000], "broken", *lines[3000:]]))
    names = (
        "apache-combined.log.gz",
        "iis-w3c.log",
        "events.csv",
        "events.parquet",
        "events.xlsx",
        "caddy.log",
    )
    files = [log, *(samples / "clicks" / name for name in names)]

    def stop_a_worker(stage, done, total):
        if stage == "Reading" and done == 5:
            workers[0].kill()

    there = read_clicks(files, ReadOptions(cluster=address), Progress(stop_a_worker))
    here = read_clicks(files)
    assert workers[0].wait(5) != 0
    assert list(there.visits) == list(here.visits)
    assert there.visits.visitors.tolist() == here.visits.visitors.tolist()
    assert there.facts(Rules()) == here.facts(Rules())

    def remove_the_log(stage, done, total):
        if stage == "Looking at the files" and done == 1:
            log.unlink()

    with pytest.raises(BayleafError, match=r"Cannot read .*access.log \(on a worker\)"):
        read_clicks(files[:2], ReadOptions(cluster=address), Progress(remove_the_log))
