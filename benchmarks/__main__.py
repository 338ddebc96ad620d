"""Every figure in docs/benchmarks.md and docs/paper.md: python -m benchmarks"""

import subprocess
import sys

for name in ("network", "blend", "paper", "logs", "taxonomy", "server", "app", "commands"):
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
