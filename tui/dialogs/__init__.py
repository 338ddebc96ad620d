"""Screens that open over a pane to ask or tell one thing. The shell's own load when first used."""

from typing import TYPE_CHECKING

from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.tui.dialogs.asking import Confirm
    from bayleaf.tui.dialogs.browsing import Browse
    from bayleaf.tui.dialogs.telling import Commands, Help, Message
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Browse": "browsing",
            "Commands": "telling",
            "Confirm": "asking",
            "Help": "telling",
            "Message": "telling",
        },
    )

__all__ = ["Browse", "Commands", "Confirm", "Help", "Message"]
