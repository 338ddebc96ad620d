"""The paths that site generators give to their source files. Viewed pages may correct them later."""

import re
from datetime import date
from pathlib import PurePosixPath

from bayleaf.datasets.content.front_matter import FrontMatter, first, is_on, table, texts

DATED_NAME = re.compile(r"(?:(\d{4}-\d\d?-\d\d?)[-_])?(.*)", re.DOTALL)
_JEKYLL_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_TOKENS = {
    "year": "%Y",
    "short_year": "%y",
    "month": "%m",
    "day": "%d",
    "y_day": "%j",
    "week": "%V",
    "monthname": "%B",
    "long_month": "%B",
    "short_month": "%b",
    "weekdayname": "%A",
    "short_day": "%a",
    "2006": "%Y",
    "06": "%y",
    "01": "%m",
    "02": "%d",
}


def hugo_path(
    generator: str, settings: FrontMatter, file: PurePosixPath, fields: FrontMatter, day: str
) -> str:
    """As Hugo and Zola place a file, and as most other generators do by default."""
    own = (
        first(fields, "url")
        if generator == "Hugo" and settings
        else first(fields, "url", "permalink", "path")
    )
    is_path = (generator or own.startswith("/")) and not re.search("[{]|//", own)  # not a link or a template
    if is_path and (own := _filled(own, {"slug": first(fields, "slug")}, day)):
        return own if PurePosixPath(own).suffix or generator != "Hugo" else f"{own}/"
    prefix, (*folders, stem) = _language(settings, file.with_suffix("").parts)
    kind = "section" if stem == "_index" else "page"
    if stem in ("index", "_index") or (stem == "README" and not generator):
        stem = folders.pop() if folders else ""
    if generator == "Zola":
        stem = _slugified(DATED_NAME.sub(r"\2", stem))
    slug, title = first(fields, "slug") if kind == "page" else "", first(fields, "title").replace("+", "")
    section = (folders or [stem if kind == "section" else "/"])[0].lower()
    tokens = {"section": section, "sections": "/".join(folders), "title": title, "slug": slug or title}
    tokens |= dict.fromkeys(("filename", "contentbasename"), stem)
    tokens |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or stem)
    patterns = table(settings.get("permalinks"))
    patterns = table(patterns.get(kind)) | (patterns if kind == "page" else {})
    path = _filled(first(patterns, section), tokens, day)
    path = path or (slug if slug.startswith("/") else "/".join([*folders, slug or stem]))
    if generator == "Hugo":
        path = re.sub(r"\s*(-)\s*|\s+", "-", re.sub(r"[^\w\s./+~@-]", "", path).strip())
        path = path if is_on(settings, "disablepathtolower") else path.lower()
    is_file = path.endswith(".html") or (is_on(settings, "uglyurls") and kind == "page" and stem)
    return f"{prefix}/{path.removesuffix('.html').rstrip('/')}{'.html' if is_file else '/'}"


def jekyll_path(
    generator: str, settings: FrontMatter, file: PurePosixPath, fields: FrontMatter, day: str
) -> str:
    """As Jekyll and Hexo place a file."""
    *folders, stem = file.with_suffix("").parts
    style = first(settings, "permalink") or (":year/:month/:day/:title/" if generator == "Hexo" else "date")
    style = _JEKYLL_STYLES.get(style, style)
    ending = "/" if style.endswith("/") else ":output_ext" if style.endswith(":output_ext") else ""
    place = next((number for number, part in enumerate(folders) if part[0] == "_"), None)
    collection = "" if place is None else folders[place][1:]
    if collection == "posts":
        stem, pattern = DATED_NAME.sub(r"\2", stem), collection_of(settings, "posts").get("permalink", style)
    elif collection:
        pattern = collection_of(settings, collection).get("permalink", f"/:collection/:path{ending}")
    else:
        pattern = (
            "/:path/" if stem == "index" else f"/:path/:basename{'.html' if generator == 'Hexo' else ending}"
        )
    title = first(fields, "slug") or stem
    listed = fields.get("categories")
    categories = [*folders[:place], *texts(fields.get("category"))]
    categories += listed.split() if isinstance(listed, str) else texts(listed)
    tokens = {
        "categories": "/".join(dict.fromkeys(map(str.lower, categories))),
        "slugified_categories": "/".join(dict.fromkeys(map(_slugified, categories))),
        "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", title).strip("-"),
        "slug": _slugified(title),
        "name": _slugified(stem),
        "basename": stem,
        "collection": collection,
        "path": "/".join(folders if place is None else [*folders[place + 1 :], stem]),
        "abbrlink": first(fields, "abbrlink"),
        "output_ext": ".html",
    }
    return _filled(first(fields, "permalink") or str(pattern), tokens, day) or f"/{tokens['title']}/"


def collection_of(settings: FrontMatter, name: str) -> FrontMatter:
    """The settings of one of Jekyll's collections. Empty unless its files become pages."""
    own = table(table(settings.get("collections")).get(name))
    return own if name == "posts" or is_on(own, "output") else {}


def _language(settings: FrontMatter, parts: tuple[str, ...]) -> tuple[str, list[str]]:
    """The path's prefix, and the parts without their mark of a language: about.ja, or ja/about."""
    *folders, stem = parts
    languages, language = table(settings.get("languages")), ""
    main = first(settings, "defaultcontentlanguage", "default_language") or "en"
    if "." in stem and stem.rpartition(".")[2] in (*languages, main):
        stem, _, language = stem.rpartition(".")
    for code, own in languages.items():
        if folders and first(table(own), "contentdir").rstrip("/").endswith(f"/{folders[0]}"):
            language, folders = code, folders[1:]
    in_folder = language not in ("", main) or is_on(settings, "defaultcontentlanguageinsubdir")
    return f"/{language or main}" if in_folder else "", [*folders, stem]


def _filled(pattern: str, tokens: dict[str, str], day: str) -> str:
    """Empty if the pattern has a token that is not known."""
    if day and ":" in pattern:
        when = date.fromisoformat(day)
        tokens = tokens | {token: when.strftime(code) for token, code in _DATE_TOKENS.items()}
        tokens |= {
            "i_month": str(when.month),
            "i_day": str(when.day),
            "yearday": str(when.timetuple().tm_yday),
        }
    if set(re.findall(r":(\w+|\[)", pattern)) - tokens.keys():
        return ""
    return re.sub(r":(\w+)", lambda token: tokens[token[1]], pattern)


def _slugified(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()
