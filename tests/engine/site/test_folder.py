import json

import pytest

from bayleaf.engine import BayleafError, Rules, Visits, export_site, learn
from bayleaf.engine.site import folder as site_folder


@pytest.fixture(scope="module")
def model():
    return learn(
        Visits.from_lists([[f"/a{n % 300}", f"/b{n % 300}", f"/c{n % 300}"] for n in range(900)]), "mwst"
    )


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_page_loads_a_few_kilobytes(model, tmp_path):
    export_site(model, tmp_path)
    shards = [content for path, content in files(tmp_path).items() if path.parent.name]
    assert max(map(len, shards)) < 8000
    assert sum(len(json.loads(shard)) for shard in shards) == 900


def test_replacing_removes_what_is_no_longer_public_and_nothing_else(model, tmp_path):
    export_site(model, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    [data] = tmp_path.glob("data-*")
    data.chmod(0o750)
    export_site(model.with_rules(Rules(block="/a*")), tmp_path)
    assert not any(b'"/a' in content for content in files(tmp_path).values())
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("data-*")] == [0o750]


def test_a_failed_export_leaves_the_folder_as_it_was(model, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    export_site(model, tmp_path)
    before = files(tmp_path)
    monkeypatch.setattr(site_folder, "take_on_access", full)
    with pytest.raises(BayleafError, match="No space"):
        export_site(model.with_rules(Rules(block="/a*")), tmp_path)
    assert files(tmp_path) == before


def test_refusals(model, tmp_path):
    (tmp_path / "box.js").write_text("alert('mine')")
    with pytest.raises(BayleafError, match="not bayleaf's"):
        export_site(model, tmp_path)
    with pytest.raises(BayleafError, match="is a file"):
        export_site(model, tmp_path / "box.js")
    with pytest.raises(BayleafError, match="share of the visits"):
        export_site(model, tmp_path / "new", holdout=20)
    with pytest.raises(BayleafError, match="is an address"):
        export_site(learn(Visits.from_lists([["1", "2"]] * 3), "mwst"), tmp_path / "new")
