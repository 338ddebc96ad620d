"""The parameters in an address, and those that are known by their names not to tell pages apart."""

import re
from collections.abc import Container
from functools import lru_cache

from bayleaf.engine.pages.addresses import decoded
from bayleaf.engine.pages.secrets import MAIL, WEB_TOKEN

TRACKING, SECRET, SEARCH_TERM, STATE, BLANK_FIELD = "tracking", "secret", "search", "state", "blank"

# Each pattern's groups are named after the kinds. State is who the visitor is, or how the page is shown.
_BY_KEY = re.compile(
    r"""(?P<tracking> (utm|mtm|pk|piwik|matomo|hsa|mc|ga|gad|fb|pf_rd|pd_rd|oly|vero|trk)[_-].*
      | .*(clid|clkid|click_?id) | [gw]braid | srsltid | igshid | igsh | mkt_tok | epik | s_kwcid | ef_id
      | cmpid | icid | spm | trk | ref_src | _(ga|gl|hsenc|hsmi))
    | (?P<secret> (x-amz|x-goog|oauth)[_-].* | .*(token|secret|passw(or)?d|signature|e-?mail)
      | (api|access|auth|reset)[_-]?key | auth | jwt | otp | sig | pass | pwd | mail)
    | (?P<search> query | search | keywords?)
    | (?P<state> _(?!id$).* | .*(session|session_?id|sessid|nonce) | csrf | xsrf | phone | ip
      | si | ref | referr?er | source | src | campaign | aff | aff_?id | affiliate(_?id)?
      | sess | aspsessionid.* | cfid | zenid | oscsid | visitor_?id | client_?id | subscriber(_?id)?
      | redirect(_?(to|ur[il]))? | return(_?(to|ur[il]))? | next | continue | replytocom | share
      | sort(_?(by|order))? | order_?by | per_?page | nocache | cache_?buster | cb | rand | timestamp | ts
      | [\d.]{9,} | (?=.*\d)[\w-]{20,})""",
    re.IGNORECASE | re.VERBOSE,
)
_BY_VALUE = re.compile(
    rf"""(?P<secret> {MAIL} | {WEB_TOKEN}  # under any name
      | ^(key|code|state|hash|invite)=(?=.*\d)[\w.=-]{{16}})  # short values of these may name a page
    | (?P<search> ^(?i:s)(=(?!/)|$))  # unless a route
    | (?P<state> ^(?i:sid)=(?!\d{{1,5}}$)  # unless a story's number
      | ^C=[NMSD]\b | ^O=[AD]$)  # the sort order of Apache's listings""",
    re.VERBOSE,
)
_SINCE_VERSION_2 = re.compile(
    r"""(?P<tracking> (x-arr-log-id|(x-)?(request|correlation|trace)[-_]?id)=)
    | (?P<blank> [^=]*=\s*$)
    | (?P<secret> .*\w%(25)+40[\w-]+\.)
    | (?P<search> (q|search[-_]?(query|terms?|text|string|words?|for))=(?!\d+$|.*/))  # not an id or a route
    | (?P<state> (add(ed)?[-_]?to[-_]?(cart|basket|wishlist|compare)|removed?[-_]item)=
      | (variant|variation_id|attribute_[^=]+)=)  # a product's size or colour""",
    re.IGNORECASE | re.VERBOSE,
)
# /job.php?ref=4711 may be a page of its own. How the parameter is used will tell.
_NUMBERED = re.compile(r"(ref|s|sid|source|src)=([a-z]{1,4}-?)?\d{1,8}", re.IGNORECASE)
_OWN_SCRIPT = re.compile(r"(?<!/index)(?<!/default)\.(php|aspx?|jsp|cgi|cfm|pl)$", re.IGNORECASE)
_FRONT_PAGE = re.compile(r"/(index\.php)?")  # where Drupal's ?q=about is a page


def is_tracking(key: str) -> bool:
    """Whether a parameter only says how a visitor came."""
    return _kind_by_key(key) == TRACKING


def known_kind(parameter: str, path: str, version: int = 2) -> str | None:
    """Why a decoded `key=value` is no part of a page's name; None if it may be."""
    if version > 1 and _NUMBERED.fullmatch(parameter) and _OWN_SCRIPT.search(path):
        return None
    if kind := _kind_by_key(parameter.partition("=")[0]):
        return kind
    found = _BY_VALUE.search(parameter)
    if not found and version > 1 and not (parameter.startswith("q=") and _FRONT_PAGE.fullmatch(path)):
        found = _SINCE_VERSION_2.match(parameter)
    return found.lastgroup if found else None


def split_query(query: str) -> list[str]:
    """Each `key=value` of a query as it was sent, decoded."""
    return [decoded(each, "&#+") for each in query.replace("&amp;", "&").replace("+", " ").split("&")]


def parameters_of(page: str) -> dict[str, str]:
    """The keys and values in a page's name."""
    if "?" not in page or page[0] != "/":
        return {}
    queries = (part.partition("?")[2] for part in page.split("#"))
    return dict(each.partition("=")[::2] for query in queries if query for each in query.split("&"))


def without(keys: Container[str], page: str) -> str:
    """A page's name less some parameters."""
    if "?" not in page or page[0] != "/":
        return page
    if "#" in page:
        return "#".join(without(keys, part) for part in page.split("#"))
    path, _, query = page.partition("?")
    kept = "&".join(each for each in query.split("&") if each.partition("=")[0] not in keys)
    return f"{path}?{kept}" if kept else path


@lru_cache(1024)
def _kind_by_key(key: str) -> str | None:
    found = _BY_KEY.fullmatch(key)
    return found.lastgroup if found else None
