"""The errors and warnings that bayleaf raises on purpose. Anything else is a bug.

A message names an option as Python takes it, in backticks and with its equals sign: `min_visitors=`, or
`date_order="dmy"`. The commands and the app reword that for their own users.
"""

import warnings
from collections.abc import Collection, Iterable


class BayleafError(Exception):
    """The data or a file is at fault. The message names the cause, in words fit to show a user."""


class UsageError(BayleafError):
    """An option or argument is at fault."""


class ConflictError(BayleafError):
    """Writing a file would lose work that it holds."""


class Cancelled(BayleafError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


class BayleafWarning(UserWarning):
    """Something was skipped or assumed, and the work went on."""


def warn(messages: Iterable[str], depth: int = 1) -> None:
    """The warnings point `depth` calls above the caller, where the user's code is."""
    for message in messages:
        warnings.warn(message, BayleafWarning, stacklevel=2 + depth)


def check_choice(what: str, given: str, choices: Collection[str]) -> None:
    if given not in choices:
        raise UsageError(f"There is no {what} {given!r}. Choose from {', '.join(choices)}.")
