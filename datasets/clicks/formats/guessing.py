"""Works out the template of the common log format and its many relatives from a few lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bayleaf.datasets.clicks.visitors import ADDRESS, ID_COOKIE

_TOKEN = re.compile(
    r'([\w-]+[=:](?=["\[])|[a-zA-Z_]+=)?(?:"((?:[^"\\]|\\.)*)"|\[([^\]\s]+ ?\S*)\](?!\S)|((?:, ?|\S)+))(\s*)'
)
_REQUEST = re.compile(r"[A-Z]{3,10} (/|https?://)\S*( HTTP/[\d.]+)?")
_TIME = re.compile(r"\d\d/\S{3,5}/\d{4}:\d\d.*|\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*|1\d{9}(\.\d+)?")
_ADDRESSES = re.compile(rf"(?:{ADDRESS}|unknown)(?:, ?\S+)*")
_HOST = re.compile(r"([\w-]+\.)+[a-zA-Z][\w-]+(:\d+)?")
_AGENT = re.compile(r"Mozilla/.*")
_CLOSING = {"": "", '"': '"', "[": "]"}


class _Token(NamedTuple):
    label: str  # as in rt=0.1
    opening: str
    value: str
    gap: str


def guess_template(lines: Sequence[str]) -> dict[str, str]:
    """A template by its name, if the lines hold a time, a quoted request and a status after it."""
    shapes: dict[object, list[list[_Token]]] = {}
    for tokens in map(_tokens, lines):
        quoted = (
            at for at, token in enumerate(tokens) if token.opening == '"' and _REQUEST.fullmatch(token.value)
        )
        if request := next(quoted, 0):
            shapes.setdefault((request, *(token[:2] for token in tokens)), []).append(tokens)
    if not shapes:
        return {}
    # The commonest start, with its longest usual ending: shorter lines still fit that.
    starts = Counter[int]()
    for shape, rows in shapes.items():
        starts[shape[0]] += len(rows)  # type: ignore[index]
    request, count = starts.most_common(1)[0]
    alike = [rows for shape, rows in shapes.items() if shape[0] == request]  # type: ignore[index]
    rows = max(alike, key=lambda rows: (len(rows) * 10 >= count and len(rows[0]), len(rows)))
    if not (names := _names(list(zip(*rows, strict=True)), request)):
        return {}
    fields = []
    for at, (label, opening, _, gap) in enumerate(rows[0]):
        dashes = at and names.get(at + 1) == "remote_user" and all(row[at].value == "-" for row in rows)
        value = "-" if dashes else "${" + names.get(at, "_") + "}"
        fields.append(f"{label}{opening}{value}{_CLOSING[opening]}{gap[:1] or ' '}")
    # A file may go on with the fields that servers usually add next.
    found = set(names.values())
    usual = {3: ["referer", "user_agent", "x_forwarded_for"], 5: ["x_forwarded_for"]}.get(
        len(fields) - request, []
    )
    if found.isdisjoint(usual):
        fields += [f'"${{{name}}}" ' for name in usual]
    extras = [
        text for name, text in (("host", "hosts"), ("x_forwarded_for", "forwarded clients")) if name in found
    ]
    name = "combined log" if "user_agent" in found else "common log"
    return {f"{name} with {' and '.join(extras)}" if extras else name: "".join(fields) + "${_}"}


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

    def holds(at: int, pattern: re.Pattern[str], share: float = 0.8) -> bool:
        values = [token.value for token in columns[at] if token.value not in ("", "-")]
        return at not in names and sum(bool(pattern.fullmatch(value)) for value in values) > share * len(
            values
        )

    def name(variable: str, places: Sequence[int]) -> int | None:
        if places:
            names[places[0]] = variable
        return places[0] if places else None

    before, after = range(request), range(request + 1, len(columns))
    time = name("time", [at for at in (*reversed(before), *after) if holds(at, _TIME)])
    status = name("status", [at for at in after[:2] if holds(at, re.compile(r"[1-5]\d\d"))])
    if time is None or status is None:
        return None
    addresses = [at for at in range(len(columns)) if holds(at, _ADDRESSES, 0.5)]
    client = name(
        "remote_addr",
        [at for at in addresses if at < time] or ([time - 3] if 3 <= time < request else addresses),
    )
    if client is None:
        return None
    name("x_forwarded_for", [at for at in addresses if at != client])
    quoted = [at for at in after if columns[at][0].opening == '"' and at not in names]
    if agents := [at for at in quoted if holds(at, _AGENT, 0.1)] or [
        at for at in quoted[1:2] if at == status + 3
    ]:
        name("user_agent", agents)
        name("referer", [at for at in quoted if at == agents[0] - 1])
    name(
        "host",
        [at for at in range(max(client - 1, 0), len(columns)) if holds(at, _HOST, 0.5) and at != time - 1],
    )
    name("cookies", [at for at in quoted if holds(at, re.compile(f".*{ID_COOKIE}.*", re.IGNORECASE), 0.3)])
    name("purpose", [at for at in quoted if holds(at, re.compile("prefetch.*"))])
    if time >= client + 3 and time - 1 not in names and time < request:
        names[time - 1] = "remote_user"
    return names
