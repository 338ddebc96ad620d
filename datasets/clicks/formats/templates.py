"""Logs whose lines follow a template, written as nginx writes `log_format`."""

import re

import numpy as np

from bayleaf.datasets.clicks.columns import Rows
from bayleaf.datasets.clicks.formats.base import LineFormat
from bayleaf.datasets.clicks.formats.roles import CLIENTS, IDENTITIES, assign_roles
from bayleaf.datasets.clicks.formats.scanning import scan, scan_template, slots_for
from bayleaf.datasets.clicks.options import ReadOptions
from bayleaf.datasets.clicks.sources import plain_text
from bayleaf.engine.errors import UsageError

# Formats that `guess_template` cannot work out from their lines. `$_` is a field that is not needed.
KNOWN_TEMPLATES = {
    "AWS Application Load Balancer log": (
        '$_ $time $_ $client_endpoint $_ $_ $_ $_ $status $_ $_ $_ "$request" "$http_user_agent"'
    ),
    "AWS Classic Load Balancer log": (
        '$time $_ $client_endpoint $_ $_ $_ $_ $status $_ $_ $_ "$request" "$http_user_agent"'
    ),
    "Amazon S3 access log": (
        '$_ $_ [$time] $remote_addr $_ $_ $_ $_ "$request" $status $_ $_ $_ $_ $_ "$referer" "$agent"'
    ),
    "HAProxy log": '$_: $client_endpoint [$time] $_ $_ $_ $status $_"$request"',
}

_APACHE_LETTERS = {
    "a": "${client_ip}",
    "h": "${remote_addr}",
    "u": "${remote_user}",
    "t": "[${time_local}]",
    "r": "${request}",
    "m": "${request_method}",
    "U": "${uri}",
    "s": "${status}",
    "v": "${server_name}",
    "V": "${host}",
    "%": "%",
}
_APACHE_PREFIXES = {"i": "http_", "o": "sent_http_", "C": "cookie_"}
_APACHE_FIELD = re.compile(r"%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^t[io]|[a-zA-Z%])")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
_ESCAPE = re.compile(rb'\\(?:x([0-9a-fA-F]{2})|(["\\]))')


class Template(LineFormat):
    def __init__(self, name: str, template: str, options: ReadOptions) -> None:
        self.name = name
        names, marks = _fields(template)
        roles = assign_roles(names, options)
        _check(set(roles))
        self._roles, slots = slots_for(roles, len(names))
        needed = ("time", "request", "target", "status", "address", "endpoint")
        required = 1 + max((roles[role] for role in needed if role in roles), default=0)
        self._layout = b"".join(marks), np.cumsum([0, *map(len, marks)]), slots, required

    def parse(self, data: bytes) -> Rows:
        rows = scan(scan_template, plain_text(data), self._roles, *self._layout)
        rows.unescape = b"\\", _unescaped
        rows.blank = b"-"  # an empty field is one that a shorter line lacks
        return rows


def pasted_template(pasted: str) -> str:
    """The template in a line from nginx's or Apache's configuration, with or without its directive."""
    text = pasted.strip()
    if re.match(
        r"""(log_format|LogFormat|CustomLog)\s|'.*';?$|"[^"]*(\\"[^"]*)*"(\s+\w+)?;?$""", text, re.DOTALL
    ):
        strings = [single or double for single, double in _QUOTED.findall(text)]
        text = "".join(string for string in strings if re.search("[$%]", string) or "log_format" in text)
    text = re.sub(r"""\\(["'\\t])""", lambda escape: escape[1].replace("t", "\t"), text)
    return text if _VARIABLE.search(text) else _APACHE_FIELD.sub(_apache_variable, text.replace("%U%q", "%U"))


def _check(roles: set[str]) -> None:
    for part, needed in {
        "the request": {"request", "target"},
        "the time": {"time"},
        "the visitor": {*IDENTITIES, *CLIENTS},
    }.items():
        if not roles & needed:
            raise UsageError(
                f"`log_format=` has no field for {part}. Paste the whole log_format or LogFormat line, "
                "quoted so that the shell leaves each $ alone."
            )


def _apache_variable(field: re.Match[str]) -> str:
    argument, letter = field.groups()
    if letter == "t" and argument:
        if argument.endswith("_frac"):
            return "${_}"
        return "${date} ${time}" if " " in argument else "${time}"
    if argument and letter in _APACHE_PREFIXES:
        return "${" + _APACHE_PREFIXES[letter] + re.sub(r"\W", "_", argument) + "}"
    return "${args}" if letter == "q" else _APACHE_LETTERS.get(letter, "${_}")


def _fields(template: str) -> tuple[list[str], list[bytes]]:
    """Each field's name, and the text that follows it."""
    template = _VARIABLE.sub(lambda variable: "${" + (variable[1] or variable[2]) + "}", template)
    for pattern, replacement in (
        (r"\$\{(?:uri|document_uri)\}\$\{is_args\}\$\{(?:args|query_string)\}", "${request_uri}"),
        (r"(?:(?:\$\{scheme\}|https?)://)?\$\{\w*(?:host|name)\}\$\{(?:request_)?uri\}", "${request_uri}"),
        (r"\$\{request\} ", "${request_method} ${request_uri} ${_} "),  # these two hold spaces themselves
        (r"\$\{time_local\} ", "${date} ${time} "),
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
