"""Runs the application under Uvicorn, in one process or several."""

import asyncio
import logging
import os
import signal
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.service.backoff import Backoff
from bayleaf.engine.service.live import log
from bayleaf.engine.text import printable

MAX_HEAD_BYTES = 1 << 20
IDLE_SECONDS = 15  # from one whole request head to the next; longer than a body may take
CHECK_SECONDS = 2  # between looks for a dead worker
STEADY_SECONDS = 300  # without a death, after which the earlier ones are forgotten


class _BoundedProtocol(HttpToolsProtocol):
    """Uvicorn's fast parser would gather a request's head without end, and wait for it for ever."""

    _unparsed = 0  # bytes since the last whole head or piece of body

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._active_at = self.loop.time()
        self._idle_timer = self.loop.call_later(IDLE_SECONDS, self._close_if_idle)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle_timer.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        if (left := self._active_at + IDLE_SECONDS - self.loop.time()) > 0:
            self._idle_timer = self.loop.call_later(left, self._close_if_idle)
        else:
            self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        super().data_received(data)
        if self._unparsed > MAX_HEAD_BYTES:
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._unparsed, self._active_at = 0, self.loop.time()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise BayleafError(f"Cannot listen on {host}, port {port}: {error}.") from error


def run(make: Callable[[], ASGIApp], host: str, port: int, workers: int = 1) -> None:
    """Serve until a signal comes, and then finish the requests in hand.

    Each worker is a process that calls `make`, which must pickle. This process is the first.
    """
    application = make()
    with _listen(host, port) as listener, closing(_Workers(make, listener, workers - 1)) as others:
        host, port = listener.getsockname()[:2]
        log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
        _server(application, others.replace_dead).run([listener])


class _Workers:
    """The processes beside the first."""

    def __init__(self, make: Callable[[], ASGIApp], listener: socket.socket, count: int) -> None:
        self._arguments = make, listener
        self._processes = [self._started() for _ in range(count)]
        self._backoff, self._died_at = Backoff(), time.monotonic()

    async def replace_dead(self) -> None:
        """Ever more rarely while they keep dying, since a start takes processor time from those that live.

        A worker that could not load the files has said why and exited with 0, so it is left alone.
        """
        dead = {place: each.exitcode for place, each in enumerate(self._processes) if each.exitcode}
        if not (dead and self._backoff.is_due):
            return
        if time.monotonic() - self._died_at > STEADY_SECONDS:
            self._backoff = Backoff()
        self._backoff.failed()
        self._died_at = time.monotonic()
        for place, status in dead.items():
            with suppress(OSError):  # no room for a process now; there may be at the next try
                self._processes[place] = self._started()
                log.warning("A worker died with status %d, so another was started.", status)

    def close(self) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.join()

    def _started(self) -> BaseProcess:
        process = get_context("spawn").Process(target=_work, args=self._arguments)
        # It inherits this, so that Ctrl-C while it starts prints no traceback.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        return process


def _work(make: Callable[[], ASGIApp], listener: socket.socket) -> None:
    def end_with(parent: Any) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=end_with, args=[parent_process()], daemon=True).start()
    log.setLevel(logging.ERROR)  # the first worker reports each load
    try:
        _server(make()).run([listener])
    except BayleafError as error:
        log.error("A worker could not start, so the others do its share. %s", printable(str(error)))


def _server(application: ASGIApp, check: Callable[[], Awaitable[None]] | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        application,
        http=_BoundedProtocol,
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,  # what visitors viewed is not for another log
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        callback_notify=check,
        timeout_notify=CHECK_SECONDS,
    )
    return uvicorn.Server(config)
