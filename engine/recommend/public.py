"""A model as strangers may see it."""

from dataclasses import fields
from functools import cached_property
from itertools import compress
from typing import Self

from bayleaf.engine.recommend.model import Model


class PublicModel(Model):
    """A blocked page is unknown to it, and gets the same answer whether or not the site has such a page."""

    @classmethod
    def of(cls, model: Model) -> Self:
        if isinstance(model, cls):
            return model
        return cls(**{each.name: getattr(model, each.name) for each in fields(model)})

    @cached_property
    def blocked(self) -> frozenset[str]:
        return frozenset(compress(self.pages, self._blocked))

    @cached_property
    def public_pages(self) -> list[str]:
        """Those that get a list of their own."""
        return [page for page in self.pages if page not in self.blocked and page not in self.gone]

    def hides(self, address: str) -> bool:
        if (number := self.number(address)) is None:
            return bool(self.rules.blocked([self.name(address)], self.page_rule.host)[0])
        return self.pages[number] in self.blocked

    def _evidence_numbers(self, addresses: list[str]) -> list[int | None]:
        numbers, hidden = Model._evidence_numbers(self, addresses), self._hidden_numbers
        return (
            numbers if hidden.isdisjoint(numbers) else [None if each in hidden else each for each in numbers]
        )

    def _readable(self, addresses: list[str]) -> list[str]:
        return [address for address in addresses if not self.hides(address)]

    @cached_property
    def _hidden_numbers(self) -> frozenset[int]:
        return frozenset(map(self.numbers.__getitem__, self.blocked))
