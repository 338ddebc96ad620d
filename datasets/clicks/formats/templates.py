"""Logs whose lines follow a template, written as nginx writes `log_format`."""

import re
from itertools import takewhile

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import LineFormat
from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, assign_roles, role_of
from bayleaf.datasets.clicks.formats.scanning import scan
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.sources import plain_text
from bayleaf.engine.errors import UsageError
from bayleaf.engine.times import DateOrder

# Formats that `guess_template` cannot work out from their lines. `$_` is a field that is not needed.
KNOWN_TEMPLATES = {
    "AWS Application Load Balancer log": (
        '$_ $time $_ $client_endpoint $_ $_ $_ $_ $status $_ $_ $size "$request" "$http_user_agent"'
    ),
    "AWS Classic Load Balancer log": (
        '$time $_ $client_endpoint $_ $_ $_ $_ $status $_ $_ $size "$request" "$http_user_agent"'
    ),
    "Amazon S3 access log": (
        '$_ $_ [$time] $remote_addr $_ $_ $_ $_ "$request" $status $_ $size $_ $_ $_ "$referer" "$agent"'
    ),
    "Istio log": (
        '[$time] "$request" $status $_ $_ $_ "$_" $_ $size $_ $_ "$xff" "$agent" "$_" "$authority" "$_" '
        "$_ $_ $_ $client_endpoint $_"
    ),
    "Envoy log": '[$time] "$request" $status $_ $_ $size $_ $_ "$ip" "$agent" "$_" "$authority" "$_"',
    **{
        f"Nginx Proxy Manager{kind} log": (
            f'[$time] {upstream}$status - $method $_ $host "$uri" [Client $remote_addr] [Length $size]$_'
            '"$agent" "$referer"'
        )
        for kind, upstream in (("", "$_ $_ "), (" standard", ""))
    },
}

_APACHE_LETTERS = {
    "a": "client_ip", "h": "remote_addr", "u": "remote_user", "r": "request", "m": "request_method",
    "U": "uri", "q": "args", "s": "response", "v": "server_name", "V": "host", "b": "size", "B": "size",
    "O": "bytes_sent",
}  # fmt: skip
_APACHE_PREFIXES = {"i": "http_", "o": "sent_http_", "C": "cookie_", "e": "", "n": ""}
_APACHE_FIELD = re.compile(r"%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^t[io]|[a-zA-Z%])")
_CONVERSION = re.compile(r"%[-_0^#]?[EO]?([a-zA-Z])")  # of strftime
_SHORT_FOR = {
    "F": "%Y-%m-%d",
    "D": "%m/%d/%y",
    "T": "%H:%M:%S",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "c": "%a %b %d %X %Y",
}
_TIME_NAMES = ("date", "time", "strftime_zone", "time_local")
_SAME_PART = str.maketrans("ybBheIklZ", "YmmmdHHHz")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
_ESCAPE = re.compile(rb'\\(?:x([0-9a-fA-F]{2})|(["\\]))')


class Template(LineFormat):
    def __init__(self, name: str, template: str, options: ReadOptions, sample: bytes = b"") -> None:
        """With a sample, a field that is always empty gives way to another of its role."""
        self.name = name
        self._names, marks = _fields(template)
        self._marks = b"".join(marks), np.cumsum([0, *map(len, marks)])
        self._use({name: self._names.index(name) for name in self._names if role_of(name)}, 1)
        rows = self.parse(sample) if sample else None

        def filled(role: str, places: list[int], roles: dict[str, int]) -> list[int]:
            return [at for at in places if rows and rows.filled(self._names[at]).any()] or places

        roles = assign_roles(self._names, options, filled)
        _check(set(roles))
        needed = ("date", "time", "request", "target", "status", "address", "endpoint")
        self._use(roles, 1 + max(roles.get(role, 0) for role in needed))

    def parse(self, data: bytes) -> Rows:
        rows = scan(plain_text(data), self._roles, *self._marks, self._slots, self._required)
        rows.unescape = b"\\", _unescaped
        rows.blank = b"-"  # an empty field is one that a shorter line lacks
        return rows

    def _use(self, places: dict[str, int], required: int) -> None:
        self._slots, self._required = np.zeros(len(self._names), np.int64), required
        for slot, at in enumerate(sorted(set(places.values())), 1):
            name = self._names[at]
            parts = len([*takewhile(name.__eq__, self._names[at:])]) if name in _TIME_NAMES else 1
            self._slots[at : at + parts] = slot
        self._roles = {role: int(self._slots[at]) for role, at in places.items()}


