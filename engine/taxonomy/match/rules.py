"""The `[ads]` table of the settings: what a site's owner blocks, and which defaults are lifted."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayleaf.engine.pages.patterns import as_patterns

GRAVE_SUBJECTS = ("death", "violence", "crime", "abuse", "disaster", "self-harm", "illness")
RESTRICTED_GOODS = ("weapons", "tobacco", "alcohol", "gambling", "adult")
_GROUPS = {"sensitive": GRAVE_SUBJECTS, "restricted": RESTRICTED_GOODS}
_DEFAULTS = (*_GROUPS, *GRAVE_SUBJECTS, *RESTRICTED_GOODS, "unrelated", "duplicates", "own-page", "dates")


@dataclass(frozen=True)
class AdRule:
    pages: Sequence[str] = ("*",)  # patterns of the pages where it holds, with `*` for any text
    block_categories: Sequence[str] = ()  # ids, labels or ends of paths
    block_ads: Sequence[str] = ()  # patterns of ids or addresses
    block_words: Sequence[str] = ()  # no ad with one of these words or phrases is shown
    sensitive_words: Sequence[str] = ()  # a page with one of these gets no ads
    allow: Sequence[str] = ()  # the defaults that are lifted

    def __post_init__(self) -> None:
        for key in AdRule.__annotations__:
            object.__setattr__(self, key, as_patterns(getattr(self, key)))
        for name in self.allow:
            if name not in _DEFAULTS:
                raise ValueError(f"allow cannot lift {name!r}. Choose from {', '.join(_DEFAULTS)}")

    @property
    def lifted(self) -> frozenset[str]:
        return frozenset(each for name in self.allow for each in _GROUPS.get(name, [name]))


@dataclass(frozen=True)
class AdRules(AdRule):
    """A rule for the whole site, and further ones for parts of it. All that hold for a page add up."""

    sections: Sequence[AdRule] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "sections", tuple(self.sections))
