"""The taxonomy as XML, as taxonomy.xsd describes it."""

import re
from collections import Counter
from pathlib import Path
from typing import TypeVar

from lxml import etree
from lxml.etree import _Element as Element

from bayleaf.engine.errors import BayleafError, ConflictError
from bayleaf.engine.files import FileVersion, StrPath, file_errors, replacing
from bayleaf.engine.taxonomy.ad import DETAILS, Ad
from bayleaf.engine.taxonomy.category import PATH_SEPARATOR, Category, CategoryPath
from bayleaf.engine.taxonomy.defaults import MAX_ADS, MAX_DEPTH, MAX_FILE_BYTES
from bayleaf.engine.taxonomy.history import AdState, CategoryState, Edit, Replaced
from bayleaf.engine.taxonomy.tree import ROOT_ID, Tree

XML_VERSION = 2  # which only adds to version 1, so one reader serves both
SCHEMA = Path(__file__).with_name("taxonomy.xsd")

AnyTree = TypeVar("AnyTree", bound=Tree)


def write_tree(taxonomy: Tree, path: StrPath) -> None:
    root = etree.Element("taxonomy", version=str(XML_VERSION), languages=" ".join(taxonomy.languages))
    optional = {"method": taxonomy.method, "semantic": taxonomy.semantic, "synthetic": taxonomy.synthetic}
    root.attrib.update(_attributes(optional | {"last-number": str(taxonomy.last_number)}))
    _write_members(root, taxonomy.root, taxonomy)
    if taxonomy.given:
        _write_given(root, taxonomy.given)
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
    edits, placed = (tree.hand_edits, tree.placed) if tree else ([], set())
    if theirs.hand_edits != edits[: len(theirs.hand_edits)] or not theirs.placed <= placed:
        raise ConflictError(
            f"{path} holds edits. Use `update_taxonomy` to keep them, or `force=True` to discard them."
        )


def _attributes(values: dict[str, str | bool | None]) -> dict[str, str]:
    """Those that say something."""
    return {name: "true" if value is True else value for name, value in values.items() if value}


def _category_marks(category: Category | CategoryState) -> dict[str, str]:
    given = PATH_SEPARATOR.join(category.given)
    marks = _attributes({"words": " ".join(category.words), "given": given, "proposed": category.proposed})
    return {"label": category.label} | marks


def _ad_marks(placed: bool, confidence: float | None) -> dict[str, str]:
    return _attributes({"placed": placed, "confidence": confidence is not None and f"{confidence:g}"})


def _write_members(element: Element, category: Category, taxonomy: Tree) -> None:
    for child in category.children:
        _write_members(
            etree.SubElement(element, "category", {"id": child.id} | _category_marks(child)), child, taxonomy
        )
    for ad in category.ads:
        marks = _ad_marks(ad.id in taxonomy.placed, taxonomy.confidences.get(ad.id))
        _write_ad(element, "ad", ad, taxonomy.keywords(ad.id), marks)


def _write_ad(
    element: Element, tag: str, ad: Ad, landing_keywords: tuple[str, ...], marks: dict[str, str]
) -> None:
    details = {name: getattr(ad, name) for name in ("id", *DETAILS)} | {"status": not ad.active and ad.status}
    entry = etree.SubElement(element, tag, _attributes(details) | marks)
    etree.SubElement(entry, "title").text = ad.title
    if ad.text:
        etree.SubElement(entry, "text").text = ad.text
    for keyword in ad.keywords:
        etree.SubElement(entry, "keyword").text = keyword
    if landing_keywords:
        etree.SubElement(entry, "landing-keywords").text = " ".join(landing_keywords)


def _write_given(element: Element, given: dict[CategoryPath, str]) -> None:
    listing = etree.SubElement(element, "given")
    for path, id in given.items():
        etree.SubElement(listing, "path", _attributes({"standard-id": id})).text = PATH_SEPARATOR.join(path)


