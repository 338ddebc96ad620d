"""Generated sites: how many real pages are lost, and how much junk is left to recommend.

python -m benchmarks.publishing [--first 1000] [--sites 140]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from bayleaf.datasets.clicks.reading import read_clicks
from tests.datasets.clicks.sites import Site, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1000, help="the rules were chosen on seeds below 350")
    parser.add_argument("--sites", type=int, default=140)
    arguments = parser.parse_args()
    totals = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(arguments.first, arguments.first + arguments.sites):
            site = Site(seed)
            found = faults(site, read_clicks(site.write(Path(folder, "clicks"))))
            totals["sites without a fault"] += not found
            totals["real pages"] += sum(len(readers) >= 3 for readers in site.readers.values())
            totals["junk addresses planted"] += len(site.junk)
            totals.update({fault: len(each) if isinstance(each, set) else 1 for fault, each in found.items()})
    for name, count in totals.items():
        print(f"{name}: {count:,}")


if __name__ == "__main__":
    main()
