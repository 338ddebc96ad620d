"""The dark and the light theme: neutral greys, which survive 256 colours, with leaf green and amber."""

from textual.theme import Theme


def _theme(name: str, *, dark: bool, muted: str, line: str, cursor: str, **colours: str) -> Theme:
    variables = {
        "text-muted": muted,
        "text-disabled": muted,
        "border": colours["primary"],
        "border-blurred": line,
        "block-cursor-background": cursor,
        "block-cursor-foreground": colours["foreground"],
        "block-cursor-text-style": "none",
        "block-cursor-blurred-background": cursor,
        "scrollbar": line,
        "scrollbar-hover": muted,
        "scrollbar-active": colours["primary"],
        "scrollbar-background": colours["background"],
        "scrollbar-background-hover": colours["background"],
        "scrollbar-background-active": colours["background"],
    }
    return Theme(name, dark=dark, variables=variables, **colours)  # type: ignore[arg-type]


DARK = _theme(
    "bayleaf-dark",
    dark=True,
    primary="#8fc98a",
    accent="#e5b567",
    warning="#e5b567",
    error="#ee8277",
    foreground="#dcdcdc",
    background="#181818",
    surface="#242424",
    panel="#303030",
    muted="#949494",
    line="#4a4a4a",
    cursor="#3a3a3a",
)
LIGHT = _theme(
    "bayleaf-light",
    dark=False,
    primary="#2a6e34",
    accent="#955400",
    warning="#955400",
    error="#b3261e",
    foreground="#202020",
    background="#fbfbfb",
    surface="#eeeeee",
    panel="#e0e0e0",
    muted="#666666",
    line="#bcbcbc",
    cursor="#dddddd",
)
