"""The parts of an address, and its other spellings."""

import re
import unicodedata
from functools import partial

_ORIGIN = re.compile(
    r"""(?: https?:// | //(?=[^/?#.]+\.[^/?#]+/)
    | (?=www\.[\w-]+\. | [\w.-]{1,250}\.(?!php|s?htm|asp|js|cgi|cfm)[a-z]{2,12}/)  # without a scheme
    ) ([^/?#]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_HOST = re.compile(r"(?:.*@)?(?:www\.)?((?:[\w-]+\.)+[^\W\d][\w-]*)\.?(?::\d*)?")
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})+")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\udc80-\udcff]")
_INDEX_FILES = ("index.html", "index.htm", "index.php")
_ROUTER = "/index.php"  # many sites answer with or without it before a path


def split_host(address: str) -> tuple[str, str]:
    """The host, as `site_of` spells it, and the rest."""
    if not (origin := _ORIGIN.match(address)):
        return "", address
    return site_of(origin[1]), "/" + address[origin.end() :].removeprefix("/")


def site_of(host: str) -> str:
    """A host without `www.` and port. Empty for an IP address or a name that is no domain."""
    found = _HOST.fullmatch(host[:300].lower())
    return found[1] if found else ""


def spellings(page: str) -> list[str]:
    """The names under which servers give the same page: /teas, /teas/, /teas/index.html, /index.php/teas."""
    path, mark, query = page.partition("?")
    if not path.startswith("/"):
        return [page]
    path = path.removeprefix(_ROUTER) if path.startswith(f"{_ROUTER}/") else path
    folder, _, file = path.rpartition("/")
    stem = folder if file in ("", *_INDEX_FILES) else path
    paths = [f"{stem}/", stem, *(f"{stem}/{index}" for index in _INDEX_FILES)]
    paths += [f"{_ROUTER}{stem}/", _ROUTER + stem if stem else ""]
    return [path + mark + query for path in paths if path]


def qualified(host: str, name: str) -> str:
    """//host/path, where there is a host and the name is a path."""
    return f"//{host}{name}" if host and name.startswith("/") else name


def decoded(text: str, reserved: str) -> str:
    """Undo percent-encoding, except where that would change the meaning or would not be text."""
    if "%" in text:
        text = _ESCAPES.sub(partial(_unescaped, reserved + "%"), re.sub("%(?![0-9a-fA-F]{2})", "%25", text))
        text = re.sub("%25(?![0-9a-fA-F]{2})", "%", text)
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNSAFE.sub(lambda found: _escaped(found[0]), text))


def _unescaped(reserved: str, run: re.Match[str]) -> str:
    characters = bytes.fromhex(run[0].replace("%", "")).decode(errors="surrogateescape")
    return "".join(_escaped(each) if each in reserved else each for each in characters)


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="surrogateescape"))
