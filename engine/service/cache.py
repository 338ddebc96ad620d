"""A model's answers as bytes, remembered, since many visitors ask the same."""

import asyncio
from collections.abc import Callable
from functools import partial

from bayleaf.engine.recommend.box.selection import Box
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.service.queries import from_query
from bayleaf.engine.site.display import json_to_keep
from bayleaf.engine.taxonomy.match.rules import AdRules

CACHE_BYTES = 64 << 20


class AnswerCache:
    """Each loaded model has its own, so no answer outlives the model or the rules that gave it."""

    def __init__(self, model: Model, ad_rules: AdRules | None = None) -> None:
        self.box = Box(model)
        self.model = self.box.model  # as strangers may see it
        self.ad_rules = ad_rules
        self._answers: dict[bytes, bytes] = {}
        self._room = CACHE_BYTES
        self._waiting: list[tuple[bytes, Callable[[], object], asyncio.Future[bytes]]] = []
        for next in {False, model.ordered}:  # prepare now, and not during a request
            self.model.answer(self.model.public_pages[:1], next=next)
        self.box.answer(self.model.public_pages[:1])

    async def answer(self, query: bytes) -> bytes:
        return await self.remembered(query, partial(self._recommended, query))

    async def box_answer(self, query: bytes) -> bytes:
        return await self.remembered(b"box " + query, partial(self._boxed, query))  # no query holds a space

    async def remembered(self, key: bytes, make: Callable[[], object]) -> bytes:
        """The JSON of what `make` returns. The key must name all that it depends on, but for this model."""
        return self._answers.get(key) or await self._in_turn(key, make)

    def _made(self, key: bytes, make: Callable[[], object]) -> bytes:
        if (body := self._answers.get(key)) is None:
            if self._room < 0:  # start afresh: the common answers are soon back
                self._answers, self._room = {}, CACHE_BYTES
            body = self._answers[key] = json_to_keep(make())
            self._room -= len(key) + len(body) + 150  # Python's overhead for an entry
        return body

    def _recommended(self, query: bytes) -> object:
        pages, n, next, _, _ = from_query(query, LIST_LENGTH, "next")
        return self.model.answer(pages, n, next).to_json()

    def _boxed(self, query: bytes) -> object:
        pages, n, *_ = from_query(query, LIST_LENGTH)
        return self.box.answer(pages, n).to_json()

    def _in_turn(self, key: bytes, make: Callable[[], object]) -> asyncio.Future[bytes]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._answer_waiting)
        self._waiting.append((key, make, reply := loop.create_future()))
        return reply

    def _answer_waiting(self) -> None:
        """Made in a row, with no routing or sending in between, answers find the processor's caches warm."""
        waiting, self._waiting = self._waiting, []
        for key, make, reply in waiting:
            if reply.cancelled():
                continue
            try:
                reply.set_result(self._made(key, make))
            except Exception as error:  # it is raised in the request that caused it
                reply.set_exception(error)
