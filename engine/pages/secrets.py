"""Finds tokens and mail addresses in the addresses of pages, and keeps them out of reports."""

import re

MAIL = r"@(?<=[\w+-]@)[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,}(?<!\.html)(?<!\.php)\b"
WEB_TOKEN = r"eyJ[\w-]{8,999}\.eyJ"

_AT = re.compile(r"%(25)+40")
_HANDLE = re.compile(r"/@[^/]*")  # /@kim@social.example is a public profile
_MAILED = re.compile(
    r"""/((password|account|e?mail|user)[-_]?)?
    (reset|recover|unsubscribe|opt-?out|confirm(ation)?|verif(y|ication)|activat(e|ion)|invit(e|ation)|magic)
    ([-_]?(password|account|e?mail|link))?s?/""",
    re.IGNORECASE | re.VERBOSE,
)
_RUN = re.compile(r"[A-Za-z0-9_-]{10,}")
_MAY_BE_RANDOM = re.compile(r"[A-Z]|\d(?:[a-z]|(?<=[a-z]\d)|\d{7})|[a-f]{8}")  # most names are not
_HEXADECIMAL = re.compile(r"[\da-f]{12}|[\da-f]{8}(-[\da-f]{4}){3}", re.IGNORECASE)
_SLUG_WITH_ID = re.compile(r"([a-z]+-){3}([a-z\d]{1,20}-)*[\da-f]{6,12}")
_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")  # from one sort of character to another
_CODE = re.compile(r"[A-Za-z\d]{5,}")
_MIXED = re.compile(r"(?<=[/=])(?=[^\W_]*?(?:\d[A-Za-z]|[a-z][A-Z\d]))[A-Za-z\d]{5,}(?![\w-])")
_PERSONAL = re.compile(r"@|%(25)*40|\d(\.\d{1,3}){3}|\d{5}")


def holds_secret(path: str) -> bool:
    """Whether a path is surely one person's: it has a mail address, or the token of a mailed link."""
    if ("@" in path or "%" in path) and re.search(MAIL, _HANDLE.sub("/", _AT.sub("@", path))):
        return True
    if "eyJ" in path and re.search(WEB_TOKEN, path):
        return True
    mailed = _MAILED.search(path, 0, path.rfind("/") + 1)
    return bool(mailed and has_token(path[mailed.end() :]))


def has_token(text: str) -> bool:
    """Whether some of it looks random. It may be a secret, or a public page's id."""
    return bool(_MAY_BE_RANDOM.search(text)) and any(map(_is_token, _RUN.findall(text)))


def without_tokens(text: str) -> str:
    return _RUN.sub(lambda run: "*" if _is_token(run[0]) else run[0], text)


def is_code(part: str) -> bool:
    """Whether a part of a path looks like a short code, such as k7m2p9, more than like a word."""
    return bool(_CODE.fullmatch(part)) and len(_CHANGE.findall(part)) > 1


def without_codes(page: str) -> str:
    """With 0 for each part of a name that mixes letters and digits, or both cases, such as 5f3a9c."""
    return _MIXED.sub("0", page)


def masked(page: str) -> str:
    """For an example: no query, and no part that may be a token, an address or somebody's number."""
    path, *query = re.split(r"([;?])", page[:200].encode(errors="replace").decode(), maxsplit=1)
    head, mailed = path, _MAILED.search(path)
    if mailed and mailed.end() < len(path):
        head = path[: mailed.end()] + "..."
    parts = (
        "..." if _PERSONAL.search(each) or has_token(each) or is_code(each) else each
        for each in head.split("/")
    )
    return ("/".join(parts) + (f"{query[0]}..." if query else ""))[:80]


def _is_token(run: str) -> bool:
    if _HEXADECIMAL.search(run):
        return not _SLUG_WITH_ID.fullmatch(run)
    both_cases = min(sum(map(str.isupper, run)), sum(map(str.islower, run)))
    return len(_CHANGE.findall(run)) >= max(3, len(run) / 5) or both_cases >= max(4, len(run) / 4)
