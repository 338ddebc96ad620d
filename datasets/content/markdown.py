"""Pages from the sources of a static site: Markdown with front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path, PurePath, PurePosixPath

from cmarkgfm import Options, github_flavored_markdown_to_html

from bayleaf.datasets.content.front_matter import (
    FrontMatter,
    first,
    flattened,
    is_off,
    is_on,
    split_front_matter,
    table,
    texts,
)
from bayleaf.datasets.content.generators import Generator
from bayleaf.datasets.content.marks import is_marked
from bayleaf.datasets.content.permalinks import DATED_NAME
from bayleaf.datasets.content.saved_pages import files_in, start_of
from bayleaf.datasets.io import cells
from bayleaf.datasets.io.dates import iso_dates
from bayleaf.datasets.io.encoding import decode
from bayleaf.datasets.io.html import MAX_TEXT_CHARACTERS, resolved, summarise_fragment
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.content import PageContent, PageRecord
from bayleaf.engine.progress import Progress
from bayleaf.engine.text import counted

MAX_MARKDOWN_BYTES = 200_000  # the rest of a longer file is ignored
SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd")
_PROJECT_NOTE = re.compile(
    "readme|licen[cs]e|changelog|contributing|code_of_conduct|security|todo", re.IGNORECASE
)
_SCRIPT_LINE = re.compile(r"^(import .* from ['\"].*|export const .*)$", re.MULTILINE)  # of MDX
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_DATES = ("date", "publishdate", "pubdate", "pubdatetime", "published", "created")
_IMAGES = ("image", "images", "cover", "featured_image", "featuredimage", "heroimage", "thumbnail", "header")


def markdown_records(
    folder: Path, generator: Generator, progress: Progress, notes: list[str]
) -> list[PageRecord]:
    """The pages below `folder`, which is the generator's root or lies in it."""
    below = PurePosixPath(folder.relative_to(generator.root).as_posix())
    kinds = (*SUFFIXES, ".html") if generator.name else SUFFIXES
    files = [below / name for name in files_in(folder) if name.lower().endswith(kinds)]
    files = list(filter(generator.builds, files))
    if generator.name == "Hugo":  # beside an index.md, other files are parts of that page
        bundles = {file.parent for file in files if file.name.startswith("index.")} - {PurePosixPath()}
        files = [file for file in files if file.name.startswith("index.") or bundles.isdisjoint(file.parents)]
    records: list[PageRecord] = []
    broken: list[str] = []
    for done, file in enumerate(sorted(files, key=lambda file: not file.name.startswith("_index."))):
        progress.step("Reading Markdown", done, len(files))
        try:
            own, body = _split(generator.root / file)
        except (ValueError, BayleafError) as error:  # it may be a draft, so it is left out
            broken.append(f"{file} ({' '.join(str(error).split())[:120]})")
            continue
        if own is not None or (body.strip() and _is_page_without_front_matter(file, generator)):
            records += _records(file, generator.fields(file, own or {}), body, generator)
    if broken:
        notes.append(
            f"Left out {counted(len(broken), 'file')} whose front matter is broken, such as {broken[0]}."
        )
    return records


def _is_html(file: PurePath) -> bool:
    return file.name.lower().endswith(".html")


def _split(file: Path) -> tuple[FrontMatter | None, str]:
    """The front matter, if there is any, and the rest."""
    data = start_of(file, MAX_MARKDOWN_BYTES)
    if _is_html(file) and not data.lstrip(b"\xef\xbb\xbf").startswith((b"---", b"+++")):
        return None, ""
    if len(data) == MAX_MARKDOWN_BYTES:
        data = data[: data.rfind(b"\n")]  # and not in the middle of a character
    return split_front_matter(decode(data, name=file)[0])


def _is_page_without_front_matter(file: PurePosixPath, generator: Generator) -> bool:
    is_note = generator.name in ("", "Eleventy", "Jekyll") and _PROJECT_NOTE.fullmatch(file.stem)
    return not is_note and (generator.name != "Jekyll" or "_posts" in file.parts)


def _records(
    file: PurePosixPath, fields: FrontMatter, body: str, generator: Generator
) -> Iterator[PageRecord]:
    """The page, and the old addresses that lead to it."""
    named_day = DATED_NAME.sub(r"\1", file.parent.name if file.stem == "index" else file.stem)
    fields = table(fields.get("date")) | fields  # MkDocs has `created` in there
    if generator.name == "MkDocs" and (heading := _HEADING.search(body)):
        fields.setdefault("title", heading[1])
    written = [first(fields, key) for key in (*_DATES, "expirydate", "unpublishdate")]
    *days, named_day = iso_dates([*written, named_day])
    day, expiry = next(filter(None, days[: len(_DATES)]), named_day), max(days[len(_DATES) :])
    today = date.today().isoformat()
    address = generator.address(file, fields, day)
    if (
        not {"_drafts", "drafts"}.isdisjoint(file.parts)
        or any(is_marked(name, value) for name, value in flattened(fields))
        or is_on(fields, "headless")
        or is_off(fields, "permalink", "render")
        or is_off(table(fields.get("build") or fields.get("_build")), "render", "list")
        or ((max(days[1:5]) or day) > today and not is_on(generator.settings, "future", "buildfuture"))
        or "" < expiry <= today
        or "redirect_to" in fields
        or file.stem == "404"
    ):
        yield PageRecord(address, hidden=True, guessed=True)
        return
    body = cells.without_code(_SCRIPT_LINE.sub("", body[: 3 * MAX_TEXT_CHARACTERS]))
    html = body if _is_html(file) else github_flavored_markdown_to_html(body, Options.CMARK_OPT_UNSAFE)
    page = summarise_fragment(html)
    tags = [tag for key in ("tags", "categories", "keywords", "series") for tag in texts(fields.get(key))]
    content = PageContent(
        cells.plain_text(first(fields, "title")) or page.title,
        (*tags, *page.headings),
        f"{cells.plain_text(first(fields, 'description', 'summary', 'excerpt'))} {page.text}".strip(),
        resolved(address, _image(file, fields, generator)),
        day,
    )
    canonical = resolved(address, first(fields, "canonical", "canonical_url", "canonicalurl"))
    record = PageRecord(address, content, canonical, guessed=not canonical)
    yield record
    for old in (old for key in ("aliases", "redirect_from") for old in texts(fields.get(key))):
        old = generator.on_site(old) if old.startswith("/") else resolved(address.rstrip("/"), old)
        yield replace(
            record, address=old, content=PageContent(), canonical=address, hidden=True, guessed=False
        )


def _image(file: PurePosixPath, fields: FrontMatter, generator: Generator) -> str:
    """A relative one lies beside a bundle's index, or else among the site's static files."""
    nested = (
        first(table(fields.get(key)), "path", "src", "image", "url", "teaser")
        for key in _IMAGES
        if key in fields
    )
    image = first(fields, *_IMAGES) or next(filter(None, nested), "")
    if not re.search(r"\.\w{3,4}(\?|$)|^http", image) or image.startswith((".", "~", "@")):
        return ""  # no file, or one that the build renames
    return image if file.stem == "index" or re.match("/|https?:", image) else generator.on_site(image)
