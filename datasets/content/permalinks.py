"""The paths that site generators give to their source files. Viewed pages may correct them later."""

import re
from datetime import date
from pathlib import PurePosixPath

from bayleaf.datasets.content.front_matter import FrontMatter, first, is_off, is_on, table, texts

DATED_NAME = re.compile(r"(?:(\d{4}-\d\d?-\d\d?)[-_])?(.*)", re.DOTALL)
_DATED_PATH = re.compile(r"^(.*?/)??(\d{4})[-/](\d\d)[-/](\d\d)[-/]?(.*)")
_NUMBER_PREFIX = re.compile(r"^\d+\s*[-_.]+\s*(?=[^-_.\s\d])")  # which only orders Docusaurus's sidebar
_TEMPLATE = re.compile(r"\{\{\s*([\w.]+)\s*(\|\s*slug(?:ify)?\s*)?\}\}")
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
    """As Hugo and Zola place a file."""
    own = (
        first(fields, "url")
        if generator == "Hugo" and settings
        else first(fields, "url", "permalink", "path")
    )
    if not re.search("[{]|//", own) and (own := _filled(own, {"slug": first(fields, "slug")}, day)):
        return own if PurePosixPath(own).suffix or generator != "Hugo" else f"{own}/"
    prefix, (*folders, stem) = _language(settings, file.with_suffix("").parts)
    kind = "section" if stem == "_index" else "page"
    if stem in ("index", "_index"):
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
    *folders, stem = file.with_suffix("").parts
    style = first(settings, "permalink") or "date"
    style = _JEKYLL_STYLES.get(style, style)
    ending = "/" if style.endswith("/") else ":output_ext" if style.endswith(":output_ext") else ""
    place = next((number for number, part in enumerate(folders) if part[0] == "_"), None)
    collection = "" if place is None else folders[place][1:]
    if collection == "posts":
        stem, pattern = DATED_NAME.sub(r"\2", stem), style
    elif collection:
        pattern = f"/:collection/:path{ending}"
    else:
        pattern = "/:path/" if stem == "index" else f"/:path/:basename{ending}"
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
        "output_ext": ".html",
    }
    pattern = first(fields, "permalink") or first(collection_of(settings, collection), "permalink") or pattern
    return _filled(pattern, tokens, day) or f"/{tokens['title']}/"


def hexo_path(
    generator: str, settings: FrontMatter, file: PurePosixPath, fields: FrontMatter, day: str
) -> str:
    top, *below = file.with_suffix("").parts
    if top != "_posts":
        return first(fields, "permalink") or re.sub(r"(^|/)index\.html$", "/", str(file.with_suffix(".html")))
    # The date that `new_post_name` puts before a title, in folders or in the file's name, is no part of it.
    prefix = re.escape(first(settings, "new_post_name").partition(":title")[0])
    prefix = re.sub(":(?:i_)?(?:month|day)", r"\\d\\d?", prefix.replace(":year", r"\d{4}"))
    title = re.sub(f"^{prefix}", "", "/".join(below))
    categories = texts(fields.get("categories") or fields.get("category"))
    tokens = {
        "title": title,
        "name": title.rpartition("/")[2],
        "post_title": _slugified(first(fields, "title")),
        "category": "/".join(re.sub(r"[\W_]+", "-", each) for each in categories)
        or first(settings, "default_category")
        or "uncategorized",
        "abbrlink": first(fields, "abbrlink"),
    }
    pattern = first(fields, "permalink") or first(settings, "permalink") or ":year/:month/:day/:title/"
    return _filled(pattern, tokens, day) or f"/{title}/"


PATH_RULES = {"Hugo": hugo_path, "Zola": hugo_path, "Jekyll": jekyll_path, "Hexo": hexo_path}


def plain_path(
    generator: str, settings: FrontMatter, route: str, parts: tuple[str, ...], fields: FrontMatter, day: str
) -> str:
    """As the other generators place a file, whose path below the folder `route` has these parts."""
    *folders, stem = parts
    slug, ending = first(fields, "slug"), "/"
    is_namesake = generator in ("Eleventy", "Docusaurus") and [stem] == folders[-1:]
    if stem == "index" or is_namesake or (stem == "README" and generator != "Eleventy"):
        stem = ""
    if generator == "MkDocs":
        if folders[:2] == ["blog", "posts"] and day and _has_blog(settings):
            folders, stem = ["blog", *day.split("-")], slug or _github_slug(first(fields, "title") or stem)
        slug, ending = "", ".html" if stem and is_off(settings, "use_directory_urls") else "/"
    elif generator == "Docusaurus":
        ending = "/" if is_on(settings, "trailingslash") else ""
        if route == "blog/":
            name = _DATED_PATH.sub(r"\2/\3/\4/\1\5", "/".join([*folders, stem]), count=1)
            folders, stem = [], name.rstrip("/")
        elif route == "docs/":
            *folders, stem = (_NUMBER_PREFIX.sub("", part) for part in [*folders, stem])
            stem = stem and (first(fields, "id") or stem)
    elif generator == "Astro":
        in_collection = route != "pages/"
        *folders, stem = map(_github_slug if in_collection else str, [*folders, stem])
        slug = f"/{slug}" if slug and in_collection else ""
    else:
        name = DATED_NAME.sub(r"\2", stem or "".join(folders[-1:]))
        known = fields | {"page.fileslug": name, "page.filepathstem": "/" + "/".join(parts)}
        own = _TEMPLATE.sub(lambda found: _rendered(known, *found.groups()), first(fields, "permalink"))
        if own and "{" not in own:
            return re.sub(r"(^|/)index\.html$", "/", own)
        slug = "" if generator else next((url for url in texts(fields.get("url")) if url[0] == "/"), slug)
    path = slug if slug.startswith("/") else "/".join([*folders, slug or stem])
    return path if path.endswith(".html") else path.rstrip("/") + ending


def _rendered(fields: FrontMatter, name: str, slugify: str | None) -> str:
    """One value in Eleventy's templates. A brace stands for one that is not known."""
    value = first(fields, name.lower())
    return (_slugified(value) if slugify else value) or "{"


def _has_blog(settings: FrontMatter) -> bool:
    plugins = settings.get("plugins")
    return any(
        "blog" in (table(each) or texts(each))
        for each in (plugins if isinstance(plugins, list) else [plugins])
    )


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


def _github_slug(text: str) -> str:
    return re.sub(r"[^\w -]", "", text).replace(" ", "-").lower()
