"""Styled text. All that reaches the screen passes through `line`, so users' text stays text."""

from pathlib import Path

from textual.content import Content, Span
from textual.style import Style

from bayleaf.engine.text import printable

MUTED = "$text-muted"
FAINT = "$border-blurred"
GOOD = "$primary"
MARKED = "$accent"
BAD = "$error"
KEY = "bold $accent"

MAX_CHARACTERS = 4000  # more than any panel shows

Part = str | tuple[str, str] | Content


def line(*parts: Part) -> Content:
    """Plain strings, (string, style) pairs and finished content, side by side."""
    return _safe(parts[0]) if len(parts) == 1 else Content.assemble(*map(_safe, parts))


def lines(*rows: Part) -> Content:
    return Content("\n").join(map(_safe, rows))


def _safe(part: Part) -> Content:
    if isinstance(part, Content):
        return part
    text, style = (part, "") if isinstance(part, str) else part
    text = printable(text[:MAX_CHARACTERS])
    return Content(text, [Span(0, len(text), style)] if style and text else None, strip_control_codes=False)


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def key_hint(key: str, meaning: str, shown_as: str = "") -> Content:
    """A key and what it does. A click presses the key."""
    return clickable(line((shown_as or key, KEY), " ", meaning), f"app.simulate_key({key!r})")


def bar(fraction: float, width: int, style: str = GOOD) -> Content:
    """A bar in half cells, padded to `width`. Anything above zero shows."""
    halves = round(min(max(fraction, 0), 1) * width * 2)
    filled = "━" * (halves // 2) + "╸" * (halves % 2 or (fraction > 0 and not halves))
    return line((filled, style), " " * (width - len(filled)))


def percent(share: float) -> str:
    """At most five characters, and never 0% or 100% for what is only close to it."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99%"
    return f"{share:.0%}" if share in (0, 1) else f"{share:.1%}"


def short_path(path: Path | str) -> str:
    """As a user would type it here."""
    full = Path(path).absolute()
    if full.is_relative_to(Path.cwd()):
        return str(full.relative_to(Path.cwd()))
    return f"~/{full.relative_to(Path.home())}" if full.is_relative_to(Path.home()) else str(full)
