"""Recognises a static site's generator, which decides what is built from its files, and where."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch, translate
from pathlib import Path, PurePosixPath

from bayleaf.datasets.content.front_matter import FrontMatter, first, is_on, parse_fields, table, texts
from bayleaf.datasets.content.permalinks import DATED_NAME, PATH_RULES, collection_of, plain_path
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
_BASES = ("baseurl", "base_url", "root", "base", "pathprefix", "site_url", "url")


@dataclass
class Generator:
    name: str  # empty if it is not known
    root: Path  # the folder that holds its sources
    settings: FrontMatter = field(default_factory=dict)
    routes: dict[str, str] = field(default_factory=lambda: {"": ""})  # a folder of pages: where it is served
    ignored: list[str] = field(default_factory=list)  # regular expressions, searched in "/folder/file"
    _handed_down: dict[PurePosixPath, list[FrontMatter]] = field(default_factory=dict)  # by folder

    def builds(self, file: PurePosixPath) -> bool:
        """A name that starts with an underscore is a template or a part, unless it is known."""
        if not str(file).startswith(tuple(self.routes)) or any(
            re.search(pattern, f"/{file}") for pattern in self.ignored
        ):
            return False
        if self.name == "Jekyll" and "_posts" in file.parts and not DATED_NAME.sub(r"\1", file.stem):
            return False
        known = ("_posts", "_index", *texts(self.settings.get("include")))
        return self.name in ("Hugo", "MkDocs") or all(
            part[0] != "_" or part.split(".")[0] in known or collection_of(self.settings, part[1:])
            for part in file.parts
        )

    def fields(self, file: PurePosixPath, own: FrontMatter) -> FrontMatter:
        """A file's front matter with what it inherits. A section's index must be asked for first."""
        if file.name.startswith("_index."):
            self._rules(file.parent).extend(_cascade(own))
            if self.name == "Zola" and is_on(own, "draft"):
                self._rules(file.parent).append({"values": {"draft": True}})
        fields: FrontMatter = {}
        for rule in (rule for folder in reversed(file.parents) for rule in self._rules(folder)):
            scope = table(rule.get("scope"))
            kind = next((part[1:] for part in file.parts[:-1] if part[0] == "_"), "pages")
            path = first(scope, "path").lstrip("/").lower()
            if first(scope, "type") in ("", kind) and fnmatch(str(file).lower(), f"{path}*"):
                fields |= table(rule.get("values"))
        fields |= own
        for nested in ("params", "extra", "taxonomies"):
            fields = table(fields.get(nested)) | fields
        return fields

    def address(self, file: PurePosixPath, fields: FrontMatter, day: str) -> str:
        """For a file below `root`, with its front matter and its date."""
        folder = next(filter(str(file).startswith, self.routes))
        if self.name in PATH_RULES:
            return self.on_site(PATH_RULES[self.name](self.name, self.settings, file, fields, day))
        parts = file.with_suffix("").parts[folder.count("/") :]
        path = plain_path(self.name, self.settings, folder, parts, fields, day)
        return self.on_site(f"{self.routes[folder]}/{path}")

    def on_site(self, path: str) -> str:
        return re.sub("//+", "/", f"/{split_host(first(self.settings, *_BASES))[1]}/{path}")

    def _rules(self, folder: PurePosixPath) -> list[FrontMatter]:
        """What a folder hands down, written as Jekyll's defaults: each has a `scope` and `values`."""
        if folder not in self._handed_down:
            own = self.root / folder
            names = [f"{own.name}.json", *_scripts(f"{own.name}.11tydata"), f"{own.name}.11tydata.json"]
            data = _found(own, names) if self.name == "Eleventy" else None
            rules: list[FrontMatter] = [{"values": _settings(data)}] if data else []
            if not folder.parts:
                rules += [*_tables(self.settings.get("defaults")), *_cascade(self.settings)]
            self._handed_down[folder] = rules
        return self._handed_down[folder]


def find_generator(folder: Path) -> Generator:
    """For a site's top folder, or one among its sources."""
    for top in [folder, *folder.parents][:5]:
        generator = _generator_at(top)
        if generator and (top == folder or folder.is_relative_to(generator.root)):
            return generator
    if folder.name == "_posts" or (folder / "_posts").is_dir():
        return Generator("Jekyll", folder.parent if folder.name == "_posts" else folder)
    usual = () if (folder / "index.html").is_file() else (folder / "content", folder, folder.parent)
    root = next((each for each in usual if each.name == "content" and each.is_dir()), folder)
    return Generator("Hugo" if root.name == "content" else "", root)