def pasted_template(pasted: str) -> str:
    """The template in a line from nginx's or Apache's configuration, with or without its directive."""
    text = pasted.strip().replace("\\\n", "")
    if re.match(
        r"""(log_format|LogFormat|CustomLog)\s|'.*';?$|"[^"]*(\\"[^"]*)*"(\s+\w+)?;?$""", text, re.DOTALL
    ):
        strings = [single or double for single, double in _QUOTED.findall(text)]
        text = "".join(string for string in strings if re.search("[$%]", string) or "log_format" in text)
    text = re.sub(r"""\\(["'\\t])""", lambda escape: escape[1].replace("t", "\t"), text)
    return text if _VARIABLE.search(text) else _from_apache(text.replace("%U%q", "%U"))


def pasted_date_order(pasted: str) -> DateOrder | None:
    day, month = re.search(r"\{[^}]*%-?[de]", pasted), re.search(r"\{[^}]*%-?[mD]", pasted)
    return month and ("dmy" if day and day.end() < month.end() else "mdy")


def _check(roles: set[str]) -> None:
    for part, needed in {
        "the request": {"request", "target"},
        "the time": {"time", "date"},
        "the visitor": {*IDENTITIES, *CLIENTS},
    }.items():
        if not roles & needed:
            raise UsageError(
                f"`log_format=` has no field for {part}. Paste the whole log_format or LogFormat line, "
                "quoted so that the shell leaves each $ alone."
            )


def _from_apache(text: str) -> str:
    """A time may be spread over several directives. Neighbours get one name, and so become one field."""
    told: set[str] = set()
    names, end = list(_TIME_NAMES[:3]), -1

    def variable(field: re.Match[str]) -> str:
        nonlocal end
        argument, letter = field.groups("")
        if letter == "t":
            spelled = re.sub(r"^(begin|end)(:|$)", "", argument) or "[%d/%b/%Y:%X %z]"
            spelled = _CONVERSION.sub(lambda found: _SHORT_FOR.get(found[1], found[0]), spelled)
            spelled = "%s" if spelled in ("sec", "msec", "usec") else spelled
            parts = set(
                "".join(_CONVERSION.findall(spelled))
                .translate(_SAME_PART)
                .replace("s", "YmdHMSz")
                .replace("X", "HMS")
            )
            if (
                told
                and end >= 0
                and _APACHE_FIELD.search(text, end, field.start())
                and names[1:]
                and parts - told
            ):
                names.pop(0)
            is_new = parts and told.isdisjoint(parts)
            told.update(parts)
            end = field.end() if is_new or (not parts and end >= 0 and field.start() - end < 2) else end
            name = names[0] if is_new or end == field.end() else "_"
            return (
                "[${" + name + "}]"
                if not argument
                else _CONVERSION.sub(f"${{{name}}}", spelled if parts else "%f")
            )
        if argument and letter in _APACHE_PREFIXES:
            return "${" + _APACHE_PREFIXES[letter] + re.sub(r"\W", "_", argument) + "}"
        name = (
            "status"
            if field[0].endswith(">s")
            else "peer_addr"
            if argument == "c"
            else _APACHE_LETTERS.get(letter)
        )
        return "%" if letter == "%" else "${" + (name or "_") + "}"

    return _APACHE_FIELD.sub(variable, text)


def _fields(template: str) -> tuple[list[str], list[bytes]]:
    """Each field's name, and the text that follows it."""
    template = _VARIABLE.sub(lambda variable: "${" + (variable[1] or variable[2]) + "}", template)
    for pattern, replacement in (
        (r"\$\{(?:uri|document_uri)\}\$\{is_args\}\$\{(?:args|query_string)\}", "${request_uri}"),
        (r"(?:(?:\$\{scheme\}|https?)://)?\$\{\w*(?:host|name)\}\$\{(?:request_)?uri\}", "${request_uri}"),
        (r"\$\{request\} ", "${request_method} ${request_uri} ${_} "),  # these two hold spaces themselves
        (r"\$\{time_local\} ", "${time_local} ${time_local} "),
        (r"(\$\{\w+\})(?:\$\{\w+\})+", r"\1"),  # nothing tells where one ends and the next begins
    ):
        template = re.sub(pattern, replacement, template)
    lead, *rest = re.split(r"\$\{(\w+)\}", template)
    names, marks = rest[::2], rest[1::2]
    if lead or not names:
        names, marks = ["_", *names], [lead, *marks]
    return names, [mark.encode(errors="replace") or b"\n" for mark in marks]


def _unescaped(value: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: escape[2] or bytes.fromhex(escape[1].decode()), value)
