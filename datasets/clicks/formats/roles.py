"""What the names of variables, fields, keys and columns mean, in every format."""

import re
from collections.abc import Sequence

from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import Unusable
from bayleaf.datasets.io.column_names import PAGE_COLUMNS, TITLE_COLUMNS
from bayleaf.datasets.io.tables import fold

# Names as `fold` spells them. Where a file has several for one role, the earliest here is used.
_NAMES = {
    "visitor": """visitor visitorid userpseudoid anonymousid fullvisitorid domainuserid distinctid cookieid
        idvisitor deviceid besucher besucherid visiteur visitante 訪問者 訪問者id""",
    "user": """userid user remoteuser csusername clientusername username authuser customerid customer memberid
        clientid uid benutzer nutzer utilisateur usuario ユーザーid ユーザー ユーザid 会員id""",
    "session": """uidgot sessionid session visitid idvisit visit gasessionid sid sitzung
        セッションid セッション""",
    "new_session": "uidset",
    "cookies": "httpcookie cscookie cookie cookies",
    "address": """clientip remoteaddr remoteip cip clienthost remoteaddress clientaddress ipaddress ip
        remotehost sourceip srcip realip clientaddr client remote ipアドレス""",
    "endpoint": "clientendpoint",
    "forwarded": """httpcfconnectingip cfconnectingip httptrueclientip trueclientip httpxforwardedfor
        xforwardedfor proxyaddxforwardedfor forwardedfor xff xforwardfor httpxrealip xrealip""",
    "time": """eventtimestamp startutc edgestarttimestamp timeiso8601 timestamp datetime eventtime ts time
        timelocal msec createdat occurredat viewedat visitedat visittime servertime starttime collectortstamp
        epoch unixtime timestampms timestamputc timeutc zeitstempel zeitpunkt zeit uhrzeit heure hora
        日時 タイムスタンプ 時刻""",
    "date": "date eventdate day datum fecha 日付",
    "request": "request requestline",
    "method": "requestmethod method csmethod httpmethod clientrequestmethod verb",
    "target": PAGE_COLUMNS,
    "query": "csuriquery clientrequestquery querystring args urlquery query",
    "status": """status statuscode scstatus downstreamstatus edgeresponsestatus responsestatus responsecode
        httpstatus response code""",
    "size": "bodybytessent size bytessent scbytes",
    "agent": """httpuseragent useragent csuseragent requestuseragent clientrequestuseragent useragentoriginal
        agent ua ユーザーエージェント""",
    "referrer": "httpreferer referer referrer httpreferrer csreferer requestreferer clientrequestreferer",
    "host": "xhostheader httphost requesthost clientrequesthost vhost cshost host servername domain hostname",
    "purpose": "httpsecpurpose secpurpose httppurpose purpose httpxpurpose xpurpose httpxmoz xmoz",
    "content_type": """senthttpcontenttype sccontenttype respheaderscontenttype downstreamcontenttype
        edgeresponsecontenttype""",
    "event": "eventname event eventtype hittype type action イベント名",
    "title": TITLE_COLUMNS,
}
_ROLES = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}
_ID_COOKIE = re.compile(r"cookie(ga|.*(id|sess|session|visitor|user|track|tracking))$")
_HEADER = re.compile(r"(?:cs|request|req|http)?(?:headers?)?(.+)")
# Parts of a record whose keys are not about the request: the answer's headers, the server, the ad campaign.
_ELSEWHERE = re.compile(
    r"resp|upstream|tls|kubernetes|server|agent|log$|geo|traffic|items|userprop|ecommerce"
)
IDENTITIES = ("visitor", "user", "session", "new_session", "cookies")
CLIENTS = ("address", "endpoint", "forwarded")

# What an address and a cookie with an id look like.
ADDRESS = r"(?:\d{1,3}\.){3}\d{1,3}|(?=.*::|(?:[^:]*:){7})[\da-fA-F:.]+"
ID_COOKIE = (
    r"\b(?:_ga|_pk_id[\w.]*|ajs_anonymous_id|uid|vid|sid|visitor"
    r"|[\w.-]{0,30}(?:(?:visitor|user|sess|session)_?id\w{0,30}|session))=([^;\s]+)"
)


def role_of(name: str) -> tuple[str, int] | None:
    """A name's role, and its rank among the names for that role. Dots part the keys of nested records."""
    folded = fold(name)
    if folded in _ROLES:
        return _ROLES[folded]
    if _ID_COOKIE.match(folded):
        return "session", 50
    if (header := _HEADER.fullmatch(folded)) and header[1] in _ROLES:
        role, rank = _ROLES[header[1]]
        if role in ("forwarded", "agent", "referrer", "purpose", "cookies"):
            return role, rank
    if named := re.search(r"(?:^|\.)key\.(\w+)\.value\.string", name):  # GA4's lists of parameters
        return role_of(named[1]) if named[1].startswith("page_") else None
    outer, dot, inner = name.partition(".")
    found = role_of(inner) if dot and len(name) < 200 else None
    if found and (not _ELSEWHERE.match(fold(outer)) or (found[0] == "status" and outer.startswith("resp"))):
        return found[0], found[1] + 100 * (found[0] in ("time", "event", "title", "user"))  # outer ones first
    return None


def assign_roles(names: Sequence[str], options: ReadOptions) -> dict[str, int]:
    """Which of the names plays each role. The user's choices come first."""
    chosen = {"visitor": options.visitor_column, "target": options.page_column, "time": options.time_column}
    folded = [fold(name) for name in names]
    roles = {}
    for role, name in chosen.items():
        if name is None:
            continue
        if fold(name) in folded:
            roles[role] = folded.index(fold(name))
        elif name.isdecimal() and 1 <= int(name) <= len(names):
            roles[role] = int(name) - 1
        else:
            raise Unusable(f"it has no column {name!r}{listing(names)}")
    overruled = {*IDENTITIES, *CLIENTS} if "visitor" in roles else set()
    overruled |= {"request", "query"} if "target" in roles else set()
    guesses = sorted(
        (found[1], place, found[0]) for place, name in enumerate(names) if (found := role_of(name))
    )
    for _, place, role in guesses:
        if role not in overruled and (place not in roles.values() or role == "agent"):
            roles.setdefault(role, place)
    if "time" in roles and "timestamp" in folded[roles["time"]]:
        roles.pop("date", None)
    return roles


def listing(names: Sequence[str]) -> str:
    """The names, for a message. A file without a header has data there, which no message may show."""
    if not all(re.fullmatch(r"(?:[^\W\d]|[ .()-]){0,60}\d?", name) for name in names) or not any(names):
        return ""
    return f" among {', '.join(filter(None, names[:15]))}{', ...' if len(names) > 15 else ''}"
