"""The conformance tests that are too slow for the quick suite on the project backend."""

import os
import subprocess
import sys

from live_server import ROOT


def test_the_project_backend_passes_the_whole_conformance_suite():
    command = [sys.executable, "-m", "pytest", "-q", "-n2", "tests/conformance"]
    done = subprocess.run(
        [*command, "-m", "many_grades", "-k", "project"],
        cwd=ROOT,
        env={**os.environ, "WHOLE_CONFORMANCE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert "skipped" not in done.stdout
