"""A model's answers as bytes, remembered, since many visitors ask the same."""

import orjson

from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.service.queries import from_query

CACHE_BYTES = 64 << 20


class AnswerCache:
    """Each loaded model has its own, so no answer outlives the model or the rules that gave it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._answers: dict[bytes, bytes] = {}
        self._room = CACHE_BYTES
        for next in {False, model.ordered}:  # prepare now, and not during a request
            model.answer(model.pages[:1], next=next)

    def answer(self, query: bytes) -> bytes:
        if (body := self._answers.get(query)) is None:
            pages, n, next, _ = from_query(query, LIST_LENGTH, "next")
            # orjson's buffer is several times the size of its content: keep a copy that fits.
            body = bytes(memoryview(orjson.dumps(self.model.answer(pages, n, next).to_json())))
            if self._room < 0:  # the common answers are soon back
                self._answers, self._room = {}, CACHE_BYTES
            self._answers[query] = body
            self._room -= len(query) + len(body) + 150  # the last is Python's own share
        return body
