"""Picks the larger values of a list without sorting it."""

import numpy as np

from bayleaf.engine.kernels import Floats, Ints, subkernel


@subkernel
def keep_largest(items: Ints, values: Floats, length: int, count: int) -> int:
    """Move the `count` of `items[:length]` with the largest `values[item]` to the front, and return how many.

    `values` are float32 from 0 up, which sort as their bits do. Those within 9% of the cut count as equal,
    and the earlier ones stay. The other items remain in the list.
    """
    if length <= count:
        return length
    bits = values.view(np.int32)
    sizes = np.zeros(2048, np.int32)
    cut = 0
    for place in range(length):
        grade = bits[items[place]] >> 20 & 2047
        sizes[grade] += 1
        cut = max(cut, grade)
    room = count
    while sizes[cut] < room:
        room -= sizes[cut]
        cut -= 1
    kept = 0
    for place in range(length):
        grade = bits[items[place]] >> 20 & 2047
        if grade > cut or (grade == cut and room > 0):
            room -= grade == cut
            items[kept], items[place] = items[place], items[kept]
            kept += 1
    return kept
