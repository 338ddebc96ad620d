"""The errors that bayleaf raises on purpose. Anything else is a bug."""


class BayleafError(Exception):
    """The data or a file is at fault. The message names the cause, in words fit to show a user."""


class UsageError(BayleafError):
    """An option or argument is at fault."""


class Cancelled(BayleafError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")
