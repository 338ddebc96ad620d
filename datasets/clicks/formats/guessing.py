"""Works out the template of the common log format and its many relatives from a few lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bayleaf.datasets.clicks.formats.roles import ADDRESS, ID_COOKIE

_TOKEN = re.compile(
    r'([\w-]+[=:](?=["\[])|[a-zA-Z_]+=)?(?:"((?:[^"\\]|\\.)*)"|\[([^\]\s]+ ?\S*)\](?!\S)|((?:, ?|\S)+))(\s*)'
)
_REQUEST = re.compile(r"[A-Z]{3,10} (/|https?://)\S*( HTTP/[\d.]+)?")
_TIME = r"\d\d/\S{3,5}/\d{4}[: ]\d\d.*|\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*|1\d{9}(\.\d+)?"
_ADDRESSES = rf"(?:\[?(?:{ADDRESS})\]?(?::\d+)?|unknown)(?:, ?\S+)*"
_HOST = r"([\w-]+\.)+[a-zA-Z][\w-]+(:\d+)?"
_HAPROXY = re.compile(r'(: )?\S+:\d+ \[\S+\] \S+ \S+ \S+/\S+ [^{"]*(?:\{([^}]*)\})?[^"]*"')
_HEADERS = {"agent": ".*Mozilla/.*", "referer": "https?://.*", "xff": _ADDRESSES, "host": _HOST}
_CLOSING = {"": "", '"': '"', "[": "]"}
# What a file may gain later on, by how many fields it has after the request: those of common and combined.
_USUAL_NEXT = {2: ("referer", "user_agent", "x_forwarded_for"), 4: ("x_forwarded_for",)}
_EXTRAS = {"host": "hosts", "x_forwarded_for": "forwarded clients"}


class _Token(NamedTuple):
    label: str  # as in rt=0.1
    opening: str
    value: str
    gap: str


def guess_template(lines: Sequence[str]) -> dict[str, str]:
    """A template by its name, if the lines hold a time, a quoted request and a status after it."""
    request, rows = _usual_rows(lines)
    if not rows or not (names := _names(list(zip(*rows, strict=True)), request)):
        return {}
    fields = []
    for at, (label, opening, _, gap) in enumerate(rows[0]):
        # A literal dash before the user keeps an unexpected prefix from shifting the fields.
        is_dash = names.get(at + 1) == "remote_user" and all(row[at].value == "-" for row in rows)
        value = "-" if is_dash else "${" + names.get(at, "_") + "}"
        fields.append(f"{label}{opening}{value}{_CLOSING[opening]}{gap[:1] or ' '}")
    found, usual = set(names.values()), _USUAL_NEXT.get(len(fields) - request - 1, ())
    if found.isdisjoint(usual):
        fields += [f'"${{{name}}}" ' for name in usual]
    name = "combined log" if "user_agent" in found else "common log"
    extras = " and ".join(text for variable, text in _EXTRAS.items() if variable in found)
    return {f"{name} with {extras}" if extras else name: "".join(fields) + "${_}"}


def haproxy_templates(lines: Sequence[str]) -> dict[str, str]:
    """Its captured headers stand in braces, without names."""
    found = [match for line in lines if (match := _HAPROXY.search(line[:4000]))]
    start = "$_: " * any(match[1] for match in found) + "$client_endpoint [$time] $_ $_ $_ $status $size $_"
    captured = zip(*(match[2].split("|") for match in found if match[2] is not None), strict=False)
    names = [
        next((name for name in _HEADERS if _hold(values, _HEADERS[name], 0.25)), "_") for values in captured
    ]
    headers = start + "{${" + "}|${".join(names) + '}}$_"$request"'
    templates = {"HAProxy log with headers": headers, "HAProxy log": f'{start}"$request"'}
    return templates if found else {}


def _hold(values: Iterable[str], pattern: str, share: float) -> bool:
    filled = [value for value in values if value not in ("", "-")]
    return sum(map(bool, map(re.compile(pattern).fullmatch, filled))) > share * len(filled)


def _usual_rows(lines: Sequence[str]) -> tuple[int, list[list[_Token]]]:
    """Where most lines have their request, and those of the longest usual shape, which shorter lines fit."""
    by_request: dict[int, list[list[_Token]]] = {}
    for tokens in map(_tokens, lines):
        is_request = [token.opening == '"' and bool(_REQUEST.fullmatch(token.value)) for token in tokens]
        if any(is_request):
            by_request.setdefault(is_request.index(True), []).append(tokens)
    request, rows = max(by_request.items(), key=lambda item: len(item[1]), default=(0, []))
    shapes: dict[object, list[list[_Token]]] = {}
    for tokens in rows:
        shapes.setdefault(tuple((token.label, token.opening) for token in tokens), []).append(tokens)
    usual = [alike for alike in shapes.values() if len(alike) * 10 >= len(rows)] or shapes.values()
    return request, max(usual, key=lambda alike: (len(alike[0]), len(alike)), default=[])


def _tokens(line: str) -> list[_Token]:
    tokens = []
    for found in _TOKEN.finditer(line[:4000].strip()):
        label, quoted, bracketed, bare, gap = found.groups("")
        opening = "" if bare else "[" if bracketed else '"'
        tokens.append(_Token(label, opening, quoted or bracketed or bare, gap))
    return tokens


def _names(columns: Sequence[Sequence[_Token]], request: int) -> dict[int, str] | None:
    """Each field's variable, by its place and by what it holds."""
    names = {request: "request"}

    def holding(pattern: str, places: Iterable[int], share: float = 0.5) -> list[int]:
        return [at for at in places if _hold((token.value for token in columns[at]), pattern, share)]

    def name(variable: str, places: Iterable[int]) -> int | None:
        """Gives the name to the first of the places that has none."""
        place = next((at for at in places if at not in names), None)
        if place is not None:
            names[place] = variable
        return place

    after = range(request + 1, len(columns))
    time = name("time", holding(_TIME, [*reversed(range(request)), *after]))
    status = name("status", holding(r"[1-5]\d\d", after[:2]))
    if time is None or status is None:
        return None
    name("size", holding(r"\d+", range(len(columns))[status + 1 : status + 2]))
    addresses = holding(_ADDRESSES, range(len(columns)))
    looked_up = [time - 3] if 3 <= time < request else []  # a host name, where the common format has it
    client = name("remote_addr", [at for at in addresses if at < time] or looked_up or addresses)
    if client is None:
        return None
    name("x_forwarded_for", [*addresses, *holding(r"(?i)(.*;)?for=.*", after)])
    if client + 3 <= time < request:  # unless a host was put after the user
        name("remote_user", [time - 2 if time > client + 3 and holding(_HOST, [time - 1]) else time - 1])
    quoted = [at for at in after if columns[at][0].opening == '"']
    as_in_combined = [status + 3] if {status + 2, status + 3} <= set(quoted) else []
    if agent := name("user_agent", holding("Mozilla/.*", quoted, 0.1) or as_in_combined):
        name("referer", {agent - 1} & set(quoted))
    name("host", holding(_HOST, range(max(client - 1, 0), len(columns))))
    name("cookies", holding(f"(?i).*{ID_COOKIE}.*", quoted, 0.3))
    name("purpose", holding("prefetch.*|prerender|preview", quoted))
    return names
