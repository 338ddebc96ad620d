"""The taxonomy as XML, as taxonomy.xsd describes it."""

import re
from collections import Counter
from pathlib import Path
from typing import TypeVar

from lxml import etree
from lxml.etree import _Element as Element

from bayleaf.engine.errors import BayleafError, ConflictError
from bayleaf.engine.files import FileVersion, StrPath, file_errors, replacing
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.category import Category
from bayleaf.engine.taxonomy.defaults import MAX_ADS, MAX_DEPTH, MAX_FILE_BYTES
from bayleaf.engine.taxonomy.history import AdState, CategoryState, Edit
from bayleaf.engine.taxonomy.tree import ROOT_ID, Tree

VERSION = 1
SCHEMA = Path(__file__).with_name("taxonomy.xsd")

Kind = TypeVar("Kind", bound=Tree)


def write_tree(taxonomy: Tree, path: StrPath) -> None:
    root = etree.Element("taxonomy", version=str(VERSION), languages=" ".join(taxonomy.languages))
    optional = {"method": taxonomy.method, "semantic": taxonomy.semantic, "synthetic": taxonomy.synthetic}
    root.attrib.update(_attributes(optional | {"last-number": str(taxonomy.last_number)}))
    _write_members(root, taxonomy.root, taxonomy)
    for edit in taxonomy.history:
        _write_edit(root, edit)
    data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    if len(data) > MAX_FILE_BYTES:
        raise BayleafError(f"Cannot write {path}: a taxonomy takes at most {MAX_FILE_BYTES >> 20:,} MB.")
    with replacing(path) as file:
        file.write(data)
    taxonomy.origin = FileVersion.of(path)


def check_nothing_is_lost(path: StrPath, tree: Tree | None = None) -> None:
    """Refuse to replace a file that has changed since `tree` came from it, or holds edits that it lacks."""
    now, origin = FileVersion.of(path), tree.origin if tree else None
    if not Path(path).is_file() or now == origin:
        return
    if origin and origin.path == now.path:
        raise ConflictError(
            f"{path} was changed meanwhile, so it is left alone. Start again from the new file."
        )
    with file_errors(path), Path(path).open("rb") as file:
        data = file.read(MAX_FILE_BYTES).replace(b"\0", b"").rstrip()
    unedited = data.endswith(b"</taxonomy>") and b"<edit" not in data and b"placed" not in data
    if unedited or b"<taxonomy" not in data[:2000]:
        return
    try:
        theirs = read_tree(path, Tree)
    except BayleafError as error:
        raise ConflictError(f"{error}\nIt may hold edits. Add `force=True` to replace it.") from error
    edits, placed = (tree.history, tree.placed) if tree else ([], set())
    if theirs.history != edits[: len(theirs.history)] or not theirs.placed <= placed:
        raise ConflictError(
            f"{path} holds edits. Use `update_taxonomy` to keep them, or `force=True` to discard them."
        )


def _attributes(values: dict[str, str | bool | None]) -> dict[str, str]:
    """Those that say something."""
    return {name: "true" if value is True else value for name, value in values.items() if value}


def _write_members(element: Element, category: Category, taxonomy: Tree) -> None:
    for child in category.children:
        names = {"id": child.id, "label": child.label} | _attributes({"words": " ".join(child.words)})
        _write_members(etree.SubElement(element, "category", names), child, taxonomy)
    for ad in category.ads:
        marks = {"status": not ad.active and ad.status, "placed": ad.id in taxonomy.placed}
        entry = etree.SubElement(element, "ad", _attributes({"id": ad.id, "url": ad.url, **marks}))
        etree.SubElement(entry, "title").text = ad.title
        if ad.text:
            etree.SubElement(entry, "text").text = ad.text
        for keyword in ad.keywords:
            etree.SubElement(entry, "keyword").text = keyword
        if added := taxonomy.keywords(ad.id):
            etree.SubElement(entry, "landing-keywords").text = " ".join(added)


def _write_edit(root: Element, edit: Edit) -> None:
    element = etree.SubElement(root, "edit", description=edit.description)
    for id, was in edit.categories.items():
        if was:
            state = {"ref": id, "in": was.parent, "label": was.label, "words": " ".join(was.words)}
            etree.SubElement(element, "category-was", state)
        else:
            etree.SubElement(element, "made", ref=id)
    for id, (category, placed) in edit.ads.items():
        etree.SubElement(element, "ad-was", _attributes({"ref": id, "in": category, "placed": placed}))


