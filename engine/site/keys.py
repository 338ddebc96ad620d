"""How box.js finds its page: the model's naming rule as data, and one key for all spellings of a page."""

import re
import unicodedata
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_to_bytes

from bayleaf.engine.pages.addresses import split_host
from bayleaf.engine.pages.parameters import parameters_of
from bayleaf.engine.recommend.public import PublicModel

# With one of these, a page that the model lacks is another page, and not the one at its bare path.
_NAMING_PARAMETERS = ("p", "page", "page_id", "id", "cat", "tag", "title")
_ENDING = re.compile(r"^(//[^/]*)?(?:/index\.php(?=/))?([^?#]*?)/?(/index\.(html?|php))?(?=[?#]|$)")


@lru_cache(1)  # the server is asked for it on every page
def naming_rule(model: PublicModel) -> dict[str, Any]:
    """It lists the parameters that name pages, where the model's own rule lists those that do not."""
    rule = model.page_rule
    names = [*model.public_pages, *aliases(model)]
    doubtful = [*_NAMING_PARAMETERS, *(key for old, _ in rule.rewrite for key in re.findall(r"(\w+)=", old))]
    parameters = {key for name in names for key in parameters_of(name)}
    parameters.update(key for key in doubtful if key not in rule.drop_parameters)
    return {
        "hosts": sorted({split_host(name)[0] for name in names if name.startswith("//")}),
        "parameters": sorted(parameters),
        "routes": any("#" in name for name in names),
        "rewrite": [_for_javascript(*step) for step in rule.rewrite],
    }


def aliases(model: PublicModel) -> dict[str, str]:
    """The other names of public pages."""
    public = set(model.public_pages)
    return {name: page for name, page in model.page_rule.aliases if page in public and not model.hides(name)}


def key_of(name: str) -> str:
    parts = []
    for part in name.split("#"):
        path, mark, query = part.partition("?")
        parts.append(_decoded(path) + mark + "&".join(sorted(map(_decoded, query.split("&")))))
    return _ENDING.sub(r"\1\2", "#".join(parts), count=1)


def shard_of(key: str, count: int) -> int:
    """By FNV-1a, which takes two lines in any language."""
    value = 0x811C9DC5
    for byte in key.encode():
        value = (value ^ byte) * 0x01000193 & 0xFFFFFFFF
    return value % count


def _decoded(text: str) -> str:
    data = unquote_to_bytes(text.encode(errors="replace"))
    try:
        return unicodedata.normalize("NFC", data.decode())
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _for_javascript(pattern: str, replacement: str) -> tuple[str, str, str]:
    """The pattern, its flags and the replacement, where the two languages write them differently."""
    flags = "gi" if pattern.startswith("(?i)") else "g"
    pattern = pattern.removeprefix("(?i)").replace("(?P<", "(?<").replace(r"\A", "^").replace(r"\Z", "$")
    replacement = replacement.replace("$", "$$").replace(r"\g<0>", "$&")
    replacement = re.sub(
        r"\\g<(\d+)>|\\(\d\d?)", lambda group: f"${int(group[1] or group[2]):02}", replacement
    )
    return re.sub(r"\(\?P=(\w+)\)", r"\\k<\1>", pattern), flags, re.sub(r"\\g(<\w+>)", r"$\1", replacement)
