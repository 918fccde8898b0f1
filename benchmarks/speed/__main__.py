"""PatchBench's speed and memory beside its peers', all in one run. See docs/performance.md.

python benchmarks/speed [--only PART ...] [--chart docs/images/speed.svg]
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import busy
import catalog
import chart
import growth
import latency
import load
import scaling
from workload import Workload

from patchbench.grading.grader import shared_grader

PARTS = ("latency", "throughput", "commands", "catalog", "scaling", "growth", "busy", "load")
PEERS = Path(__file__).parents[2] / "build" / "peers"


def install_peers() -> str:
    """In their own environment, and without the model clients that EvalPlus asks for."""
    python = str(PEERS / "bin" / "python")
    if not (PEERS / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", str(PEERS)], check=True)
        pip = [python, "-m", "pip", "install", "--quiet"]
        subprocess.run([*pip, "--no-deps", "evalplus==0.3.1", "human-eval==1.0.3"], check=True)
        subprocess.run([*pip, "numpy", "psutil"], check=True)
        (PEERS / "ready").touch()
    return python


def main() -> None:
    parser = argparse.ArgumentParser(prog="python benchmarks/speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART")
    parser.add_argument("--peers-python", help="a Python that has evalplus and human-eval")
    parser.add_argument("--chart", type=Path, help="draw the latencies into this SVG file")
    args = parser.parse_args()
    # With this set, every cold pytest would compile itself anew, and flatter the ratios.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    grader = shared_grader()
    print(
        f"{grader.workers} CPUs, {platform.machine()}, Python {platform.python_version()},"
        f" isolation {grader.isolation()}, load average {os.getloadavg()[0]:.1f}"
    )
    with tempfile.TemporaryDirectory() as folder:
        work = Workload(Path(folder))
        if "latency" in args.only:
            medians = latency.latencies(work, args.peers_python or install_peers())
            if args.chart:
                args.chart.write_text(chart.draw(medians, grader.workers))
        if "throughput" in args.only:
            latency.throughput(work, args.peers_python or install_peers())
        if "commands" in args.only:
            latency.commands(work)
        for part in (catalog, scaling, growth, busy, load):
            if part.__name__ in args.only:
                part.run(work)


if __name__ == "__main__":
    main()
