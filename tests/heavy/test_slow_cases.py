"""The cases that the quick suite leaves out to save time."""

import subprocess
import sys

from live_server import ROOT


def passing_run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-n2", *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_project_backend_passes_the_whole_conformance_suite():
    assert "skipped" not in passing_run("tests/conformance", "-m", "slow")


def test_the_slow_cases_pass():
    assert " passed" in passing_run("-m", "slow and not many_grades", "--dist", "loadfile")
