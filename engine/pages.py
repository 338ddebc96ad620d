"""The one rule that turns an address into a page name, for training and for queries."""

from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True)
class PageRule:
    def normalise(self, address: str) -> str | None:
        """The page's name, or None if the rule excludes it."""
        return address

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)
