import pytest

from bayleaf.datasets.settings import read_settings
from bayleaf.datasets.settings_edits import add_pattern, edit_settings, toggle_link
from bayleaf.engine import BayleafError

LAYOUTS = [
    "",
    "# Only a comment\n",
    '[recommend]  # ours\nblock = "/old"  # gone\n\n[pages]\nexclude = ["/x"]\n',
    '[recommend]\r\npin = [\r\n  "/sale",  # until May\r\n]\r\n',
    '[[recommend.box]]  # the journal\npages = "/journal/*"\nsame_section = true\n',
    '[recommend.box]\npages = "/journal/*"\nsame_section = true\n',
    'recommend = { block = ["/old"] }\n',
    'recommend.block = ["/old"]\n[pages]\nexclude = ["/x"]\n',
    '[recommend]\nbox = [{ pages = "/journal/*", same_section = true }]\n',
    '[[recommend.box]]\npages = "/j"\npin = "/k"\n[pages]\nexclude = "/x"\n[recommend]\nblock = "/old"\n',
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bayleaf.toml"


@pytest.mark.parametrize("text", LAYOUTS)
def test_rules_come_and_go_in_any_layout_and_comments_stay(path, text):
    path.write_bytes(text.encode())
    before = read_settings(path)
    changes = toggle_link("block", "/b", "/お茶"), toggle_link("pin", '/"p"'), toggle_link("pin", "/c", "/d")
    for change in changes:
        edit_settings(path, change)
    rules = read_settings(path).rules
    assert (rules.box_rule("/お茶").block, rules.box_rule("/d").pin) == (("/b",), ("/c",))
    assert rules.pin == (*before.rules.pin, '/"p"')
    for change in changes:
        edit_settings(path, change)
    assert read_settings(path) == before
    assert all(line.partition("#")[2] in path.read_text("utf-8") for line in text.splitlines())


def test_a_block_everywhere_takes_the_pins_away(path):
    for change in (toggle_link("pin", "/a"), toggle_link("pin", "/a", "/b"), toggle_link("block", "/a")):
        edit_settings(path, change)
    rules = read_settings(path).rules
    assert (rules.block, rules.pin, rules.box_rule("/b").pin) == (("/a",), (), ())


def test_undo_never_drops_what_was_typed_since(path):
    edit = edit_settings(path, add_pattern("pages", "public", "/thanks"))
    path.write_bytes(typed := edit.after + b"# mine\n")
    with pytest.raises(BayleafError, match="has changed"):
        edit.undo()
    assert path.read_bytes() == typed


@pytest.mark.parametrize(("text", "link"), [("[project]\n", "/a"), ("not toml", "/a"), ("", "/a*")])
def test_a_refused_edit_leaves_the_file(path, text, link):
    path.write_text(text)
    with pytest.raises(BayleafError):
        edit_settings(path, toggle_link("block", link))
    assert path.read_text() == text
