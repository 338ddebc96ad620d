"""The fields at the top of a Markdown file, and a site generator's settings, which are written alike."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import yaml

FrontMatter = dict[str, Any]  # with keys in lower case

_FRONT_MATTER = re.compile(
    r"""\s*(?: ---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.) | \+\+\+[ \t]*\n(?P<toml>.*?)^\+\+\+
    | (?P<json>\{\s*".*?^\}) )[ \t]*$""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def split_front_matter(text: str) -> tuple[FrontMatter | None, str]:
    """The fields, if there are any, and the rest. Raises ValueError."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if found := _FRONT_MATTER.match(text):
        return parse_fields(found[found.lastgroup or 0], found.lastgroup or ""), text[found.end() :]
    if re.match(r"\s*(---|\+\+\+)\s*\n\s*\w+\s*[:=]", text):
        raise ValueError("it has no closing line")
    return None, text


def parse_fields(text: str, kind: str) -> FrontMatter:
    """YAML, TOML or JSON. Raises ValueError. YAML's values stay text, so that a title of `No` is a title."""
    loaders: dict[str, Callable[[str], object]] = {"toml": tomllib.loads, "json": json.loads}
    try:
        fields = loaders[kind](text) if kind in loaders else yaml.load(text, yaml.CBaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(error) from None
    return table(fields)


def table(value: object) -> FrontMatter:
    return {str(key).lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def texts(value: object) -> list[str]:
    """A value that may be one or a list, without what is nested deeper."""
    found = (
        item for item in (value if isinstance(value, list) else [value]) if not isinstance(item, dict | list)
    )
    return [
        text for item in found if item is not None and (text := str(item).strip()) not in ("", "null", "~")
    ]


def flattened(fields: FrontMatter) -> Iterator[tuple[str, str]]:
    """Each name with each of its values. That of a nested field is written as `seo.noindex`."""
    for key, value in fields.items():
        for name, each in {
            key: value,
            **{f"{key}.{inner}": each for inner, each in table(value).items()},
        }.items():
            yield from ((name, text) for text in texts(each))


def first(fields: FrontMatter, *keys: str) -> str:
    return next((text for key in keys if key in fields for text in texts(fields[key])), "")


def is_on(fields: FrontMatter, *keys: str) -> bool:
    return any(first(fields, key).lower() in ("true", "yes", "on", "1") for key in keys if key in fields)


def is_off(fields: FrontMatter, *keys: str) -> bool:
    return any(
        first(fields, key).lower() in ("false", "no", "off", "0", "never") for key in keys if key in fields
    )
