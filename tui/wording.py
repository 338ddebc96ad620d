"""Words that the app and the commands share: on each choice, and for a result's figures."""

import re
import shlex
from collections import defaultdict
from typing import TYPE_CHECKING

from bayleaf.engine.text import duration

if TYPE_CHECKING:
    from bayleaf.engine.recommend.evaluation.comparison import Result

ABOUT: dict[str, str] = defaultdict(
    str,
    {
        "mwst": "The exact best tree; the fastest",
        "polytree": "That tree, with arcs directed by the data",
        "aic": "A dense network, by search; slow on many pages",
        "mdl": "The same, with a higher price on each arc",
        "blend": "Visits, click order and words together; the default",
        "paper": "Some of five pages are known: are the rest in the top 8?",
        "next-page": "A visit so far is known: is its next page in the top 8?",
        "all-but-one": "One page is hidden: how high does it rank?",
        "box": "One page is known: is another of the visit in its top 8?",
        "text": "Pages with like words, as in related-posts plug-ins",
        "graph": "Groups ads by their nearest neighbours; the default",
        "greedy": "The paper's rule: joins ads more alike than a threshold",
    },
)


def result_cells(result: "Result") -> list[str]:
    """Accuracy, its interval, arcs, learning time, query time and the share of pages shown."""
    return [
        f"{result.mean:.3f}",
        "{:.3f}–{:.3f}".format(*result.mean_interval),
        "" if result.baseline else f"{result.arcs:,}",
        duration(result.learn_seconds),
        duration(result.query_seconds),
        f"{result.coverage:.0%}",
    ]


_IN_THE_APP = {  # options that a key sets; the others are given when the app is started
    "pages": "the pages (n in Compare)",
    "epsilon": "the shortcut (e in Compare)",
    "protocol": "the question (p in Compare)",
    "threshold": "the threshold (b in Ads)",
    "next": "the next-page question (n in Recommend)",
    "categories": "your categories (C in Ads)",
    "examples": "examples (X in Ads)",
    "update_taxonomy": "an update (U in Ads)",
    "columns": "the column's name (a, to open as ads)",
}
_COMMAND_OF = {"max_parents": "train", "seconds": "train", "semantic": "ads build"}
_FLAGS = {"columns": "--column", "update_taxonomy": "--update"}  # others are spelled as in Python
_OPTION = re.compile(r"`(update_taxonomy|[a-z_]+(?==))=?([^`]*)`")


def for_commands(message: str) -> str:
    """A message of the engine or the readers, with flags where it names options."""
    return _OPTION.sub(_as_flag, message)


def for_app(message: str) -> str:
    """The same, with the key that sets each option, or else the command that takes it."""

    def reworded(option: re.Match[str]) -> str:
        command = _COMMAND_OF.get(option[1], "open")
        return _IN_THE_APP.get(option[1]) or f"`bayleaf {command} {_as_flag(option)}`"

    return _OPTION.sub(reworded, message)


def options_named(message: str) -> set[str]:
    return {option[1] for option in _OPTION.finditer(message)}


def _as_flag(option: re.Match[str]) -> str:
    name, value = option.groups()
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    parts = [part.strip("'\"") for part in value.strip("{}").split(": ", 1)]
    return flag if value in ("", "True") else f"{flag} {shlex.quote('='.join(parts))}"
