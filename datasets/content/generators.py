"""Recognises a static site's generator, which decides what is built from its files, and where."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Literal

from bayleaf.datasets.content.front_matter import FrontMatter, first, parse_fields, table, texts
from bayleaf.datasets.content.permalinks import DATED_NAME, collection_of, hugo_path, jekyll_path
from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.packing import read_bytes
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.addresses import split_host

_HUGO_FILES = [
    f"{folder}{name}.{kind}"
    for folder in ("", "config/_default/")
    for name in ("hugo", "config")
    for kind in ("toml", "yaml", "yml", "json")
]
_USUAL_ROOTS = ("content", "src/content/docs", "src/content")


@dataclass(frozen=True)
class Generator:
    name: Literal["Hugo", "Zola", "Jekyll", "Hexo", ""]
    root: Path  # the folder that stands for the site's top
    settings: FrontMatter

    def defaults(self, file: PurePosixPath) -> FrontMatter:
        """The front matter that Jekyll's settings give to a file."""
        fields: FrontMatter = {}
        kind = next((part[1:] for part in file.parts[:-1] if part[0] == "_"), "pages")
        for entry in map(table, self.settings.get("defaults") or ()):
            scope = table(entry.get("scope"))
            if first(scope, "type") in ("", kind) and fnmatch(str(file), first(scope, "path") + "*"):
                fields |= table(entry.get("values"))
        return fields

    def builds(self, file: PurePosixPath) -> bool:
        """A name that starts with an underscore is a template or a part, unless it is known."""
        excluded = [*texts(self.settings.get("exclude")), "vendor"] if self.name == "Jekyll" else []
        if any(fnmatch(f"{file}/", f"{pattern.strip('/')}/*") for pattern in excluded):
            return False
        if self.name == "Jekyll" and "_posts" in file.parts and not DATED_NAME.sub(r"\1", file.stem):
            return False
        known = {"_posts", "_index", *texts(self.settings.get("include"))}
        known.update(
            f"_{name}"
            for name in table(self.settings.get("collections"))
            if collection_of(self.settings, name)
        )
        return self.name == "Hugo" or all(
            part[0] != "_" or part.split(".")[0] in known for part in file.parts
        )

    def address(self, file: PurePosixPath, fields: FrontMatter, day: str) -> str:
        """For a file below `root`, with its front matter and its date."""
        path_of = jekyll_path if self.name in ("Jekyll", "Hexo") else hugo_path
        return self.on_site(path_of(self.name, self.settings, file, fields, day))

    def on_site(self, path: str) -> str:
        base = first(self.settings, "baseurl", "base_url", "root") or first(self.settings, "url")
        return re.sub("//+", "/", f"/{split_host(base)[1]}/{path}")


def find_generator(folder: Path) -> Generator:
    """For a site's top folder, or one among its sources."""
    for top in [folder, *folder.parents][:5]:
        generator = _generator_at(top)
        if generator and (top == folder or folder.is_relative_to(generator.root)):
            return generator
    if folder.name == "_posts" or (folder / "_posts").is_dir():
        return Generator("Jekyll", folder.parent if folder.name == "_posts" else folder, {})
    below = [folder / name for name in _USUAL_ROOTS if (folder / name).is_dir()]
    root = (below or [top for top in [folder, *folder.parents][:3] if top.name == "content"] or [folder])[0]
    return Generator("Hugo" if root.name == "content" else "", root, {})


def _generator_at(top: Path) -> Generator | None:
    if file := next(filter(Path.is_file, (top / "_config.yml", top / "_config.yaml")), None):
        hexo = (top / "source" / "_posts").is_dir()
        settings = _settings(file)
        return Generator(
            "Hexo" if hexo else "Jekyll", top / ("source" if hexo else first(settings, "source")), settings
        )
    if file := next(filter(Path.is_file, (top / "mkdocs.yml", top / "mkdocs.yaml")), None):
        return Generator("", top / (first(_settings(file), "docs_dir") or "docs"), {})
    if not any((top / name).is_file() for name in _HUGO_FILES[:4]) and not (top / "content").is_dir():
        return None
    if file := next((top / name for name in _HUGO_FILES if (top / name).is_file()), None):
        settings = _settings(file)
        for part in top.glob("config/_default/*.*"):
            if part.stem in ("permalinks", "languages"):
                settings[part.stem] = _settings(part)
        root = top / PurePosixPath(first(settings, "contentdir") or "content").parts[0]
        return Generator("Zola" if "base_url" in settings else "Hugo", root, settings)
    return None


def _settings(file: Path) -> FrontMatter:
    try:
        return parse_fields(decode(read_bytes(file), name=file)[0], file.suffix[1:])
    except ValueError as error:
        raise BayleafError(
            f"Cannot read the site's settings in {file}: {' '.join(str(error).split())}"
        ) from None
