"""The one rule that turns an address into a page name, for training and for queries."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from fnmatch import translate
from functools import lru_cache, partial
from typing import Any, Self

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
_ORIGIN = re.compile(
    r"""(?: https?:// | //(?=[^/?#.]+\.[^/?#]+/)
    | (?=www\.[\w-]+\. | [\w.-]{1,250}\.(?!php|s?htm|asp|js|cgi|cfm)[a-z]{2,12}/)  # without a scheme
    ) ([^/?#]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"(?:.*@)?(?:www\.)?((?:[\w-]+\.)+[^\W\d][\w-]*)\.?(?::\d*)?")
_PLAIN_PATH = re.compile(r"(/[\w.,~+=:-]+)*/?", re.ASCII)
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\udc80-\udcff]")
_INDEX_FILES = ("index.html", "index.htm", "index.php")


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

    def normalise(self, address: str) -> str | None:
        """The page's name, or None if the rule excludes it."""
        host, name = split_host(address)
        if name.startswith("/") and not _PLAIN_PATH.fullmatch(name):
            path, _, query = name.partition("#")[0].partition("?")
            path = _decoded(_PATH_SESSION.sub("", path), "/?#;")
            if "@" in path and "/@" not in path and re.search(_MAIL, path):
                return None
            name = re.sub("//+", "/", path) if "//" in path else path
            if query and (query := self._page_parameters(query)):
                name = f"{name}?{query}"
        for pattern, replacement in self.rewrite:
            name = re.sub(pattern, replacement, name)
        if (self.include and not _matches(self.include, name)) or _matches(self.exclude, name):
            return None
        return f"//{host}{name}" if self.host and host not in ("", self.host) else name or None

    def is_always_page(self, path: str) -> bool:
        return _matches(self.always, path)

    def keeps(self, parameter: str) -> bool:
        return _matches(self.keep_parameters, parameter)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Raises ValueError or TypeError for anything that is not a rule."""
        rewrite = tuple((pattern, replacement) for pattern, replacement in stored.get("rewrite", ()))
        for pattern, replacement in rewrite:
            try:
                re.sub(pattern, replacement, "")
            except (re.error, IndexError) as error:
                raise ValueError(f"cannot rewrite {pattern!r} to {replacement!r}: {error}") from error
        globs = ("include", "exclude", "always", "keep_parameters", "drop_parameters")
        patterns = {key: tuple(map(str, stored.get(key, ()))) for key in globs}
        return cls(host=str(stored.get("host", "")), rewrite=rewrite, **patterns)

    def _page_parameters(self, query: str) -> str:
        kept = set()
        for parameter in query.replace("&amp;", "&").replace("+", " ").split("&"):
            parameter = _decoded(parameter, "&#+")
            key = parameter.partition("=")[0]
            noise = _is_noise(key) or _matches(self.drop_parameters, key) or _NOISY_VALUE.search(parameter)
            if key and (not noise or self.keeps(key)):
                kept.add(parameter)
        return "&".join(sorted(kept))


def split_host(address: str) -> tuple[str, str]:
    """The host, as `site_of` spells it, and the rest."""
    if not (origin := _ORIGIN.match(address)):
        return "", address
    return site_of(origin[1]), "/" + address[origin.end() :].removeprefix("/")


def site_of(host: str) -> str:
    """A host without `www.` and port. Empty for an IP address or a name that is no domain."""
    found = _HOST.fullmatch(host[:300].lower())
    return found[1] if found else ""


def spellings(page: str) -> list[str]:
    """The names under which servers give the same page: /teas/, /teas, /teas/index.html and so on."""
    path, mark, query = page.partition("?")
    if not path.startswith("/"):
        return [page]
    folder, _, file = path.rpartition("/")
    stem = folder if file in ("", *_INDEX_FILES) else path
    paths = [f"{stem}/", stem, *(f"{stem}/{index}" for index in _INDEX_FILES)]
    return [path + mark + query for path in paths if path]


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches whole names. `*` stands for any text, and is the only wildcard: addresses hold ? and [."""
    literal = (re.sub(r"[?\[]", r"[\g<0>]", pattern) for pattern in patterns)
    return re.compile("|".join(map(translate, literal)) or "(?!)")


_compiled = lru_cache(64)(any_of)


def _matches(patterns: tuple[str, ...], name: str) -> bool:
    return bool(patterns and _compiled(patterns).match(name))


def _decoded(text: str, reserved: str) -> str:
    """Undo percent-encoding, except where that would change the meaning or would not be text."""
    if "%" in text:
        text = _ESCAPES.sub(partial(_unescaped, reserved + "%"), re.sub("%(?![0-9a-fA-F]{2})", "%25", text))
        text = re.sub("%25(?![0-9a-fA-F]{2})", "%", text)
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNSAFE.sub(lambda found: _escaped(found[0]), text))


def _unescaped(reserved: str, run: re.Match[str]) -> str:
    characters = bytes.fromhex(run[0].replace("%", "")).decode(errors="surrogateescape")
    return "".join(_escaped(each) if each in reserved else each for each in characters)


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogateescape"))
