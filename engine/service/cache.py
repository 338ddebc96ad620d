"""A model's answers as bytes, remembered, since many visitors ask the same."""

import asyncio
from collections.abc import Callable

from bayleaf.engine.recommend.box.selection import Box
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Answer, Model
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
        self._waiting: list[tuple[bytes, Callable[[bytes], Answer], bytes, asyncio.Future[bytes]]] = []
        for next in {False, model.ordered}:  # prepare now, and not during a request
            self.model.answer(self.model.public_pages[:1], next=next)
        self.box.answer(self.model.public_pages[:1])

    async def answer(self, query: bytes) -> bytes:
        return self._answers.get(query) or await self._fresh(query, self._recommended, query)

    async def box_answer(self, query: bytes) -> bytes:
        key = b"box " + query  # no query holds a space
        return self._answers.get(key) or await self._fresh(key, self._boxed, query)

    def _recommended(self, query: bytes) -> Answer:
        pages, n, next, _, _ = from_query(query, LIST_LENGTH, "next")
        return self.model.answer(pages, n, next)

    def _boxed(self, query: bytes) -> Answer:
        pages, n, *_ = from_query(query, LIST_LENGTH)
        return self.box.answer(pages, n)

    def _fresh(self, key: bytes, answer: Callable[[bytes], Answer], query: bytes) -> asyncio.Future[bytes]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._answer_waiting)
        self._waiting.append((key, answer, query, reply := loop.create_future()))
        return reply

    def _answer_waiting(self) -> None:
        """Made in a row, with no routing or sending in between, answers find the processor's caches warm."""
        waiting, self._waiting = self._waiting, []
        for key, answer, query, reply in waiting:
            if reply.cancelled():
                continue
            try:
                if (body := self._answers.get(key)) is None:  # unless one ahead in the row asked the same
                    self._remember(key, body := json_to_keep(answer(query).to_json()))
                reply.set_result(body)
            except Exception as error:  # it is raised in the request that caused it
                reply.set_exception(error)

    def _remember(self, key: bytes, body: bytes) -> None:
        if self._room < 0:  # start afresh: the common answers are soon back
            self._answers, self._room = {}, CACHE_BYTES
        self._answers[key] = body
        self._room -= len(key) + len(body) + 150  # Python's overhead for an entry
