"""The choices and defaults that interfaces offer. Imports nothing, so that help and menus are instant."""

from typing import Literal, get_args

Learner = Literal["mwst", "polytree", "aic", "mdl", "blend"]
ProtocolName = Literal["paper", "next-page", "all-but-one", "box"]

LEARNERS: tuple[str, ...] = get_args(Learner)
PROTOCOLS: tuple[str, ...] = get_args(ProtocolName)

DEFAULT_LEARNER: Learner = "blend"
LIST_LENGTH = 8
MIN_VISITORS = 3
COMPARED_PAGES = 100
BOX_PAGES = 10_000  # compared by the box protocol, since every page has a box
TEST_USERS = 1000
