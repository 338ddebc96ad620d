"""Logs whose lines follow a template, written as nginx writes `log_format`."""

import re
from itertools import groupby, takewhile
from typing import Self

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import LineFormat
from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, assign_roles, role_of
from bayleaf.datasets.clicks.formats.scanning import scan
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.sources import plain_text
from bayleaf.engine.errors import UsageError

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
# The parts of a time that each conversion tells.
_PARTS = str.maketrans(
    dict(zip("FDTXRsybBheIklZ", ["Ymd", "Ymd", "HMS", "HMS", "HM", "YmdHMSz", *"YmmmdHHHz"], strict=True))
)
_DIRECTIVE = re.compile(r"""(?s)(log_format|LogFormat|CustomLog)\s|'.*';?$|"[^"]*(\\"[^"]*)*"(\s+\w+)?;?$""")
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

    @classmethod
    def pasted(cls, line: str, options: ReadOptions, sample: bytes) -> Self:
        """From a line of nginx's or Apache's configuration, with or without its directive."""
        text = line.strip().replace("\\\n", "")
        if _DIRECTIVE.match(text):
            strings = [single or double for single, double in _QUOTED.findall(text)]
            text = "".join(string for string in strings if re.search("[$%]", string) or "log_format" in text)
        text = re.sub(r"""\\(["'\\t])""", lambda escape: escape[1].replace("t", "\t"), text)
        template = text if _VARIABLE.search(text) else _from_apache(text.replace("%U%q", "%U"))
        format = cls("log in the given format", template, options, sample)
        if first := re.search(r"\{[^}]*?%-?([demD])", text):
            format.date_order = "dmy" if first[1] in "de" else "mdy"
        return format

    def parse(self, data: bytes) -> Rows:
        rows = scan(plain_text(data), self._roles, *self._marks, self._slots, self._required, True)
        rows.unescape = b"\\", _unescaped
        rows.blank = b"-"  # an empty field is one that a shorter line lacks
        return rows

    def _use(self, places: dict[str, int], required: int) -> None:
        self._slots, self._required = np.zeros(len(self._names), np.int64), required
        for slot, at in enumerate(sorted(set(places.values())), 1):
            same = takewhile(self._names[at].__eq__, self._names[at:])  # the parts of a time
            self._slots[at : at + len([*same])] = slot
        self._roles = {role: int(self._slots[at]) for role, at in places.items()}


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
    told: set[str] = set()

    def variable(field: re.Match[str]) -> str:
        argument, letter = field.groups("")
        if letter == "t":  # a time may be spread over several directives, or be told twice
            layout = re.sub(r"^(begin|end)(:|$)", "", argument) or "[%d/%b/%Y:%T %z]"
            layout = (
                re.sub(r"^[mu]?sec\b", "%s", layout).replace("%c", "%a %b %d %T %Y").replace("%r", "%T %p")
            )
            parts = set("".join(_CONVERSION.findall(layout)).translate(_PARTS))
            name = "${strftime}" if parts and told.isdisjoint(parts) else "${_}"
            told.update(parts)
            return _CONVERSION.sub(name, layout) if parts else name
        if argument and letter in _APACHE_PREFIXES:
            return "${" + _APACHE_PREFIXES[letter] + re.sub(r"\W", "_", argument) + "}"
        if letter == "%" or field[0].endswith(">s"):  # the final status
            return "%" if letter == "%" else "${status}"
        return "${" + ("peer_addr" if argument == "c" else _APACHE_LETTERS.get(letter, "_")) + "}"

    return _APACHE_FIELD.sub(variable, re.sub(r"\}t\.%\{[\w:]+_frac\}t", ".%f}t", text))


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
    spare = iter(("date", "time", "strftime_zone"))  # each run of strftime's conversions is one field
    runs = [(next(spare, "_") if name == "strftime" else name, len([*run])) for name, run in groupby(names)]
    names = [name for name, length in runs for _ in range(length)]
    if lead or not names:
        names, marks = ["_", *names], [lead, *marks]
    return names, [mark.encode(errors="replace") or b"\n" for mark in marks]


def _unescaped(value: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: escape[2] or bytes.fromhex(escape[1].decode()), value)
