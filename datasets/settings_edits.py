"""Changes the owner's settings file, and leaves its comments and layout as they are."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.settings import read_settings
from bayleaf.engine.errors import BayleafError, ConflictError
from bayleaf.engine.files import file_errors, locked, replacing

_Table = Any  # one of tomlkit's several kinds
Change = Callable[[_Table], str]  # alters the document, and says what it did
LinkRule = Literal["pin", "block"]

_DONE = {"pin": ("Pinned", "Unpinned"), "block": ("Blocked", "Unblocked")}


class SettingsEdit(NamedTuple):
    path: Path
    description: str
    before: bytes | None  # None if the edit made the file
    after: bytes

    def undo(self) -> None:
        with locked(self.path), file_errors(self.path, "write"):
            if _content(self.path) != self.after:
                raise ConflictError(f"{self.path} has changed since, so it was left as it is.")
            if self.before is None:
                self.path.unlink()
            else:
                _write(self.path, self.before)


def edit_settings(path: Path, change: Change) -> SettingsEdit:
    """The file is read afresh, so that what was typed into it meanwhile stays. A missing one is made."""
    with locked(path):
        if (before := _content(path)) is not None:
            read_settings(path)  # a file of another kind is not touched
        text = decode(before or b"", name=path)[0]
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        description = change(document)
        try:
            after = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
        except UnicodeError:
            raise BayleafError("That name has bytes that a settings file cannot hold.") from None
        _write(path, after)
    return SettingsEdit(path, description, before, after)


def toggle_link(rule: LinkRule, link: str, page: str | None = None) -> Change:
    """Pin or block a link in one page's box or in all lists or, if the file says so already, take it back."""

    def change(document: _Table) -> str:
        if starred := next((name for name in (link, page) if name and "*" in name), None):
            raise BayleafError(f"A rule for {starred} would hold for other pages too, since * is any text.")
        recommend = _table(document, "recommend")
        table = _box_table(recommend, page) if page else recommend
        was_set = _remove(table, rule, link)
        if not was_set:
            _add(table, rule, link)
            # A pin outranks a block, so a block for all lists takes every pin away.
            boxes = _box_tables(recommend) if rule == "block" and not page else ()
            for each in (table, *boxes):
                _remove(each, "pin" if rule == "block" else "block", link)
        elif page and list(table) == ["pages"] and "#" not in table.as_string():
            _drop_box_table(recommend, table)
        return f"{_DONE[rule][was_set]} {link} {f'on {page}' if page else 'everywhere'}."

    return change


def add_pattern(table: str, key: str, pattern: str) -> Change:
    def change(document: _Table) -> str:
        _add(_table(document, table), key, pattern)
        return f"Added {pattern} to {key} under [{table}]."

    return change


def _content(path: Path) -> bytes | None:
    with file_errors(path):
        return path.read_bytes() if path.exists() else None


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _table(document: _Table, name: str) -> _Table:
    if name not in document:
        document[name] = tomlkit.table()
    return document[name]


def _items(table: _Table, key: str) -> Sequence[Any]:
    """One item may stand for a list of it."""
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def _box_tables(recommend: _Table) -> Sequence[_Table]:
    return _items(recommend, "box")


def _box_table(recommend: _Table, page: str) -> _Table:
    """The table for this page alone, which is made if there is none."""
    for table in _box_tables(recommend):
        if list(_items(table, "pages")) == [page]:
            return table
    inline = isinstance(recommend, InlineTable) or isinstance(recommend.get("box"), Array | InlineTable)
    if not isinstance(recommend.get("box"), Array | AoT):
        tables: Any = tomlkit.array() if inline else tomlkit.aot()
        tables.extend(_box_tables(recommend))
        recommend.pop("box", None)
        recommend["box"] = tables
    table = tomlkit.inline_table() if inline else tomlkit.table()
    table["pages"] = page
    if not inline and recommend["box"]:
        table.trivia.indent = "\n"
    recommend["box"].append(table)
    return recommend["box"][-1]


def _drop_box_table(recommend: _Table, table: _Table) -> None:
    if isinstance(tables := recommend["box"], list):
        del tables[next(place for place, each in enumerate(tables) if each is table)]


def _add(table: _Table, key: str, item: str) -> None:
    if item in _items(table, key):
        return
    if isinstance(table.get(key), Array):
        table[key].append(item)
    else:
        table[key] = [*_items(table, key), item]


def _remove(table: _Table, key: str, item: str) -> bool:
    if item not in _items(table, key):
        return False
    if not isinstance(table[key], Array):
        table[key] = []
    while item in table[key]:
        table[key].remove(item)
    if not table[key] and "#" not in table[key].as_string() + table[key].trivia.comment:
        del table[key]
    return True
