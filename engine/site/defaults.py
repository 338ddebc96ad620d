"""The choices that interfaces offer. Imports nothing, so that help is instant."""

from typing import Literal, get_args

Control = Literal["none", "popular"]  # what the visits of a hold-out get in place of the box

CONTROLS: tuple[str, ...] = get_args(Control)
