"""Confinement holds for an ordinary user, and for a Python that has no virtual environment."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

import cachetools
import pytest

import patchbench
from patchbench.backends.forked.packages import visible_packages

ROOT = Path(__file__).parents[2]
NOBODY = 65534
SYSTEM_PYTHON = "/usr/bin/python3"
DOCTOR = "import sys; from patchbench.cli import main; sys.exit(main(['doctor']))"
PEEK = """
import patchbench, sys
from patchbench.grading.grader import shared_grader
task = patchbench.load_task("easy_01")
print(shared_grader().grade(task, task.reference).solved)
for path in sys.argv[1:]:
    print("PermissionError" in shared_grader().grade(task, {task.path: f"open({path!r})"}).output)
"""


@pytest.fixture
def public():
    """A folder that any user can enter."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def install(folder):
    """Copy PatchBench, and what its grader imports, into `folder`."""
    for path in map(Path, (*visible_packages().paths, *cachetools.__path__, *patchbench.__path__)):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.mark.skipif(os.geteuid() != 0, reason="the quick suite already ran as an ordinary user")
def test_the_sandbox_tests_pass_as_an_ordinary_user(public):
    ours = str(sys.version_info[:2])
    version = "import sys; print(sys.version_info[:2])"
    if not os.path.exists(SYSTEM_PYTHON) or run(SYSTEM_PYTHON, "-c", version).strip() != ours:
        pytest.skip("needs a system Python of the same version, which any user can run")
    shutil.copytree(patchbench.__path__[0], public / "patchbench")
    shutil.copytree(ROOT / "tests", public / "tests")
    shutil.copy(ROOT / "pyproject.toml", public)
    home = public / "home"
    home.mkdir()
    os.chown(home, NOBODY, NOBODY)
    packages = metadata.distribution("pytest").locate_file("")
    env = {"PYTHONPATH": f"{public}:{packages}", "HOME": str(home), "TMPDIR": str(home)}
    env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": (), "env": env, "cwd": public}
    assert "isolation: full" in run(SYSTEM_PYTHON, "-c", DOCTOR, **user)
    names = "backends/test_confinement backends/test_recovery conformance/test_runaways"
    files = [f"tests/{name}.py" for name in (*names.split(), "conformance/test_honest_code")]
    run(SYSTEM_PYTHON, "-m", "pytest", "-q", "-pno:cacheprovider", *files, **user)


def test_site_packages_inside_the_standard_library_stays_unreadable(public):
    stdlib = Path(sysconfig.get_path("stdlib"))
    copy = public / stdlib.parent.name / stdlib.name
    left_out = shutil.ignore_patterns("*-packages", "test", "config-*", "__pycache__")
    shutil.copytree(stdlib, copy, ignore=left_out)
    packages = copy / "site-packages"
    packages.mkdir()
    install(packages)
    (packages / "clean_copy.py").write_text("")
    secrets = [packages / "clean_copy.py", packages / "patchbench/catalog/core/easy_01/build.json"]
    python = os.path.realpath(sys.executable)
    host = {"env": {"PYTHONHOME": str(public), "PYTHONPATH": str(packages)}, "cwd": public}
    assert run(python, "-c", "import os; print(os.__file__)", **host).startswith(str(copy))
    assert "isolation: full" in run(python, "-c", DOCTOR, **host)
    assert run(python, "-c", PEEK, *secrets, **host).split() == ["True"] * 3
