import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from local_index import BUILD_SYSTEM, LocalIndex, backend
from own_python import THIS_PYTHON
from packaging.requirements import Requirement

from patchbench.cli import main
from patchbench.confinement import jail
from patchbench.errors import UnmetNeedError
from patchbench.venvs import cache, ensure
from patchbench.venvs.lock import Lock, OwnDistribution
from patchbench.venvs.resolve import resolve

LOCK = Lock(THIS_PYTHON, ("ruler==1.0",))
ENSURE = f"""
import os, sys
from patchbench.venvs import ensure, install
from patchbench.venvs.lock import Lock
if sys.argv[1:]:
    install._compile = lambda *_: os.kill(os.getpid(), 9)
print(os.stat(ensure({LOCK!r}).prefix).st_ino)
"""
confined = pytest.mark.skipif(not jail.support().confined, reason="this host cannot confine")


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    index = LocalIndex(tmp_path / "index").use(monkeypatch, tmp_path / "my cache")
    index.add_wheel("ruler", "1.0", {"ruler.py": "INCH = 254\n"})
    return index


def python(venv, code):
    return subprocess.check_output([venv.python, "-c", code], text=True).strip()


def test_threads_and_processes_at_once_get_one_environment():
    others = [
        subprocess.Popen([sys.executable, "-c", ENSURE], stdout=subprocess.PIPE) for _ in "ab"
    ]
    with ThreadPoolExecutor(4) as pool:
        built = set(pool.map(lambda lock: os.stat(ensure(lock).prefix).st_ino, [LOCK] * 4))
    assert len(built | {int(other.communicate()[0]) for other in others}) == 1
    assert python(ensure(LOCK), "import ruler; print(ruler.INCH)") == "254"


def test_a_build_that_is_killed_leaves_nothing_that_is_used():
    assert subprocess.run([sys.executable, "-c", ENSURE, "die"]).returncode == -signal.SIGKILL
    assert not cache.folder_for(LOCK).exists()
    assert list(ensure(LOCK).site_packages.glob("__pycache__/ruler.*.pyc"))
    assert not list(cache.root().glob("*/*draft*"))


def test_once_built_it_needs_no_index_until_the_cache_is_cleared(index, capsys):
    venv = ensure(LOCK)
    shutil.rmtree(index.folder)
    assert ensure(LOCK) == venv
    (cache.root() / "notes.txt").write_text("mine")
    assert main(["cache"]) == 0
    assert capsys.readouterr().out.startswith(f"{cache.root()}\n1 virtual environment")
    assert main(["cache", "--clear"]) == 0
    assert {path.name for path in cache.root().iterdir()} == {"notes.txt", "patchbench.lock"}
    with pytest.raises(UnmetNeedError, match=r"ruler.*pip config list"):
        ensure(LOCK)


def test_two_environments_share_their_sources_and_their_bytecode():
    other = Lock(THIS_PYTHON, LOCK.packages, OwnDistribution("shop", "1"))
    first, second = (
        sorted(ensure(lock).site_packages.rglob("ruler.*py*")) for lock in (LOCK, other)
    )
    assert len(first) == 2
    assert all(map(os.path.samefile, first, second))


def test_a_missing_python_is_named_with_a_way_to_get_it():
    with pytest.raises(UnmetNeedError, match=r"Python 3\.99 .* PATH"):
        ensure(Lock("3.99"))


def test_installing_runs_no_code_of_a_package(index, tmp_path):
    decoy = tmp_path / "decoy"
    index.add_wheel("eager", "1.0", {"eager.pth": f"import os; os.mkdir({str(decoy)!r})\n"})
    venv = ensure(Lock(THIS_PYTHON, ("eager==1.0",), OwnDistribution("shop", "1")))
    assert not decoy.exists()
    python(venv, "")
    assert decoy.exists()


def test_no_copy_of_the_project_is_installed_under_any_name(index):
    index.add_wheel("shop", "9.0", {"shop.py": ""})
    index.add_wheel("fork", "1.0", {"shop/__init__.py": "", "fork/_vendor/shop.py": ""})
    index.add_wheel("plugin", "1.0", {"plugin.py": ""}, ["Shop>=9", "fork"])
    pins = resolve(THIS_PYTHON, [Requirement("plugin")], without="shop")
    assert pins == ("fork==1.0", "plugin==1.0")
    venv = ensure(Lock(THIS_PYTHON, pins, OwnDistribution("shop", "1.0", modules=("shop",))))
    assert [path.name for path in venv.site_packages.rglob("shop*")] == ["shop-1.0.dist-info"]


@confined
def test_the_projects_script_runs_the_jails_files_even_with_no_variables():
    script = ("console_scripts", "till", "shop:main")
    venv = ensure(Lock(THIS_PYTHON, (), OwnDistribution("shop", "2.5", (script,), roots=("src",))))
    cell = jail.Jail(jail.scratch_folder(), venv.readable)
    Path(cell.folder, "testbed/src").mkdir(parents=True)
    source = "from importlib.metadata import version\ndef main(): print(version('shop'))\n"
    Path(cell.folder, "testbed/src/shop.py").write_text(source)
    command = ["sh", "-c", 'till && cd "$TMPDIR" && env -i "$(command -v till)"']
    assert jail.run(cell, command, venv.variables(cell.testbed, ["src"]), 30) == (0, "2.5\n2.5\n")


def add_unbuilt(index, name, **options):
    files = {"backend.py": backend(options.pop("makes", name), "1.0", {}, **options)}
    index.add_sdist(name, "1.0", files | {"pyproject.toml": BUILD_SYSTEM.format(["ruler"])})


@confined
def test_a_package_with_no_wheel_is_built_without_the_users_keys_or_files(
    index, tmp_path, monkeypatch
):
    (tmp_path / "decoy").write_text("private")
    monkeypatch.setenv("DECOY_KEY", "private")
    seen = f"ruler.INCH, os.environ.get('DECOY_KEY'), os.system('cat {tmp_path}/decoy') == 0"
    add_unbuilt(index, "old", before=f"import ruler; files['old.py'] = 'SAW = %r' % [{seen}]")
    lock = Lock(THIS_PYTHON, resolve(THIS_PYTHON, [Requirement("old")]))
    cache.clear()  # So that the lock, too, must have it built.
    assert python(ensure(lock), "import old; print(old.SAW)") == "[254, None, False]"


@confined
@pytest.mark.parametrize(
    ("options", "cause"),
    [({"makes": "ruler"}, "its build made ruler"), ({"before": "1 / 0"}, "ZeroDivisionError")],
)
def test_a_build_that_fails_or_makes_another_package_is_refused(index, options, cause):
    add_unbuilt(index, "old", **options)
    with pytest.raises(UnmetNeedError, match=f"old==1.0 has no wheel.*{cause}.*PIP_FIND_LINKS"):
        ensure(Lock(THIS_PYTHON, ("old==1.0",)))
