"""A model's answers as bytes, remembered, since many visitors ask the same."""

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
        for next in {False, model.ordered}:  # prepare now, and not during a request
            self.model.answer(self.model.public_pages[:1], next=next)
        self.box.answer(self.model.public_pages[:1])

    def answer(self, query: bytes) -> bytes:
        if (body := self._answers.get(query)) is None:
            pages, n, next, _, _ = from_query(query, LIST_LENGTH, "next")
            body = self._remember(query, self.model.answer(pages, n, next))
        return body

    def box_answer(self, query: bytes) -> bytes:
        if (body := self._answers.get(key := b"box " + query)) is None:  # no query holds a space
            pages, n, *_ = from_query(query, LIST_LENGTH)
            body = self._remember(key, self.box.answer(pages, n))
        return body

    def _remember(self, key: bytes, answer: Answer) -> bytes:
        body = json_to_keep(answer.to_json())
        if self._room < 0:  # start afresh: the common answers are soon back
            self._answers, self._room = {}, CACHE_BYTES
        self._answers[key] = body
        self._room -= len(key) + len(body) + 150  # Python's overhead for an entry
        return body
