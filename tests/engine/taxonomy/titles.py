"""Words for made-up ads."""

import random


def invented(count, seed):
    """Words of no language."""
    chance = random.Random(seed)
    return [
        "".join(chance.choice("bdgkmnprtvz") + chance.choice("aiou") for _ in range(4)) for _ in range(count)
    ]
