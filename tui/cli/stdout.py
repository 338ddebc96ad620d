"""Standard output, once writing to it has failed."""

import os


def discard_output() -> None:
    """Python flushes standard output as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
