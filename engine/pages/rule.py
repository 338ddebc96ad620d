"""The one rule that turns an address into a page name, for training and for queries."""

import re
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Self

from bayleaf.engine.pages.addresses import decoded, qualified, split_host
from bayleaf.engine.pages.patterns import any_of, any_page, as_patterns

# Parameters that say how a visitor came, who they are or how a page is shown, but not which page it is.
_NOISE = re.compile(
    r"""(utm|mtm|pk|piwik|matomo|hsa|mc|ga|gad|fb|pf_rd|pd_rd|oly|vero|trk|x-amz|x-goog|oauth)[_-].*
    | _(?!id$).*
    | .*(clid|clkid|click_?id|token|session|session_?id|sessid|secret|passw(or)?d|signature|nonce|e-?mail)
    | [gw]braid | srsltid | igshid | igsh | mkt_tok | epik | si | s_kwcid | ef_id | cmpid | icid | spm | trk
    | ref | ref_src | referr?er | source | src | campaign | aff | aff_?id | affiliate(_?id)?
    | sess | aspsessionid.* | cfid | zenid | oscsid | visitor_?id | client_?id | subscriber(_?id)?
    | (api|access|auth|reset)[_-]?key | auth | jwt | otp | sig | csrf | xsrf | pass | pwd | mail | phone | ip
    | redirect(_?(to|ur[il]))? | return(_?(to|ur[il]))? | next | continue | replytocom | share
    | sort(_?(by|order))? | order_?by | per_?page | nocache | cache_?buster | cb | rand | timestamp | ts
    | [\d.]{9,} | (?=.*\d)[\w-]{20,}
    | query | search | keywords?""",
    re.IGNORECASE | re.VERBOSE,
)
_is_noise = lru_cache(1024)(_NOISE.fullmatch)
_MAIL = r"@(?<=[\w+-]@)[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,}(?<!\.html)(?<!\.php)\b"
_NOISY_VALUE = re.compile(
    rf"""{_MAIL} | eyJ[\w-]{{8,999}}\.eyJ  # a mail address or a JSON web token, under any name
    | ^(key|code|state|hash|invite)=(?=.*\d)[\w.=-]{{16}}  # short values of these may name a page
    | ^(?i:sid)=(?!\d{{1,5}}$) | ^(?i:s)(=(?!/)|$)  # unless a story's number or a route
    | ^C=[NMSD]\b | ^O=[AD]$  # the sort order of Apache's listings""",
    re.VERBOSE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid|sid)=[^/]*|/\((?:[A-Z]\([\w-]+\))+\)(?=/)", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"(/[\w.,~+=:-]+)*/?", re.ASCII)


@dataclass(frozen=True)
class PageRule:
    """Addresses become decoded paths. Any other name stays as it is given."""

    host: str = ""  # the site's own; pages of other hosts are named //host/path. Empty: hosts are ignored
    include: tuple[str, ...] = ()  # glob patterns, as are the next four
    exclude: tuple[str, ...] = ()
    always: tuple[str, ...] = ()  # pages in a log, though they look like assets, feeds or API calls
    keep_parameters: tuple[str, ...] = ()
    drop_parameters: tuple[str, ...] = ()
    rewrite: tuple[tuple[str, str], ...] = ()  # regular expression and replacement

    def __post_init__(self) -> None:
        for key in ("include", "exclude", "always", "keep_parameters", "drop_parameters"):
            object.__setattr__(self, key, as_patterns(getattr(self, key)))
        object.__setattr__(self, "rewrite", tuple((pattern, to) for pattern, to in self.rewrite))
        for pattern, replacement in self.rewrite:
            try:
                re.sub(pattern, replacement, "")
            except (re.error, IndexError) as error:
                raise ValueError(f"cannot rewrite {pattern!r} to {replacement!r}: {error}") from error

    def normalise(self, address: str) -> str | None:
        """The page's name, or None if the rule excludes it."""
        host, rest = split_host(address)
        name = self.name_on_host(rest)
        return name and qualified(host if self.host not in ("", host) else "", name)

    def name_on_host(self, name: str) -> str | None:
        """`normalise`, for an address whose host has been taken off."""
        asked = None  # with all its parameters, which a pattern may name
        if name.startswith("/") and not _PLAIN_PATH.fullmatch(name):
            path, _, query = name.partition("#")[0].partition("?")
            path = decoded(_PATH_SESSION.sub("", path), "/?#;")
            if "@" in path and "/@" not in path and re.search(_MAIL, path):
                return None
            name = re.sub("//+", "/", path) if "//" in path else path
            if query and (self.include or self.exclude):
                asked = self._rewritten(f"{name}?{decoded(query, '&#+')}")
            if query and (query := self._page_parameters(query)):
                name = f"{name}?{query}"
        name = self._rewritten(name)
        if self.include and not _matches(self.include, name, asked):
            return None
        return None if self.exclude and _matches(self.exclude, name, asked) else name or None

    def is_always_page(self, path: str) -> bool:
        return _matches(self.always, path)

    def keeps(self, parameter: str) -> bool:
        return bool(self.keep_parameters and any_of(self.keep_parameters).match(parameter))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError or TypeError for anything that is not a rule."""
        return cls(**{**stored, "host": str(stored.get("host", ""))})

    def _rewritten(self, name: str) -> str:
        for pattern, replacement in self.rewrite:
            name = re.sub(pattern, replacement, name)
        return name

    def _page_parameters(self, query: str) -> str:
        kept, dropped = set(), any_of(self.drop_parameters).match
        for parameter in query.replace("&amp;", "&").replace("+", " ").split("&"):
            parameter = decoded(parameter, "&#+")
            key = parameter.partition("=")[0]
            noise = _is_noise(key) or dropped(key) or _NOISY_VALUE.search(parameter)
            if key and (not noise or self.keeps(key)):
                kept.add(parameter)
        return "&".join(sorted(kept))


def _matches(patterns: tuple[str, ...], *names: str | None) -> bool:
    return bool(patterns) and any(map(any_page(patterns).match, filter(None, names)))
