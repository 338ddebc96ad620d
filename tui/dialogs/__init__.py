"""Screens that open over a pane to ask or tell one thing. The shell's own load when first used."""

from typing import TYPE_CHECKING

from bayleaf.engine.lazy import lazy_exports

if TYPE_CHECKING:
    from bayleaf.tui.dialogs.browsing import Browse
    from bayleaf.tui.dialogs.messages import Commands, Help
    from bayleaf.tui.dialogs.prompts import Confirm
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "Browse": "browsing",
            "Commands": "messages",
            "Confirm": "prompts",
            "Help": "messages",
        },
    )

__all__ = ["Browse", "Commands", "Confirm", "Help"]
