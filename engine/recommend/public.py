"""A model as strangers may see it."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from itertools import compress
from typing import Self

from bayleaf.engine.kernels import Flags
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Answer, Model


class PublicModel(Model):
    """A blocked page is unknown to it, and gets the same answer whether or not the site has such a page."""

    @classmethod
    def of(cls, model: Model) -> Self:
        if isinstance(model, cls):
            return model
        return cls(**{each.name: getattr(model, each.name) for each in fields(model)})

    @cached_property
    def blocked(self) -> frozenset[str]:
        return frozenset(compress(self.pages, self.rules.blocked(self.pages, self.page_rule.host)))

    @cached_property
    def public_pages(self) -> list[str]:
        """Those that get a list of their own."""
        return [page for page in self.pages if page not in self.blocked and page not in self.gone]

    def hides(self, address: str) -> bool:
        if (number := self.number(address)) is None:
            return bool(self.rules.blocked([self.name(address)], self.page_rule.host)[0])
        return self.pages[number] in self.blocked

    def answer(
        self, evidence: Iterable[str], n: int = LIST_LENGTH, next: bool = False, without: Flags | None = None
    ) -> Answer:
        addresses = [evidence] if isinstance(evidence, str) else list(map(str, evidence))
        hidden = set(filter(self.hides, addresses))
        answer = super().answer([each for each in addresses if each not in hidden], n, next, without)
        if hidden:
            unknown = hidden.union(answer.unknown)
            answer = answer._replace(unknown=[each for each in dict.fromkeys(addresses) if each in unknown])
        for place, each in enumerate(answer.recommendations):
            if each.via and not self.blocked.isdisjoint(each.via):
                answer.recommendations[place] = each._replace(via=())
        return answer