def _write_edit(root: Element, edit: Edit) -> None:
    element = etree.SubElement(root, "update" if edit.replaced else "edit", description=edit.description)
    for id, category in edit.categories.items():
        if category:
            etree.SubElement(
                element, "category-was", {"ref": id, "in": category.parent} | _category_marks(category)
            )
        else:
            etree.SubElement(element, "made", ref=id)
    for id, ad in edit.ads.items():
        if ad:
            etree.SubElement(
                element, "ad-was", {"ref": id, "in": ad.category} | _ad_marks(ad.placed, ad.confidence)
            )
        else:
            etree.SubElement(element, "added", ref=id)
    if was := edit.replaced:
        element.set("languages", " ".join(was.languages))
        for id, old in was.ads.items():
            _write_ad(element, "old-ad", old, was.landing_keywords.get(id, ()), {})
        if was.given is not None:
            _write_given(element, was.given)


def read_tree(path: StrPath, kind: type[AnyTree]) -> AnyTree:
    origin = FileVersion.of(path)  # first, so that a change during the reading is seen
    document = _valid_document(path)
    history = [_read_edit(element) for element in document.iterchildren("edit", "update")]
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
        languages=_languages(document),
        method=document.get("method", "graph"),
        semantic=document.get("semantic"),
        synthetic=_flag(document, "synthetic"),
        landing_keywords=landing_keywords,
        placed={ad.attrib["id"] for ad in document.iterfind(".//ad[@placed]") if _flag(ad, "placed")},
        history=history,
        last_number=max([int(document.get("last-number", "0")), *numbers]),
        origin=origin,
        given=_read_given(document),
        confidences={
            ad.attrib["id"]: float(ad.attrib["confidence"]) for ad in document.iterfind(".//ad[@confidence]")
        },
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
    if re.fullmatch("[0-9]{1,9}", version) and int(version) > XML_VERSION:
        raise BayleafError(
            f"{path} has format version {version}, and this bayleaf reads {XML_VERSION}. Upgrade bayleaf."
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


def _confidence(element: Element) -> float | None:
    return None if (value := element.get("confidence")) is None else float(value)


def _category_state(element: Element) -> CategoryState:
    given, words = element.get("given", ""), tuple(element.get("words", "").split())
    return CategoryState(
        element.get("in", ""),
        element.get("label", ""),
        words,
        _path(given) if given else (),
        _flag(element, "proposed"),
    )


def _path(text: str) -> CategoryPath:
    return tuple(text.split(PATH_SEPARATOR))


def _read_given(element: Element) -> dict[CategoryPath, str]:
    return {_path(path.text or ""): path.get("standard-id", "") for path in element.iterfind("given/path")}


def _read_category(element: Element, landing_keywords: dict[str, tuple[str, ...]]) -> Category:
    _, label, words, given, proposed = _category_state(element)
    category = Category(element.get("id", ROOT_ID), label, words, given=given, proposed=proposed)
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
    details = {name: value for name, value in element.items() if name in DETAILS}
    return Ad(id, title, text, keywords=tuple(keywords), status=element.get("status") or "active", **details)


def _read_edit(element: Element) -> Edit:
    replaced = None
    if element.tag == "update":
        keywords: dict[str, tuple[str, ...]] = {}
        ads = [_read_ad(entry, keywords) for entry in element.iterfind("old-ad")]
        given = None if element.find("given") is None else _read_given(element)
        replaced = Replaced({ad.id: ad for ad in ads}, keywords, _languages(element), given)
    edit = Edit(element.attrib["description"], {}, {}, replaced)
    for entry in element:
        id = entry.get("ref", "")
        match entry.tag:
            case "made":
                edit.categories[id] = None
            case "category-was":
                edit.categories[id] = _category_state(entry)
            case "added":
                edit.ads[id] = None
            case "ad-was":
                edit.ads[id] = AdState(entry.attrib["in"], _flag(entry, "placed"), _confidence(entry))
    return edit


def _languages(element: Element) -> tuple[str, ...]:
    return tuple(element.get("languages", "").split()) or ("en",)
