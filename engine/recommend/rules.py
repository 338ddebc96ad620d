"""Which pages a site's owner wants recommended always, or never."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayleaf.engine.kernels import Flags
from bayleaf.engine.pages.patterns import any_page, as_patterns
from bayleaf.engine.pages.usual_names import BUYING, LOG_IN, LOG_OUT

_SESSION = rf"(?:wp[-_](?=[a-z]))?(?:{LOG_IN}|{LOG_OUT})"
_ADMIN = r"(?:wp-)?admin|administrator"
_ERROR = r"errors?(?:[-_]?[45]\d\d)?|(?:page[-_]?)?not[-_]?found"
_SECTION = (
    r"[a-z]{2}(?:[-_][a-z]{2,4})?|shop|shopping|store|app|auth|secure|orders?|index\.php"
    r"|(?:my[-_]?)?accounts?|users?|customers?|members?|mypage"
)
# The words count only where sites put such pages, so that /blog/error-handling and /garden/cart stay.
_UTILITY_PAGE = re.compile(
    rf"""(?:[^#]*\#!?(?=/)|(?://)?[^/]*)(?:
        (?:/(?:{_SECTION}))*/(?:{_SESSION}|{BUYING}|{_ADMIN}|{_ERROR})(?:\.\w+)?(?:[/?]|$)
      | (?:/[a-z][a-z])?/(?:40[0134]|410|50[0x23])(?:\.\w+)?/?$
      | /[^?]*/(?:(?:{_SESSION}|{BUYING})\.(?:php|aspx?|jsp|cgi)|wp-admin)(?:[/?]|$)
      | /.*[?&](?:action|do|route|page|main_page|controller|view|mode)=(?:\w+/)?
        (?:{_SESSION}|{BUYING}|{_ADMIN}|{_ERROR})(?:[/&]|$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class BoxRule:
    """What the box shows on some pages. All but `pin` and `same_section` hold patterns."""

    pages: Sequence[str] = ("*",)
    within: Sequence[str] = ()  # if any, nothing else is shown
    same_section: bool = False  # only pages under the page's own first folder are shown
    pin: Sequence[str] = ()
    block: Sequence[str] = ()
    allow: Sequence[str] = ()  # shown although they are the home page, in the menu, or ancestors

    def __post_init__(self) -> None:
        for key in ("pages", "within", "pin", "block", "allow"):
            object.__setattr__(self, key, as_patterns(getattr(self, key)))

    def barred(self, pages: Sequence[str], host: str) -> Flags:
        outside = ~_matching(any_page(tuple(self.within or "*"), host), pages)
        return outside | _matching(any_page(tuple(self.block), host), pages)

    def blocks(self, page: str, host: str) -> bool:
        return bool(any_page(tuple(self.block), host).match(page))

    def allows(self, page: str, host: str) -> bool:
        return bool(any_page(tuple(self.allow), host).match(page))


_NO_BOX_RULE = BoxRule()


@dataclass(frozen=True)
class Rules:
    """Patterns match whole page names, with `*` for any text."""

    block: Sequence[str] = ()
    allow: Sequence[str] = ()  # exceptions to every block
    pin: Sequence[str] = ()  # pages that lead every list
    block_defaults: bool = True  # log-in, log-out, cart, checkout, admin and error pages
    box: Sequence[BoxRule] = ()

    def __post_init__(self) -> None:
        for key in ("block", "allow", "pin"):
            object.__setattr__(self, key, as_patterns(getattr(self, key)))
        object.__setattr__(self, "box", (self.box,) if isinstance(self.box, BoxRule) else tuple(self.box))

    def box_rule(self, page: str, host: str = "") -> BoxRule:
        """The rules that hold on a page, as one. Their lists add up, but the last `within` counts."""
        rules = [rule for rule in self.box if any_page(tuple(rule.pages), host).match(page)]
        if len(rules) < 2:
            return rules[0] if rules else _NO_BOX_RULE
        return BoxRule(
            within=next((rule.within for rule in reversed(rules) if rule.within), ()),
            same_section=any(rule.same_section for rule in rules),
            pin=[each for rule in rules for each in rule.pin],
            block=[each for rule in rules for each in rule.block],
            allow=[each for rule in rules for each in rule.allow],
        )

    def blocked(self, pages: Sequence[str], host: str = "") -> Flags:
        """`host` is the one whose pages are named by path alone."""
        flags = (
            _matching(any_page(tuple(self.block), host), pages) if self.block else np.zeros(len(pages), bool)
        )
        if self.block_defaults:
            flags |= _matching(_UTILITY_PAGE, pages)
        return flags & ~_matching(any_page(tuple(self.allow), host), pages) if self.allow else flags


def _matching(pattern: re.Pattern[str], pages: Sequence[str]) -> Flags:
    return np.array([bool(pattern.match(page)) for page in pages], bool)
