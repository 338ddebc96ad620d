"""The model file: a zip of `model.json` and NumPy arrays. See docs/files.md."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from bayleaf.engine.errors import BayleafError
from bayleaf.engine.files import StrPath, file_errors, replacing
from bayleaf.engine.kernels import Ints
from bayleaf.engine.network.network import Network
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.recommend.arrays import Arrays, into, out_of
from bayleaf.engine.recommend.blend.migration import from_format_1
from bayleaf.engine.recommend.blend.ranker import Blend
from bayleaf.engine.recommend.defaults import LEARNERS
from bayleaf.engine.recommend.ranking import PosteriorRanker, Ranker

FORMAT = "bayleaf model"
VERSION = 2
HEADER = "model.json"
MAX_UNPACKED_BYTES = 4 << 30
MAX_PACKING_RATIO = 200

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    OSError,
)


_RANKERS: dict[str, type[Ranker]] = {**dict.fromkeys(LEARNERS, PosteriorRanker), "blend": Blend}


@dataclass(frozen=True, eq=False, repr=False)
class StoredModel:
    """All that the file holds."""

    learner: str
    pages: list[str]  # most viewed first
    ranker: Ranker
    visit_count: int
    visits_per_page: Ints
    titles: Mapping[str, str] = field(default_factory=dict)
    gone: frozenset[str] = frozenset()
    page_rule: PageRule = field(default_factory=PageRule)
    ordered: bool = True
    synthetic: bool = False
    images: Mapping[str, str] = field(default_factory=dict)
    dates: Mapping[str, str] = field(default_factory=dict)
    openings: Mapping[str, str] = field(default_factory=dict)  # the start of each page's text
    linked_from: Mapping[str, float] = field(default_factory=dict)  # as in `Visits`
    period: tuple[int, int] | None = None  # when the first and the last visit began, in seconds since 1970

    @property
    def network(self) -> Network:
        return self.ranker.network


def write_model(model: StoredModel, path: StrPath) -> None:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "learner": model.learner,
        "visits": model.visit_count,
        "ordered": model.ordered,
        "synthetic": model.synthetic,
        "pages": model.pages,
        "titles": dict(model.titles),
        "images": dict(model.images),
        "dates": dict(model.dates),
        "openings": dict(model.openings),
        "linked_from": dict(model.linked_from),
        "period": model.period,
        "gone": sorted(model.gone),
        "page_rule": model.page_rule.to_json(),
        "network": model.network.facts,
        model.learner: {"notes": model.ranker.notes},
    }
    arrays = {"visits_per_page": model.visits_per_page} | into("network", model.network.to_arrays())
    arrays |= into(model.learner, model.ranker.to_arrays())
    # A bare ZipInfo carries no date, so the same model is the same bytes.
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read_model(path: StrPath) -> StoredModel:
    with file_errors(path), Path(path).open("rb") as file:
        opening = file.read(2)
        if opening != b"PK":
            what = "is not a bayleaf model" if opening else "is empty"
            raise BayleafError(f"{path} {what}. Make a model with `bayleaf train`.")
        try:
            with zipfile.ZipFile(file) as archive:
                header = _header(archive, path)
                return _assembled(*_migrated(header, _arrays(archive)))
        except _DAMAGE as error:
            raise BayleafError(f"{path} is damaged or cut short ({error}). Train the model again.") from error


def _header(archive: zipfile.ZipFile, path: StrPath) -> dict[str, Any]:
    members = archive.infolist()
    allowed = min(MAX_UNPACKED_BYTES, MAX_PACKING_RATIO * sum(member.compress_size for member in members))
    if sum(member.file_size for member in members) > allowed:
        raise BayleafError(f"{path} unpacks to more than a model can hold.")
    header = json.loads(archive.read(HEADER)) if HEADER in archive.namelist() else None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise BayleafError(
            f"{path} is a zip file, but not a bayleaf model. Make a model with `bayleaf train`."
        )
    if header["version"] > VERSION:
        raise BayleafError(
            f"{path} has format version {header['version']}, newer than this bayleaf reads ({VERSION}). "
            "Upgrade bayleaf."
        )
    return header


def _arrays(archive: zipfile.ZipFile) -> Arrays:
    # Each member is read whole first, so that its checksum is tested before its header is believed.
    return {
        name.removesuffix(".npy"): np.lib.format.read_array(
            io.BytesIO(archive.read(name)), allow_pickle=False
        )
        for name in archive.namelist()
        if name.endswith(".npy")
    }


def _migrated(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    if header["version"] == 1:
        header = (
            header | {key: {} for key in ("images", "dates", "openings", "linked_from")} | {"period": None}
        )
        if blend := out_of("blend", arrays):
            arrays = {**arrays, **into("blend", from_format_1(blend))}
    return header, arrays


def _assembled(header: dict[str, Any], arrays: Arrays) -> StoredModel:
    network = Network.from_arrays(out_of("network", arrays), header["network"])
    pages, period = list(header["pages"]), header["period"]
    titles, images, dates, openings = (dict(header[key]) for key in ("titles", "images", "dates", "openings"))
    if not len(pages) == len(set(pages)) == network.size == len(arrays["visits_per_page"]):
        raise ValueError("its pages and its network differ in number")
    if (
        arrays["visits_per_page"].dtype.kind != "i"
        or arrays["visits_per_page"].ndim != 1
        or header["visits"] < 0
    ):
        raise ValueError("its counts are not counts")
    texts = (
        *pages,
        *titles.values(),
        *images.values(),
        *dates.values(),
        *openings.values(),
        header["learner"],
    )
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a name is not text")
    learner, ordered = header["learner"], bool(header["ordered"])
    notes = dict(header.get(learner, {})).get("notes", [])
    return StoredModel(
        learner=learner,
        pages=pages,
        ranker=_RANKERS[learner].from_arrays(out_of(learner, arrays), network, ordered, notes),
        visit_count=int(header["visits"]),
        visits_per_page=arrays["visits_per_page"],
        titles=titles,
        gone=frozenset(header["gone"]),
        page_rule=PageRule.from_json(header["page_rule"]),
        ordered=ordered,
        synthetic=bool(header["synthetic"]),
        images=images,
        dates=dates,
        openings=openings,
        linked_from={page: float(share) for page, share in dict(header["linked_from"]).items()},
        period=(int(period[0]), int(period[1])) if period else None,
    )
