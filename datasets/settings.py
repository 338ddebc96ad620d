"""The settings file: how pages are named, and which of them may be recommended."""

import tomllib
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from bayleaf.datasets.text import decode
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.pages import PageRule, site_of, split_host
from bayleaf.engine.recommend.rules import Rules


@dataclass(frozen=True)
class Settings:
    page_rule: PageRule = field(default_factory=PageRule)
    rules: Rules = field(default_factory=Rules)


def read_settings(path: StrPath | None) -> Settings:
    """The `[pages]` and `[recommend]` tables of a TOML file; the defaults if there is no path."""
    if path is None:
        return Settings()
    with file_errors(path):
        data = Path(path).read_bytes()
    try:
        tables = tomllib.loads(decode(data, name=path)[0])
        _check_names(tables, ["pages", "recommend"], "the file")
        pages = _values(tables, "pages", PageRule)
        if "host" in pages:
            pages["host"] = split_host(pages["host"])[0] or site_of(pages["host"])
            if not pages["host"]:
                raise ValueError('host must be a name such as "example.com"')
        return Settings(PageRule.from_json(pages), Rules(**_values(tables, "recommend", Rules)))
    except (ValueError, RecursionError) as error:
        raise BayleafError(f"Cannot use the settings in {path}: {error}.") from error


def _values(tables: dict[str, Any], name: str, target: type[PageRule | Rules]) -> dict[str, Any]:
    """A table's values, each of the type of the field that it sets."""
    table = tables.get(name, {})
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, headed [{name}]")
    defaults = {each.name: each.default for each in fields(target)}
    _check_names(table, list(defaults), f"[{name}]")
    return {key: _value(key, value, defaults[key]) for key, value in table.items()}


def _value(key: str, value: Any, default: Any) -> Any:
    if key == "rewrite":
        match value:
            case [*steps] if all(isinstance(step, dict) and set(step) == {"from", "to"} for step in steps):
                return tuple((str(step["from"]), str(step["to"])) for step in steps)
        raise ValueError("rewrite must be a list such as [{ from = '^/old/', to = '/new/' }]")
    if isinstance(default, tuple):
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise ValueError(f'{key} must be a list of text in quotes, such as ["/teas/*"]')
        return tuple(items)
    if type(value) is not type(default):
        raise ValueError(
            f"{key} must be {'true or false' if isinstance(default, bool) else 'text in quotes'}"
        )
    return value


def _check_names(table: dict[str, Any], known: list[str], place: str) -> None:
    for name in table:
        if name not in known:
            hint = get_close_matches(name, known, 1) or known
            raise ValueError(f"{place} has no setting {name!r}. Use {' or '.join(hint)}")
