"""The README's headline can be measured. No time is asserted; the benchmark checks each reward."""

import subprocess
import sys
from pathlib import Path

SPEED = Path(__file__).parents[2] / "benchmarks" / "speed"


def test_the_latency_benchmark_runs_to_its_end(tmp_path):
    chart = tmp_path / "speed.svg"
    command = [sys.executable, SPEED, "--only", "latency", "--chart", chart]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "| HTTP step, mixed |" in done.stdout and "EvalPlus" in chart.read_text()
