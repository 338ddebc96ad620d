"""Turns bytes into text."""

from charset_normalizer import from_bytes

from bayleaf.engine.errors import BayleafError, UsageError

# Left free, the detector takes a small Western table for Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp932", "euc_jp", "cp1252"]


def decode(data: bytes, encoding: str | None = None, name: object = "The file") -> tuple[str, str]:
    """The text and its encoding, which is detected unless given. `name` is for messages."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise UsageError(f"There is no encoding named {encoding!r}.") from None
        except UnicodeError as error:
            raise BayleafError(f"{name} is not {encoding} text: {error}.") from None
    matches = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1)
    # Few other texts are valid UTF-8 by chance, yet one full of symbols can score better as Japanese.
    best = min(matches, key=lambda match: (not (match.bom or match.encoding == "utf_8"), match), default=None)
    if best is None:
        raise BayleafError(f"{name} is not text in a usual encoding. If it is text, name its `encoding=`.")
    return str(best), best.encoding.replace("_", "-")