def read_tree(path: StrPath, kind: type[Kind]) -> Kind:
    origin = FileVersion.of(path)  # first, so that a change during the reading is seen
    document = _valid_document(path)
    history = [_read_edit(element) for element in document.iterfind("edit")]
    landing_keywords: dict[str, tuple[str, ...]] = {}
    root = _read_category(document, landing_keywords)
    ids = [category.id for category in root.walk()]
    for what, names in (("categories", ids), ("ads", [ad.id for ad in root.all_ads()])):
        if len(set(names)) < len(names):
            raise BayleafError(
                f"{path} is damaged: two {what} have the id {Counter(names).most_common(1)[0][0]!r}."
            )
    ids += [id for edit in history for id in edit.categories]
    numbers = [int(id[1:]) for id in ids if re.fullmatch("c[0-9]{1,9}", id)]
    return kind(
        root,
        languages=tuple(document.get("languages", "").split()) or ("en",),
        method=document.get("method", "graph"),
        semantic=document.get("semantic"),
        synthetic=_flag(document, "synthetic"),
        landing_keywords=landing_keywords,
        placed={ad.attrib["id"] for ad in document.iterfind(".//ad[@placed]") if _flag(ad, "placed")},
        history=history,
        last_number=max([int(document.get("last-number", "0")), *numbers]),
        origin=origin,
    )


def _valid_document(path: StrPath) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, remove_blank_text=True
    )
    with file_errors(path), Path(path).open("rb") as file:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise BayleafError(f"{path} is larger than a taxonomy can be ({MAX_FILE_BYTES >> 20:,} MB).")
        trouble = "is damaged" if b"<taxonomy" in file.peek() else "is not a bayleaf taxonomy"
        try:
            root = etree.parse(file, parser, base_url="taxonomy").getroot()
        except etree.XMLSyntaxError as error:
            raise BayleafError(f"{path} {trouble}: {error.msg}.") from error
    if root.tag != "taxonomy":
        raise BayleafError(f"{path} is not a bayleaf taxonomy: it starts with <{root.tag!s}>.")
    if root.getroottree().docinfo.doctype:
        raise BayleafError(f"{path} has a DOCTYPE, which a taxonomy may not have.")
    version = root.get("version", "")
    if re.fullmatch("[0-9]{1,9}", version) and int(version) > VERSION:
        raise BayleafError(
            f"{path} has format version {version}, and this bayleaf reads {VERSION}. Upgrade bayleaf."
        )
    if root.xpath("boolean(" + "/".join(["category"] * (MAX_DEPTH + 1)) + ")"):
        raise BayleafError(f"{path} nests categories more than {MAX_DEPTH} deep.")
    if root.xpath(f"count(descendant::ad) > {MAX_ADS}"):
        raise BayleafError(f"{path} holds more than {MAX_ADS:,} ads.")
    schema = etree.XMLSchema(etree.fromstring(SCHEMA.read_bytes()))
    if not schema.validate(root):
        fault = schema.error_log[0]
        raise BayleafError(f"{path} is damaged at line {fault.line}: {fault.message}")
    return root


def _flag(element: Element, name: str) -> bool:
    return element.get(name, "").strip() in ("true", "1")


def _words(element: Element) -> tuple[str, ...]:
    return tuple(element.get("words", "").split())


def _read_category(element: Element, landing_keywords: dict[str, tuple[str, ...]]) -> Category:
    category = Category(element.get("id", ROOT_ID), element.get("label", ""), _words(element))
    for member in element:
        if member.tag == "ad":
            category.ads.append(_read_ad(member, landing_keywords))
        elif member.tag == "category":
            category.children.append(_read_category(member, landing_keywords))
    return category


def _read_ad(element: Element, landing_keywords: dict[str, tuple[str, ...]]) -> Ad:
    id, title, text, keywords = element.get("id", ""), "", "", []
    for part in element:
        content = part.text or ""
        match part.tag:
            case "title":
                title = content
            case "text":
                text = content
            case "keyword":
                keywords.append(content)
            case _:
                landing_keywords[id] = tuple(content.split())
    return Ad(
        id, title, text, element.get("url", ""), tuple(keywords), status=element.get("status") or "active"
    )


def _read_edit(element: Element) -> Edit:
    edit = Edit(element.attrib["description"], {}, {})
    for entry in element:
        id, parent = entry.attrib["ref"], entry.get("in", "")
        if entry.tag == "ad-was":
            edit.ads[id] = AdState(parent, _flag(entry, "placed"))
        else:
            edit.categories[id] = (
                CategoryState(parent, entry.attrib["label"], _words(entry)) if parent else None
            )
    return edit
