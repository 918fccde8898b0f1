"""Jails on hosts that the quick suite does not play."""

import os
import subprocess
import sys

import pytest
from docker_host import on_docker_host
from live_server import ROOT

PYTEST = (sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider")
# Whoever runs this becomes an ordinary user, who has no power over a folder that it has closed.
AS_ANOTHER_USER = ("unshare", "--user", "--map-user=1234", "--map-group=1234")


def check(*command, **options):
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_the_project_backend_conforms_without_namespaces():
    tests = ["tests/conformance", "-kproject", "-mnot many_grades"]
    check(*on_docker_host([*PYTEST, *tests]))
    check(*on_docker_host([*PYTEST, "tests/backends/test_own_python.py"]))


@pytest.mark.skipif(os.geteuid() != 0, reason="the quick suite already ran as an ordinary user")
def test_hostile_folders_are_read_and_removed_by_an_ordinary_user():
    check(*AS_ANOTHER_USER, *PYTEST, "tests/workspace/test_files.py")


def test_pytest_runs_in_the_shell_where_tmpdir_is_mounted_noexec(tmp_path):
    script = (
        "from patchbench import load_task; from patchbench.workspace import Workspace; "
        "print(Workspace(load_task('easy_01')).run('pytest -q', 100).output)"
    )
    mount = 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"'
    command = ["unshare", "-Urm", "sh", "-c", mount, "sh", sys.executable, "-c", script]
    assert "3 failed, 4 passed" in check(*command, env={**os.environ, "TMPDIR": str(tmp_path)})
