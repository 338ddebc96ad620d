"""Runs the application under Uvicorn."""

import asyncio
import socket

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.service.live import log

MAX_HEAD_BYTES = 1 << 20
IDLE_SECONDS = 15  # from one whole request head to the next; longer than a body may take


class _BoundedProtocol(HttpToolsProtocol):
    """Uvicorn's fast parser would gather a request's head without end, and wait for it for ever."""

    _unparsed = 0  # bytes since the last whole head or piece of body

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._active_at = self.loop.time()
        self._watch = self.loop.call_later(IDLE_SECONDS, self._close_if_idle)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        if (left := self._active_at + IDLE_SECONDS - self.loop.time()) > 0:
            self._watch = self.loop.call_later(left, self._close_if_idle)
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


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        raise BayleafError(f"Cannot listen on {host}, port {port}: {error}.") from error


def run(application: ASGIApp, listener: socket.socket) -> None:
    """Serve until a signal comes, and then finish the requests in hand."""
    host, port = listener.getsockname()[:2]
    log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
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
    )
    uvicorn.Server(config).run([listener])
