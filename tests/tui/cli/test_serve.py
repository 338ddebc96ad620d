import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from types import SimpleNamespace

import httpx
import pytest

from bayleaf.engine import learn
from bayleaf.engine.recommend.model import load_model
from bayleaf.engine.service.server import _work, _Workers
from bayleaf.engine.visits import Visits


def train(path, companion):
    learn(Visits.from_lists([["/a", companion], ["/other"]] * 10), "mwst").save(path)


def test_a_running_server_follows_its_files(tmp_path):
    model, settings = tmp_path / "site.bayleaf", tmp_path / "rules.toml"
    train(model, "/first")
    settings.touch()
    command = ["from bayleaf.tui.cli import main; main()", "serve", model, "--settings", settings, "--port=0"]
    with subprocess.Popen([sys.executable, "-c", *command], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = httpx.URL(server.stderr.readline().split()[-1])
            assert url.host == "127.0.0.1"
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:

                def comes_first(page):
                    for _ in range(3_000):
                        answer = client.get("/recommend?page=/a").raise_for_status().json()
                        if answer["recommendations"][0]["page"] == page:
                            return True
                        time.sleep(0.01)
                    return False

                assert comes_first("/first")
                train(model, "/second")
                assert comes_first("/second")
                settings.write_text('[recommend]\nblock = ["/second"]')
                assert comes_first("/other")
                assert client.get("/ads?text=tea").status_code == 404

            with socket.create_connection((url.host, url.port)) as caller, pytest.raises(OSError):
                caller.sendall(b"GET /health HTTP/1.1\r\nEndless: " + b"x" * 50_000_000)
            server.send_signal(signal.SIGTERM)
            assert server.wait(30) == 130
            assert "Traceback" not in server.stderr.read()
        finally:
            with suppress(ProcessLookupError):
                server.kill()


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL])
def test_a_second_worker_answers_and_ends_with_the_first(tmp_path, end):
    train(model := tmp_path / "site.bayleaf", "/first")
    command = ["from bayleaf.tui.cli import main; main()", "serve", model, "--workers=2", "--port=0"]
    with subprocess.Popen([sys.executable, "-c", *command], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            server.send_signal(signal.SIGSTOP)
            answer = httpx.get(f"{url}/recommend?page=/a", trust_env=False, timeout=60).json()
            assert answer["recommendations"][0]["page"] == "/first"
            server.send_signal(signal.SIGCONT)
            server.send_signal(end)
            assert "Traceback" not in server.communicate(timeout=60)[1]  # which waits for both to end
            with pytest.raises(httpx.ConnectError):
                httpx.get(url, trust_env=False)
        finally:
            server.kill()


def test_a_worker_that_dies_is_replaced(tmp_path):
    psutil = pytest.importorskip("psutil")
    train(model := tmp_path / "site.bayleaf", "/first")
    command = ["from bayleaf.tui.cli import main; main()", "serve", model, "--workers=2", "--port=0"]
    with subprocess.Popen([sys.executable, "-c", *command], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            children = psutil.Process(server.pid).children()
            next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
            assert "A worker died" in server.stderr.readline()
            server.send_signal(signal.SIGSTOP)  # so that only the new one can answer
            assert httpx.get(f"{url}/recommend?page=/a", trust_env=False, timeout=60).status_code == 200
        finally:
            server.kill()


async def test_workers_that_keep_dying_are_replaced_ever_more_rarely(monkeypatch):
    now, starts = 0, []

    def started(_):
        starts.append(now)
        return SimpleNamespace(exitcode=1)

    for module in "server", "backoff":
        monkeypatch.setattr(f"bayleaf.engine.service.{module}.time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(_Workers, "_started", started)
    workers = _Workers(None, None, 1)
    for second in [*range(1, 200), *range(1_000, 1_005)]:
        now = second
        await workers.replace_dead()
    assert starts == [0, 1, 2, 4, 8, 16, 32, 64, 124, 184, 1_000, 1_001, 1_003]


def test_a_worker_that_cannot_start_says_why(tmp_path, capfd):
    worker = get_context("spawn").Process(target=_work, args=(partial(load_model, tmp_path / "gone"), None))
    worker.start()
    worker.join(60)
    assert "A worker could not start" in (said := capfd.readouterr().err) and "gone" in said


def test_what_stops_it_from_starting_is_named(bayleaf, tmp_path):
    train(model := tmp_path / "site.bayleaf", "/first")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = bayleaf("serve", model, "--port", taken.getsockname()[1])
    assert (outcome.status, "Cannot listen" in outcome.err) == (1, True)
    assert bayleaf("serve", model, "--ads", model).status == 1
    assert bayleaf("serve", model, "--cors", "shop.test").status == 2
