"""The whole path for a project that needs packages, a build, processes and a server."""

import io
import os
import shutil
from contextlib import redirect_stderr

import pytest
from local_index import BUILD_SYSTEM, LocalIndex, backend

from patchbench.cli import main
from patchbench.confinement import jail
from patchbench.errors import UnmetNeedError
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index
from patchbench.venvs.uv import find_python

pytestmark = pytest.mark.skipif(not jail.support().confined, reason="this host cannot confine")

ENTRY_POINTS = "[console_scripts]\ntill = till.cli:main\n[pytest11]\ntill = till.plugin\n"
PRICES = """from ruler import GRAMS


def postage(pounds):
    return 300 + pounds * GRAMS // 10


def receipt(cents):
    return "%d.%02d" % (cents // 100, cents % 100)


def page(cents):
    return b"HTTP/1.0 200 OK\\r\\n\\r\\n" + str(cents + 1).encode()


def chart(cents):
    return "#" * (cents // 100)
"""
TILL = {
    "pyproject.toml": BUILD_SYSTEM.format([])
    + '[project]\nname = "till"\ndynamic = ["version", "dependencies"]\n'
    '[dependency-groups]\ntests = ["pytest-scales", "flake8"]\n'
    '[tool.pytest.ini_options]\naddopts = "-x -W ignore::absent.Warning"\n'
    'filterwarnings = ["error", "ignore::absent.errors.Warning"]\n',
    "backend.py": backend(
        "till", "4.2", {"till/_version.py": "VERSION = '4.2'\n"}, ["ruler"], ENTRY_POINTS
    ),
    "src/till/__init__.py": "from ._version import VERSION\n",
    "src/till/prices.py": PRICES,
    "src/till/cli.py": "import sys\nfrom .prices import receipt\n\n\n"
    "def main():\n    print(receipt(int(sys.argv[1])))\n",
    "src/till/plugin.py": "import pytest\n\n\n@pytest.fixture\ndef base():\n    return 300\n",
    "tests/test_till.py": """import socket, subprocess, threading, urllib.request
from importlib.metadata import version

import pytest
import till
from till import prices


def test_version():
    assert till.VERSION == version("till") == "4.2"


def test_light(base):
    assert prices.postage(0) == base


def test_heavy(weight):
    assert prices.postage(weight) == 390


def test_script():
    assert subprocess.check_output(["till", "1205"]) == b"12.05\\n"


def test_server():
    def serve():
        connection, _ = server.accept()
        with connection:
            connection.recv(4096)
            connection.sendall(prices.page(6))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        with urllib.request.urlopen("http://127.0.0.1:%d" % server.getsockname()[1]) as answer:
            assert answer.read() == b"7"


def test_chart():
    assert prices.chart(pytest.importorskip("drawing").WIDTH) == "##"
""",
}
SIMPLE = {
    "sums.py": "def total(a, b):\n    return a + b\n",
    "test_sums.py": "from sums import total\n\n"
    "def test_small():\n    assert total(2, 3) == 5\n\n"
    "def test_large():\n    assert total(20, 30) == 50\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def forge(source, out, *options, count=1):
    """The exit code, and what was said along the way."""
    with redirect_stderr(io.StringIO()) as said:
        code = main(["forge", str(source), "--out", str(out), "--count", str(count), *options])
    return code, said.getvalue()


def tasks_in(out):
    index = open_index(out)
    return [index.load(name) for name in sorted(index.own_ids)]


def graded(task):
    checks = task.record.checks
    return {test.partition("::")[2] for test in checks.visible | checks.hidden}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = LocalIndex(tmp_path_factory.mktemp("index"))
    index.add_pytest()
    index.add_wheel("ruler", "1.0", {"ruler.py": "GRAMS = 454\n"})
    index.add_wheel("till", "9.0", {"till/__init__.py": "raise SystemExit('the clean copy')\n"})
    index.add_wheel("drawing", "1.0", {"drawing.py": "raise SystemExit('a guess')\n"})
    index.add_wheel("crayons", "1.0", {"drawing.py": "WIDTH = 250\n"})
    plugin = {"scales.py": "import pytest\n@pytest.fixture\ndef weight():\n    return 2\n"}
    index.add_wheel("pytest-scales", "1.0", plugin, ["till>=9"], "[pytest11]\nscales = scales\n")
    return index


@pytest.fixture
def offline(index, tmp_path_factory, monkeypatch):
    index.use(monkeypatch, tmp_path_factory.getbasetemp() / "forge-cache")


@pytest.fixture(scope="module")
def forged(index, tmp_path_factory):
    source, out = write(tmp_path_factory.mktemp("till"), TILL), tmp_path_factory.mktemp("out")
    with pytest.MonkeyPatch.context() as monkeypatch:
        index.use(monkeypatch, tmp_path_factory.getbasetemp() / "forge-cache")
        code, said = forge(source, out)
    assert code == 0, said
    return source, out, said


def test_its_version_script_plugins_and_server_all_work(forged, index):
    _, out, _ = forged
    [task] = tasks_in(out)
    server = {"test_server"} if jail.support().namespaces else set()
    assert graded(task) == {"test_version", "test_light", "test_heavy", "test_script", *server}
    assert task.project.needs == ({"loopback"} if server else set())
    names = {pin.partition("==")[0] for pin in task.project.lock.packages}
    assert names & {"ruler", "pytest-scales", "till", "drawing"} == {"ruler", "pytest-scales"}
    stored = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert os.fsencode(index.folder.parent) not in stored


def test_it_says_what_is_left_out_and_what_nothing_checks(forged):
    *_, said = forged
    assert "left out tests/test_till.py::test_chart" in said
    assert "provides drawing, with --with" in said
    assert "src/till/prices.py::chart" in said.partition("nothing checks")[2]


def test_wrecking_what_only_a_subprocess_reaches_is_not_solved(forged, offline):
    [task] = tasks_in(forged[1])
    wrecked = {**task.solution, "src/till/prices.py": PRICES.replace("%d.%02d", "%d,%02d")}
    assert shared_grader().grade(task, task.solution).solved
    assert not shared_grader().grade(task, wrecked).solved


def test_a_copy_grades_the_same_from_an_empty_cache_and_then_needs_no_index(
    forged, index, tmp_path, monkeypatch
):
    out = shutil.copytree(forged[1], tmp_path / "copy")
    index.use(monkeypatch, tmp_path / "empty")
    assert main(["tasks", "prepare", "--tasks", str(out)]) == 0
    monkeypatch.delenv("PIP_FIND_LINKS")
    [task] = tasks_in(out)
    assert shared_grader().grade(task, {}).failing == task.baseline.failing


def test_adding_a_package_brings_its_tests_in_and_keeps_the_stored_task(forged, offline, tmp_path):
    source, first, _ = forged
    out, [before] = shutil.copytree(first, tmp_path / "out"), tasks_in(first)
    assert forge(source, out, "--with", "crayons")[0] == 0
    after = open_index(out).load(before.id)
    assert graded(after) == graded(before) | {"test_chart"}
    assert after.bug == before.bug
    assert after.record.checks.hidden >= before.record.checks.hidden
    assert after.baseline.failing.visible >= before.baseline.failing.visible
    code, said = forge(source, out)
    assert code == 0
    assert "running the suite" not in said


def test_a_package_that_cannot_be_had_changes_nothing(forged, offline, tmp_path):
    out = shutil.copytree(forged[1], tmp_path / "out")
    code, said = forge(forged[0], out, "--with", "gone")
    assert code == 2
    assert "gone" in said
    assert [task.fingerprint for task in tasks_in(out)] == [tasks_in(forged[1])[0].fingerprint]


def test_it_says_when_a_conftest_finds_tests_of_its_own(forged, tmp_path):
    hook = {"conftest.py": "def pytest_collect_file(file_path, parent):\n    return None\n"}
    code, said = forge(write(tmp_path / "sums", SIMPLE | hook), tmp_path / "out")
    assert code == 0 and "conftest.py has a pytest_collect_file" in said
    assert "pytest_collect_file" not in forged[2]


def test_a_project_that_needs_nothing_stays_on_the_fork_server(tmp_path, monkeypatch):
    LocalIndex(tmp_path / "empty").use(monkeypatch, tmp_path / "cache")
    settings = {"pytest.ini": "[pytest]\nfilterwarnings = ignore::absent.Warning\n"}
    assert forge(write(tmp_path / "sums", SIMPLE | settings), tmp_path / "out")[0] == 0
    assert tasks_in(tmp_path / "out")[0].project.lock is None
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    ("python", "source"),
    [
        ("3.8", SIMPLE["sums.py"]),
        pytest.param(
            "3.12", "def total[T](a: T, b: T) -> T:\n    return a + b\n", marks=pytest.mark.slow
        ),
    ],
)
def test_it_forges_in_an_older_or_a_newer_python(tmp_path, python, source):
    try:
        find_python(python)
    except UnmetNeedError:
        pytest.skip(f"Python {python} is not on PATH")
    check = f"\nimport sys\nassert sys.version.startswith('{python}.')\n"
    files = {"sums.py": source, "test_sums.py": SIMPLE["test_sums.py"] + check}
    code, said = forge(write(tmp_path / "sums", files), tmp_path / "out", "--python", python)
    assert code == 0, said
    assert tasks_in(tmp_path / "out")[0].baseline.failing.probes


@pytest.mark.parametrize(
    "options", [["--python", "3.7"], ["--python", "/bin/sh"], ["--with", "./wheels/a.whl"]]
)
def test_a_python_or_a_package_that_a_lock_cannot_hold_is_refused(tmp_path, options):
    code, said = forge(tmp_path, tmp_path / "out", *options)
    assert code == 2
    assert f"{options[0]} needs" in said
