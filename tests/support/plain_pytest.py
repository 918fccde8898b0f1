"""The peer that verdicts are held against: a new `python -m pytest` on a folder."""

import json
import os
import subprocess
import sys

_PLUGIN = """
import json, pathlib
ran, bad = set(), set()

def pytest_runtest_logreport(report):
    if report.when == "call":
        ran.add(report.nodeid)
    if not report.passed:
        bad.add(report.nodeid)

def pytest_unconfigure():
    pathlib.Path(__file__).with_name("passed.json").write_text(json.dumps(sorted(ran - bad)))
"""


def passing_tests(folder):
    """The ids of the tests in `folder` that run and pass, subtests and all."""
    side = folder.with_name(f"{folder.name}-plugin")
    side.mkdir()
    (side / "outcomes.py").write_text(_PLUGIN)
    env = {"PYTHONPATH": str(side), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"}
    env |= {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "outcomes"]
    subprocess.run(command, cwd=folder, env=env, capture_output=True, timeout=120, check=False)
    return set(json.loads((side / "passed.json").read_text()))
