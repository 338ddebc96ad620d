import pytest

from bayleaf.datasets.settings import Settings, read_settings
from bayleaf.engine.errors import BayleafError
from bayleaf.engine.pages.rule import PageRule
from bayleaf.engine.recommend.rules import Rules


@pytest.fixture
def settings(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "site.toml").write_text(text, encoding)
        return read_settings(tmp_path / "site.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_kind_of_setting(encoding, settings):
    text = """
        [pages]
        host = "https://WWW.example.com/"
        exclude = "/お茶/*"
        rewrite = [{ from = '^/(en|de)/', to = '/' }]
        [recommend]
        pin = ["/sale"]
        block_defaults = false
    """
    assert settings(text, encoding) == Settings(
        PageRule("example.com", exclude=("/お茶/*",), rewrite=(("^/(en|de)/", "/"),)),
        Rules(pin=("/sale",), block_defaults=False),
    )
    assert settings("") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[pages]\nexlude = []", "no setting 'exlude'. Use exclude"),
        ("block = []", "Use pages or visitors or recommend"),
        ("pages = 3", "must be a table"),
        ("[pages]\ninclude = [1]", "include takes text"),
        ("[pages]\nhost = 'not a host'", "host must be"),
        ("[pages]\nrewrite = ['a']", "rewrite must be a list such as"),
        ("[pages]\nrewrite = [{ from = '(', to = '' }]", "cannot rewrite"),
        ("[pages]\nrewrite = [{ from = 'a', to = '\\1' }]", "cannot rewrite"),
        ("[recommend]\nblock_defaults = 'no'", "true or false"),
        ("[pages\n", "line 1"),
    ],
)
def test_mistakes_are_named(text, message, settings):
    with pytest.raises(BayleafError, match=rf"site\.toml.*{message}"):
        settings(text)
