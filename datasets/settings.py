"""The settings file. Each of its tables fills a dataclass, whose fields say what may stand there."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from bayleaf.datasets.io.encoding import decode
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors
from bayleaf.engine.pages.addresses import site_of, split_host
from bayleaf.engine.pages.people import VisitorRule
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.recommend.rules import Rules
from bayleaf.engine.taxonomy.match.rules import AdRules

# Each table, and the field of `Settings` that it fills.
_TABLES = {"pages": "page_rule", "visitors": "visitor_rule", "recommend": "rules", "ads": "ads"}
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


@dataclass(frozen=True)
class Settings:
    page_rule: PageRule = field(default_factory=PageRule)
    rules: Rules = field(default_factory=Rules)
    visitor_rule: VisitorRule = field(default_factory=VisitorRule)
    ads: AdRules = field(default_factory=AdRules)


def read_settings(path: StrPath | Settings | None) -> Settings:
    """The tables of a TOML file; the defaults if there is no path."""
    if path is None or isinstance(path, Settings):
        return path or Settings()
    with file_errors(path):
        data = Path(path).read_bytes()
    try:
        tables, kinds = tomllib.loads(decode(data, name=path)[0]), get_type_hints(Settings)
        _check_names(tables, list(_TABLES), "the file")
        settings = Settings(
            **{_TABLES[name]: _value(name, tables[name], kinds[_TABLES[name]]) for name in tables}
        )
        return replace(settings, page_rule=replace(settings.page_rule, host=_host(settings.page_rule.host)))
    except (ValueError, RecursionError) as error:
        raise BayleafError(f"Cannot use the settings in {path}: {error}.") from error


def _value(key: str, value: Any, kind: Any) -> Any:
    """The value as the type that its field has. One item may stand for a list of it."""
    if key == "rewrite":
        return _rewrites(value)
    if is_dataclass(kind) or get_origin(kind) in (dict, Mapping):
        return _table(key, value, kind)
    if get_origin(kind):
        return tuple(_value(key, item, get_args(kind)[0]) for item in _listed(value))
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise ValueError(f"{key} takes {_EXPECTED[kind]}")
    return value


def _table(name: str, table: Any, kind: Any) -> Any:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, headed [{name}]")
    if get_origin(kind):
        return {key: _value(key, value, get_args(kind)[1]) for key, value in table.items()}
    kinds = get_type_hints(kind)
    _check_names(
        table, [each.name for each in fields(kind) if each.metadata.get("setting", True)], f"[{name}]"
    )
    return kind(**{key: _value(key, value, kinds[key]) for key, value in table.items()})


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _rewrites(steps: Any) -> list[tuple[str, str]]:
    if not all(isinstance(step, dict) and set(step) == {"from", "to"} for step in _listed(steps)):
        raise ValueError("rewrite must be a list such as [{ from = '^/old/', to = '/new/' }]")
    return [(str(step["from"]), str(step["to"])) for step in _listed(steps)]


def _host(given: str) -> str:
    host = split_host(given)[0] or site_of(given)
    if given and not host:
        raise ValueError('host must be a name such as "example.com"')
    return host


def _check_names(table: dict[str, Any], known: list[str], place: str) -> None:
    for name in table:
        if name not in known:
            hint = get_close_matches(name, known, 1) or known
            raise ValueError(f"{place} has no setting {name!r}. Use {' or '.join(hint)}")
