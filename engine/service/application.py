"""The HTTP application: /recommend, /box, /ads and /health, and the files of the box."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import orjson
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.service.cache import AnswerCache
from bayleaf.engine.service.live import Live
from bayleaf.engine.service.queries import MAX_BODY_BYTES, Parameters, decoded, from_json, from_query
from bayleaf.engine.site.display import RECEIPT, SCRIPT, Display, Holdout
from bayleaf.engine.taxonomy.taxonomy import Taxonomy, load_taxonomy

POLL_SECONDS = 0.2
_ADS = 5
_BODY_SECONDS = 10


def live_taxonomy(path: StrPath) -> Live[Taxonomy]:
    def load() -> Taxonomy:
        taxonomy = load_taxonomy(path)
        taxonomy.match("warm")  # builds the index now, and not during a request
        return taxonomy

    return Live(load, [path])


@dataclass(frozen=True)
class Service:
    """Answers are quick, so they are made in the event loop. Files are loaded on threads."""

    recommender: Live[AnswerCache]
    taxonomy: Live[Taxonomy] | None = None
    saved_pages: Mapping[str, PageContent] | None = None
    holdout: Holdout = field(default_factory=Holdout)

    def application(self, origins: Sequence[str] = ()) -> Starlette:
        """Pages from `origins` may call it from a browser."""
        cors = Middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
        return Starlette(
            routes=[
                Route("/recommend", self.recommend),
                Route("/box", self.box),
                Route("/ads", self.ads, methods=["GET", "POST"]),
                Route("/health", self.health),
                Route("/box.js", _file(SCRIPT.read_bytes(), "text/javascript", "max-age=3600")),
                Route("/events.txt", _file(RECEIPT, "text/plain", "no-store")),
                Route("/box.json", self.site),
                Route("/visit.json", self.visit),
            ],
            middleware=[cors] if origins else [],
            exception_handlers=dict.fromkeys((HTTPException, BayleafError, ClientDisconnect), _refusal),
            lifespan=self._watching,
        )

    async def recommend(self, request: Request) -> Response:
        return json_response(await self.recommender.current.answer(request.scope["query_string"]))

    async def box(self, request: Request) -> Response:
        return json_response(await self.recommender.current.box_answer(request.scope["query_string"]))

    async def site(self, request: Request) -> Response:
        return json_response(orjson.dumps(self._display().for_site(self.holdout)))

    async def visit(self, request: Request) -> Response:
        query, ads_loaded = request.scope["query_string"], self.taxonomy and self.taxonomy.loaded_at
        key = f"visit {ads_loaded} {date.today()} ".encode() + query  # ads start and end by the day
        # Both are taken now, since the model may be swapped before this request's turn.
        cache, display = self.recommender.current, self._display()
        return json_response(
            await cache.remembered(key, lambda: display.for_visit(from_query(query, 1).pages))
        )

    def _display(self) -> Display:
        current, taxonomy = self.recommender.current, self.taxonomy.current if self.taxonomy else None
        return Display(current.box, taxonomy, current.ad_rules, self.saved_pages)

    async def ads(self, request: Request) -> Response:
        if self.taxonomy is None:
            raise HTTPException(404, "This server has no ads: it was started without a taxonomy.")
        pages, n, _, text, address = await _ads_parameters(request)
        if bool(pages) == (text is not None):
            raise HTTPException(400, "Give either the viewed pages or a page's text.")
        taxonomy, current = self.taxonomy.current, self.recommender.current
        if text is None:
            match = taxonomy.match_visit(current.model, pages, n, self.saved_pages, rules=current.ad_rules)
        else:
            match = taxonomy.match(text, n, rules=current.ad_rules, address=address)
        return json_response(orjson.dumps(match.to_json()))

    async def health(self, request: Request) -> Response:
        model = self.recommender.current.model
        facts: dict[str, Any] = {
            "learner": model.learner,
            "pages": len(model.pages),
            "visits": model.visit_count,
        }
        facts |= {"trained_at": self.recommender.written_at, "period": model.period}
        report: dict[str, Any] = {"status": "ok", "model": facts | _age(self.recommender), "taxonomy": None}
        if self.taxonomy:
            report["taxonomy"] = {"ads": len(self.taxonomy.current.ads)} | _age(self.taxonomy)
        return json_response(orjson.dumps(report))

    @asynccontextmanager
    async def _watching(self, _: Starlette) -> AsyncIterator[None]:
        watchers = [asyncio.create_task(_watch(live)) for live in (self.recommender, self.taxonomy) if live]
        yield
        for watcher in watchers:
            watcher.cancel()


def json_response(body: bytes, status: int = 200) -> Response:
    response = Response(body, status, media_type="application/json")
    response.raw_headers.append((b"x-content-type-options", b"nosniff"))
    return response


def _file(content: bytes, kind: str, caching: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(_: Request) -> Response:
        return Response(content, headers={"cache-control": caching}, media_type=kind)

    return send


async def _watch(live: Live[Any]) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        await asyncio.to_thread(live.refresh)


def _age(live: Live[Any]) -> dict[str, object]:
    return {"loaded_at": live.loaded_at, "stale": live.stale}


async def _ads_parameters(request: Request) -> Parameters:
    asked = from_query(request.scope["query_string"], _ADS, "text", "address")
    if request.method != "POST":
        return asked
    kind = request.headers.get("content-type", "text/plain").partition(";")[0].strip().lower()
    if kind not in ("application/json", "text/plain"):
        raise HTTPException(415, "Send application/json, or a page's text as text/plain.")
    body = await _body(request)
    return asked._replace(text=decoded(body)) if kind == "text/plain" else from_json(body, asked)


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > MAX_BODY_BYTES:
                    raise HTTPException(413, f"A body has at most {MAX_BODY_BYTES:,} bytes.")
    except TimeoutError:
        raise HTTPException(408, "The body took too long to arrive.") from None
    return bytes(body)


async def _refusal(_: Request, error: Exception) -> Response:
    refusal = error if isinstance(error, HTTPException) else HTTPException(400, str(error))
    response = json_response(orjson.dumps({"error": refusal.detail}), refusal.status_code)
    response.headers.update(refusal.headers or {})
    return response
