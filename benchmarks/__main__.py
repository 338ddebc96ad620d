"""Every figure in docs/benchmarks.md and docs/paper.md: python -m benchmarks"""

import subprocess
import sys
import time

UNTIMED = "small_sites", "box", "publishing"
TIMED = (
    "blend",
    "scale",
    "logs",
    "taxonomy",
    "filing",
    "matching",
    "server",
    "app",
    "commands",
    "network",
    "paper",
)

failed = []
for name in (*UNTIMED, *TIMED):
    print(f"\n== {name}", flush=True)
    start = time.perf_counter()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
    print(f"({time.perf_counter() - start:.0f} s)", flush=True)
sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)
