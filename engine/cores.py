"""How much work may run at once."""

import os


def usable_cores() -> int:
    """Those that this process may run on, which in a container can be far fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
