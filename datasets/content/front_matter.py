"""The fields at the top of a Markdown file, and a site generator's settings, which are written alike."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import yaml

MAX_FIELD_DEPTH = 100
FrontMatter = dict[str, Any]  # with keys in lower case

_FRONT_MATTER = re.compile(
    r"""\s*(?: ---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.) | \+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+
    | (?P<json>\{\s*".*?^\}) )[ \t]*$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_FIELD_DEPTH}}}""")
_SCRIPT_COMMENT = re.compile(r"^[ \t]*+(//|/?\*).*", re.MULTILINE)
_SCRIPT_VALUE = re.compile(r"""\b(\w++)["']?\s*+[:(]\s*+(?:(["'`])([^"'`\n]*+)\2|(true|false))""")
_SCRIPT_OBJECT = re.compile(r"\b(\w++)\s*+:\s*+\{(?=([^{}]*+))")


def split_front_matter(text: str) -> tuple[FrontMatter | None, str]:
    """The fields, if there are any, and the rest. Raises ValueError."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if found := _FRONT_MATTER.match(text):
        return parse_fields(found[found.lastgroup or 0], found.lastgroup or ""), text[found.end() :]
    if re.match(r"\s*(---|\+\+\+)[ \t]*\n\s*\w+\s*[:=]", text):
        raise ValueError("it has no closing line")
    return None, text


def parse_fields(text: str, kind: str) -> FrontMatter:
    """`kind` is a file's ending. Raises ValueError."""
    loaders: dict[str, Callable[[str], object]] = {"toml": _toml, "json": json.loads}
    try:
        return table(loaders.get(kind, _script if kind.endswith(("js", "ts")) else _yaml)(text))
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(error) from None


def _yaml(text: str) -> object:
    """Values stay text, so that a title of `No` is a title. Deep nesting would crash the loader."""
    depth = aliases = 0
    for event in yaml.parse(text, yaml.CBaseLoader) if len(text) > 1_000 else ():
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if max(depth, aliases) > MAX_FIELD_DEPTH:
            raise ValueError(f"it is past the limit of {MAX_FIELD_DEPTH} levels or aliases")
    return yaml.load(text, yaml.CBaseLoader)


def _toml(text: str) -> object:
    if _DEEP_KEY.search(text):  # the loader is quadratic in a key's parts
        raise ValueError(f"it is past the limit of {MAX_FIELD_DEPTH} levels")
    return tomllib.loads(text)


def _script(text: str) -> FrontMatter:
    """It is never run. This takes each name's first plain value, and the values that open each object."""

    def values(part: str) -> FrontMatter:
        return {name: quoted or word for name, _, quoted, word in reversed(_SCRIPT_VALUE.findall(part))}

    text = _SCRIPT_COMMENT.sub("", text)
    return values(text) | {name: values(inner) for name, inner in reversed(_SCRIPT_OBJECT.findall(text))}


def table(value: object) -> FrontMatter:
    return {str(key).lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def texts(value: object) -> list[str]:
    """A value that may be one or a list, without what is nested deeper."""
    items = value[:1_000] if isinstance(value, list) else [value]
    found = [str(item).strip() for item in items if not isinstance(item, dict | list | None)]
    return [text for text in found if text not in ("", "null", "~")]


def flattened(fields: FrontMatter) -> Iterator[tuple[str, str]]:
    """Each name with each of its values. That of a nested field is written as `seo.noindex`."""
    for key, value in fields.items():
        yield from ((key, text) for text in texts(value))
        yield from ((f"{key}.{name}", text) for name, each in table(value).items() for text in texts(each))


def first(fields: FrontMatter, *keys: str) -> str:
    for key in keys:
        if key in fields and (found := texts(fields[key])):
            return found[0]
    return ""


def is_on(fields: FrontMatter, *keys: str) -> bool:
    return any(first(fields, key).lower() in ("true", "yes", "on", "1") for key in keys)


def is_off(fields: FrontMatter, *keys: str) -> bool:
    return any(first(fields, key).lower() in ("false", "no", "off", "0", "never") for key in keys)
