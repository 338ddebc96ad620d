"""What the names of variables, fields, keys and columns mean, in every format."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.reasons import Unusable
from bayleaf.datasets.io.column_names import PAGE_COLUMNS, TITLE_COLUMNS
from bayleaf.datasets.io.tables import fold

# Names as `fold` spells them. Where a file has several for one role, the earliest here is used,
# unless their values decide. Roles are given out in this order.
_NAMES = {
    "visitor": """visitor visitorid userpseudoid anonymousid fullvisitorid domainuserid cookieid idvisitor
        deviceid distinctid besucher besucherid visiteur visitante 訪問者 訪問者id""",
    "user": """userid user remoteuser csusername clientusername username authuser customerid customer
        memberid clientid uid benutzer nutzer utilisateur usuario ユーザーid ユーザー ユーザid 会員id""",
    "session": """uidgot sessionid session visitid idvisit visit gasessionid domainsessionid sid sitzung
        セッションid セッション""",
    "new_session": "uidset",
    "cookies": "httpcookie cscookie cookie cookies",
    "address": """clientip remoteaddr remoteip cip clienthost remoteaddress clientaddress ipaddress ip
        visitip useripaddress contextip downstreamremoteaddress remotehost sourceip srcip realip clientaddr
        client remote ipアドレス realipremoteaddr peeraddr""",
    "endpoint": "clientendpoint",
    "forwarded": """httpcfconnectingip cfconnectingip httptrueclientip trueclientip httpfastlyclientip
        httpxforwardedfor xforwardedfor proxyaddxforwardedfor forwardedfor xff xforwardfor httpxrealip
        xrealip proxyprotocoladdr httpforwarded forwarded""",
    "event": "eventname event eventtype hittype type action イベント名",
    "request": "request requestline",
    "target": PAGE_COLUMNS,
    "time": """eventtimestamp startutc edgestarttimestamp timeiso8601 timestamp datetime eventtime ts time
        timelocal msec createdat occurredat viewedat visitedat visittime servertime starttime derivedtstamp
        collectortstamp originaltimestamp sentat receivedat epoch unixtime timestampms timestamputc timeutc
        zeitstempel zeitpunkt zeit uhrzeit heure hora 日時 タイムスタンプ 時刻""",
    "date": "date eventdate dateutc datelocal day datum fecha 日付",
    "zone": "strftimezone",
    "method": "requestmethod method csmethod httpmethod clientrequestmethod verb",
    "query": "csuriquery clientrequestquery querystring args urlquery queryparams query",
    "status": """status statuscode scstatus downstreamstatus edgeresponsestatus responsestatus responsecode
        httpstatus response code""",
    "size": """bodybytessent downstreamcontentsize edgeresponsebodybytes responsebodybytes responsebytesize
        responsesize size sccontentlen bytessent sentbytes scbytes edgeresponsebytes bytes""",
    "agent": """httpuseragent useragent csuseragent requestuseragent clientrequestuseragent
        useragentoriginal rawuseragent contextuseragent agent ua ユーザーエージェント""",
    "referrer": """httpreferer referer referrer httpreferrer csreferer requestreferer clientrequestreferer
        pagereferrer""",
    "host": """xhostheader httphost requesthost clientrequesthost authority vhost cshost host servername
        domain hostname""",
    "purpose": """httpsecpurpose secpurpose httpxsecpurpose xsecpurpose httppurpose purpose httpxpurpose
        xpurpose httpxmoz xmoz""",
    "content_type": """senthttpcontenttype sccontenttype respheaderscontenttype downstreamcontenttype
        edgeresponsecontenttype""",
    "title": TITLE_COLUMNS,
}
_ROLES = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}
_ID_COOKIE = re.compile(r"cookie(ga|.*(id|sess|session|visitor|user|track|tracking))$")
_HEADER = re.compile(r"(?:cs|request|req|http)?(?:headers?)?(.+)")
# Parts of a record whose keys are not about the request: the answer's headers, the server, the ad campaign.
_ELSEWHERE = re.compile(
    r"resp|upstream|tls|kubernetes|server|agent|log$|geo|traffic|items|userprop|ecommerce"
    r"|person|set(once)?$|traits|group|campaign|library"
)
_OF_THE_ANSWER = (("resp", "status"), ("resp", "size"))
Choose = Callable[[str, list[int], dict[str, int]], list[int]]  # a role's fit places, given those taken
IDENTITIES = ("visitor", "user", "session", "new_session", "cookies")
TIMES = ("date", "time", "zone")  # that are read together
CLIENTS = ("address", "endpoint", "forwarded")

# What an address, a cookie with an id, and the name of a page view look like.
ADDRESS = r"(?:\d{1,3}\.){3}\d{1,3}|(?=.*::|(?:[^:]*:){7})[\da-fA-F:.]+"
ID_COOKIE = (
    r"\b(_ga|_pk_id[\w.]*|ai_user|ajs_anonymous_id|uid|vid|sid|visitor"
    r"|[\w.-]{0,30}(?:(?:visitor|user|sess|session)_?id\w{0,30}|session))"
    r"=(?=[^;\s|]{0,99}\d)([^;\s|]+)"  # a word such as "returning" is no id
)
VIEW_EVENT = (
    r"(?i)(\$|\$mp_web_|\[\w+\] )?(page|screen)?[ _.-]?(view(ed)?|visit|load)"
    r"|page|(view(ed)?|loaded)( a)?[ _]page"
)


@lru_cache(4096)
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
    if named := re.search(r"(\w+)\.\w+_value$", name):  # GA4's lists of parameters
        return role_of(named[1]) if named[1].startswith("page_") and "string" in name else None
    outer, dot, inner = name.partition(".")
    found = role_of(inner) if dot and len(name) < 200 else None
    if not found or (_ELSEWHERE.match(fold(outer)) and (outer[:4], found[0]) not in _OF_THE_ANSWER):
        return None
    return found[0], found[1] + 100 * (found[0] in ("time", "event", "title", "user", "size"))  # outer first


def assign_roles(names: Sequence[str], options: ReadOptions, choose: Choose | None = None) -> dict[str, int]:
    """Which of the names plays each role. The user's choices come first, then `choose`, then the rank."""
    chosen = {"visitor": options.visitor_column, "target": options.page_column, "time": options.time_column}
    places = {str(at + 1): at for at in range(len(names))}
    places |= {fold(names[at]): at for at in reversed(range(len(names)))}
    if missing := [name for name in chosen.values() if name is not None and fold(name) not in places]:
        raise Unusable(f"it has no column {missing[0]!r}{listing(names)}")
    roles = {role: places[fold(name)] for role, name in chosen.items() if name is not None}
    settled = {
        *roles,
        *(IDENTITIES + CLIENTS) * ("visitor" in roles),
        *("request", "query") * ("target" in roles),
    }
    ranked = sorted(
        (found, name.count("."), name, at) for at, name in enumerate(names) if (found := role_of(name))
    )
    for role in (role for role in _NAMES if role not in settled):
        fit = [
            at
            for found, *_, at in ranked
            if found[0] == role and (at not in roles.values() or role == "agent")
        ]
        if fit := choose(role, fit, roles) if choose and fit else fit:
            roles[role] = fit[0]
    if "time" in roles and "timestamp" in fold(names[roles["time"]]):
        roles.pop("date", None)
    return roles


def listing(names: Sequence[str]) -> str:
    """The names, for a message. A file without a header has data there, which no message may show."""
    if not all(re.fullmatch(r"(?:[^\W\d]|[ .()-]){0,60}\d?", name) for name in names) or not any(names):
        return ""
    return f" among {', '.join(filter(None, names[:15]))}{', ...' if len(names) > 15 else ''}"
