import zipfile

import pytest

from bayleaf.datasets.kinds import kind_of
from bayleaf.engine.errors import BayleafError


@pytest.mark.parametrize("kind", ["ads", "clicks"])
def test_every_sample(samples, kind):
    files = [path for path in (samples / kind).rglob("*") if path.name != "expected.json"]
    assert {path.name: kind_of(path) for path in files} == {path.name: kind for path in files}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('<?xml version="1.0"?>\n<!-- ads -->\n<taxonomy version="1">', "taxonomy"),
        ("<!doctype html><html><title>Tea</title>", "pages"),
        ("page,title\n/teas,Teas\n", "titles"),
        ("page,title,text\n/teas,Teas,Green\n", "content"),
        ("<urlset><url><loc>https://example.com/</loc></url></urlset>", "content"),
        ("<rss><channel><item><title>Tea</title></item></channel></rss>", "content"),
        ("visitor,page,title\n1,/teas,Teas\n", "clicks"),
        ("title,url\nTea,https://example.com/\n", "ads"),
        ("title\n" + "緑茶の通販です\n" * 20_000, "ads"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_content_decides_where_the_name_does_not(tmp_path, text, kind, encoding):
    (tmp_path / "file").write_text(text, encoding)
    assert kind_of(tmp_path / "file") == kind


def test_models_folders_and_missing_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "site", "w") as archive:
        archive.writestr("model.json", "{}")
    assert kind_of(tmp_path / "site") == "model"
    (tmp_path / "index.html").touch()
    assert kind_of(tmp_path) == "pages"
    (tmp_path / "post.md").touch()
    (tmp_path / "sitemap.xml.gz").touch()
    assert kind_of(tmp_path) == "content"
    (tmp_path / "access.log").touch()
    assert kind_of(tmp_path) == "clicks"
    with pytest.raises(BayleafError, match="Cannot read"):
        kind_of(tmp_path / "missing")
