"""The box as a folder for any web server.

The data lies in a subfolder named after its content, and box.json names the one in use. So replacing
box.json switches the whole site at once.
"""

import re
import shutil
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import StrPath, file_errors, locked, replacing, take_on_access
from bayleaf.engine.pages.content import PageContent
from bayleaf.engine.progress import Progress
from bayleaf.engine.recommend.box.selection import Box
from bayleaf.engine.recommend.box.structure import is_address
from bayleaf.engine.recommend.defaults import LIST_LENGTH
from bayleaf.engine.recommend.model import Model
from bayleaf.engine.site.display import RECEIPT, SCRIPT, SPARE_LINKS, Display, Holdout, json_to_keep
from bayleaf.engine.site.keys import aliases, key_of, shard_of
from bayleaf.engine.taxonomy.match.rules import AdRules

if TYPE_CHECKING:
    from bayleaf.engine.taxonomy.taxonomy import Taxonomy

_Shard = dict[str, bytes]  # each page's entry, as JSON, under its key

SHARD_BYTES = 3000  # on average
_DATA = re.compile(r"data-[0-9a-f]{12}(\.tmp)?")
_OWN_FILES = {"box.js": b"/* bayleaf", "box.json": b'{"bayleaf"', "events.txt": RECEIPT}  # and their starts


def export_site(
    model: Model,
    folder: StrPath,
    *,
    ads: "Taxonomy | None" = None,
    ad_rules: AdRules | None = None,
    saved_pages: Mapping[str, PageContent] | None = None,
    n: int = LIST_LENGTH,
    holdout: float = 0.0,
    control: str = "none",
    progress: Progress | None = None,
) -> None:
    """Write box.js and its data. Other files in the folder are left alone."""
    folder, display = Path(folder), Display(Box(model), ads, ad_rules, saved_pages, n)
    site = display.for_site(Holdout(holdout, control))
    _check_folder(folder)
    shards = _shards(_entries(display, progress or Progress()))
    digests = b"".join(blake2b(_as_json(shard), digest_size=8).digest() for shard in shards)
    data = folder / f"data-{blake2b(digests, digest_size=6).hexdigest()}"
    index = orjson.dumps(site | {"data": data.name, "shards": len(shards)})
    with file_errors(folder, "write"):
        folder.mkdir(exist_ok=True)
        with locked(folder / "box.json"):
            earlier = [path for path in folder.iterdir() if _DATA.fullmatch(path.name) and path != data]
            if not data.is_dir():
                _write_shards(data, shards, like=next((path for path in earlier if not path.suffix), None))
            _renew(folder / "events.txt", RECEIPT)
            _renew(folder / "box.js", SCRIPT.read_bytes())
            _renew(folder / "box.json", index)
            for path in filter(Path.exists, earlier):
                shutil.rmtree(path)


def _renew(path: Path, content: bytes) -> None:
    """A file that would not change is left alone, so that caches stay valid."""
    if not path.is_file() or path.read_bytes() != content:
        with replacing(path) as file:
            file.write(content)


def _check_folder(folder: Path) -> None:
    with file_errors(folder, "write"):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Name a folder for the box.")
        if not folder.parent.is_dir():
            raise BayleafError(f"Cannot write {folder}: there is no folder {folder.parent}.")
        for name, start in _OWN_FILES.items():
            if (path := folder / name).exists() and not start.startswith(path.read_bytes()[: len(start)]):
                raise UsageError(f"{path} is not bayleaf's. Give the box a folder of its own.")


def _entries(display: Display, progress: Progress) -> dict[str, bytes]:
    pages, shown = list(filter(is_address, display.box.model.public_pages)), {}
    if not pages:
        raise BayleafError(
            "No public page of this model is an address, such as /teas, so no box can link to it."
        )
    for done, page in enumerate(pages):
        if done % 200 == 0:
            progress.step("Exporting", done, len(pages))
        shown[page] = json_to_keep(display.for_visit([page], SPARE_LINKS))
    names = {name: page for name, page in aliases(display.box.model).items() if page in shown}
    names |= {page: page for page in reversed(pages)}  # of two with one key, the more viewed wins
    return {key_of(name): shown[page] for name, page in names.items()}


def _shards(entries: Mapping[str, bytes]) -> list[_Shard]:
    count = min(sum(map(len, entries.values())) // SHARD_BYTES + 1, len(entries)) | 1
    shards: list[_Shard] = [{} for _ in range(count)]
    for key in sorted(entries):
        shards[shard_of(key, count)][key] = entries[key]
    return shards


def _as_json(shard: _Shard) -> bytes:
    """Made when it is needed, so that a large site's data is held only once."""
    return b"{" + b",".join(orjson.dumps(key) + b":" + entry for key, entry in shard.items()) + b"}"


def _write_shards(data: Path, shards: list[_Shard], like: Path | None) -> None:
    """With the owner and modes of the data that they replace."""
    draft = data.with_suffix(".tmp")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.mkdir()
        model = like / "0.json" if like and (like / "0.json").exists() else None
        for number, shard in enumerate(shards):
            (draft / f"{number}.json").write_bytes(_as_json(shard))
            if model:
                take_on_access(draft / f"{number}.json", model)
        if like:
            take_on_access(draft, like)
        draft.rename(data)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
