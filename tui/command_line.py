"""Writes the command that does what the app did."""

import shlex

from bayleaf.engine.text import printable


def command(*words: object, **options: object) -> str:
    """A command line, quoted for a shell. Options that are None or False are left out; a list repeats."""
    flags = []
    for name, value in options.items():
        flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                flags += [flag] if each is True else [flag, str(each)]
    plain = list(map(str, words))
    dashed = next((place for place, word in enumerate(plain) if word.startswith("-")), None)
    parts = [*plain, *flags] if dashed is None else [*plain[:dashed], *flags, "--", *plain[dashed:]]
    return " ".join(["bayleaf", *map(_quoted, parts)])


def _quoted(word: str) -> str:
    """Control characters are spelled out, so that the command can be shown and pasted safely."""
    if printable(word) == word:
        return shlex.quote(word)
    spelled = repr(word.encode(errors="surrogateescape") + b'"')[2:-2]  # the " makes repr escape any '
    return f"$'{spelled}'"
