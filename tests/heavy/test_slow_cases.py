"""The cases that the quick suite leaves out to save time."""

import os
import subprocess
import sys

from live_server import ROOT


def passing_run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-n2", *arguments],
        cwd=ROOT,
        env={**os.environ, "WHOLE_CONFORMANCE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_project_backend_passes_the_whole_conformance_suite():
    assert "skipped" not in passing_run("tests/conformance", "-m", "many_grades", "-k", "project")


def test_the_slow_cases_pass():
    assert " passed" in passing_run("-m", "slow", "--dist", "loadfile")