def _generator_at(top: Path) -> Generator | None:
    if file := _found(top, ("_config.yml", "_config.yaml")):
        settings = _settings(file)
        if (top / "source" / "_posts").is_dir():
            return Generator("Hexo", top / "source", settings)
        ignored = _ignoring(f"/{name}" for name in [*texts(settings.get("exclude")), "vendor"])
        return Generator("Jekyll", top / first(settings, "source"), settings, ignored=ignored)
    if file := _found(top, ("mkdocs.yml", "mkdocs.yaml")):
        settings = _settings(file)
        ignored = _ignoring(f"{first(settings, 'exclude_docs')}\n{first(settings, 'draft_docs')}".split("\n"))
        return Generator("MkDocs", top / (first(settings, "docs_dir") or "docs"), settings, ignored=ignored)
    if file := _found(top, (*_scripts("eleventy.config"), ".eleventy.js")):
        settings = _settings(file)
        source = PurePosixPath(first(settings, "input", "setinputdirectory"))
        listed = _found(top, [".eleventyignore"])
        names = [*(_text(listed).splitlines() if listed else ()), first(settings, "output")]
        ignored = _ignoring(name.removeprefix("./").removeprefix(f"{source}/") for name in names)
        return Generator("Eleventy", top / source, {"base": first(settings, "pathprefix")}, ignored=ignored)
    if file := _found(top, _scripts("docusaurus.config")):
        settings = _settings(file)
        routes = {
            f"{name}/": first(table(settings.get(name)), "routebasepath") or name
            for name in ("docs", "blog")
            if first(settings, name) != "false"
        }
        return Generator("Docusaurus", top, settings, routes | {"src/pages/": ""})
    if file := _found(top, _scripts("astro.config")):  # Starlight serves its docs at the top
        routes = {f"content/{each.name}/": each.name for each in top.glob("src/content/*")}
        routes |= {"content/docs/": "", "pages/": ""}
        return Generator("Astro", top / "src", {"base": first(_settings(file), "base")}, routes)
    if file := _found(top, _HUGO_FILES if (top / "content").is_dir() else _HUGO_FILES[:4]):
        settings = _settings(file)
        for part in top.glob("config/_default/*.*"):
            if part.stem in ("permalinks", "languages"):
                settings[part.stem] = _settings(part)
        root = top / (*PurePosixPath(first(settings, "contentdir")).parts, "content")[0]
        ignored = [re.sub(r"^\^?/?content/", "/", each) for each in texts(settings.get("ignorefiles"))]
        try:
            ignored = [re.compile(pattern).pattern for pattern in ignored]
        except re.error as error:
            raise BayleafError(f"Cannot read ignoreFiles in {file}: {error}.") from None
        ignored += _ignoring(texts(settings.get("ignored_content")))
        return Generator("Zola" if "base_url" in settings else "Hugo", root, settings, ignored=ignored)
    return None


def _cascade(fields: FrontMatter) -> Iterator[FrontMatter]:
    """Hugo's `cascade`, as Jekyll's defaults."""
    for values in _tables(fields.get("cascade")):
        target = table(values.get("target") or values.get("_target"))
        if "page" in (first(target, "kind") or "page") and first(target, "environment") in ("", "production"):
            yield {"scope": {"path": first(target, "path")}, "values": values}


def _tables(value: object) -> list[FrontMatter]:
    return list(filter(None, map(table, value if isinstance(value, list) else [value])))


def _ignoring(patterns: Iterable[str]) -> list[str]:
    """Regular expressions for patterns as in .gitignore."""
    globs = (
        f"{'' if each[0] == '/' else '*'}/{each.strip('/')}" for each in map(str.strip, patterns) if each
    )
    return [f"^{translate(glob + below)}" for glob in globs for below in ("", "/*")]


def _scripts(stem: str) -> list[str]:
    return [f"{stem}.{kind}" for kind in ("js", "mjs", "cjs", "ts", "mts")]


def _found(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _text(file: Path) -> str:
    return decode(read_bytes(file, 1 << 20), name=file)[0]


def _settings(file: Path) -> FrontMatter:
    try:
        return parse_fields(_text(file), file.suffix[1:])
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise BayleafError(f"Cannot read the site's settings in {file}: {cause}") from None
