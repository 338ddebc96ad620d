import io
import json
import random
import zipfile

import numpy as np
import pytest

from bayleaf.engine import BayleafError, load_model


@pytest.fixture
def saved(blend, tmp_path):
    blend.save(tmp_path / "site.bayleaf")
    return tmp_path / "site.bayleaf"


def rewrite(path, name, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w", compression) as archive:
        for each, data in members.items():
            archive.writestr(each, data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"/a /b\n", "not a bayleaf model"), (b"PK\x03", "damaged")],
)
def test_other_files_are_named_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "odd").write_bytes(content)
    with pytest.raises(BayleafError, match=f"odd.*{cause}"):
        load_model(tmp_path / "odd")


def test_a_spreadsheet_is_not_a_model(samples):
    with pytest.raises(BayleafError, match="not a bayleaf model"):
        load_model(samples / "ads" / "en.xlsx")


def test_a_newer_version_asks_for_an_upgrade(saved):
    rewrite(saved, "model.json", lambda data: json.dumps(json.loads(data) | {"version": 3}))
    with pytest.raises(BayleafError, match=r"version 3.*Upgrade"):
        load_model(saved)


def test_a_zip_bomb_is_refused_unread(saved):
    rewrite(saved, "model.json", lambda data: data + b" " * 50_000_000, zipfile.ZIP_DEFLATED)
    with pytest.raises(BayleafError, match="unpacks"):
        load_model(saved)


def test_flipped_or_cut_bytes_are_an_error_or_harmless(saved, blend):
    whole, draw = saved.read_bytes(), random.Random(0)
    for _ in range(300):
        damaged = bytearray(whole)
        place = draw.choice([draw.randrange(len(whole)), -draw.randrange(1, 1500)])  # the end holds the index
        damaged[place] ^= 1 << draw.randrange(8)
        saved.write_bytes(damaged if draw.random() < 0.9 else whole[:place])
        try:
            assert load_model(saved).recommend(["/teas/0"]) == blend.recommend(["/teas/0"])
        except BayleafError as error:
            assert "site.bayleaf" in str(error)


@pytest.mark.parametrize(
    "spoil",
    [lambda a: a[:-1], lambda a: a.astype(float) * np.nan, lambda a: a.astype(object), lambda a: a[None]],
)
def test_no_unsound_array_reaches_a_kernel(saved, spoil):
    def spoiled(data):
        np.save(buffer := io.BytesIO(), spoil(np.load(io.BytesIO(data))))
        return buffer.getvalue()

    whole = saved.read_bytes()
    for name in zipfile.ZipFile(io.BytesIO(whole)).namelist()[1:]:
        saved.write_bytes(whole)
        rewrite(saved, name, spoiled)
        with pytest.raises(BayleafError, match="damaged"):
            load_model(saved)


def test_a_version_1_model_answers_as_it_did(samples):
    """Never regenerate these files: they stand for the models that users have stored."""
    model = load_model(samples / "version-1" / "demo.bayleaf")
    for case in json.loads((samples / "version-1" / "demo-answers.json").read_text("utf-8")):
        results = model.recommend(case["evidence"], next=case["next"])
        assert [[each.page, each.title, each.because, each.support] for each in results] == case["results"]
        assert [each.probability for each in results] == pytest.approx(case["probabilities"], rel=1e-3)


def test_a_version_1_model_saves_in_todays_format(samples, tmp_path):
    model = load_model(samples / "version-1" / "demo.bayleaf")
    model.save(tmp_path / "site.bayleaf")
    assert load_model(tmp_path / "site.bayleaf").answer(["/teas"]) == model.answer(["/teas"])
