"""What the project backend compiles for a run, and what it keeps for the next."""

import pytest
from own_python import OnProjectBackend

from patchbench.backends.project import compiling
from patchbench.backends.project.code_store import Code, CodeStore
from patchbench.confinement import jail

FILES = {
    "conftest.py": b"pytest_plugins = [\n 'support.plugin',\n]\n",
    "support/plugin.py": b"",
    "tests/a/test_a.py": b"from . import models\nfrom ..base import (\n A\n)\nimport helpers.x",
    "tests/a/models.py": b"",
    "tests/base.py": b"",
    "tests/helpers/x.py": b"",
    "tests/b/conftest.py": b"",
    "tests/b/models.py": b"",
    "tests/b/test_b.py": b"",
}


def test_only_the_test_files_that_a_run_can_import_are_rewritten():
    used = compiling._used_by(["tests/a/test_a.py"], FILES)
    assert FILES.keys() - used.keys() == {path for path in FILES if path.startswith("tests/b/")}


def test_stored_code_goes_by_compiler_path_and_content_and_damage_is_a_miss(tmp_path, monkeypatch):
    monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path))
    code = Code(b"code", {"a.py::f": "1"})
    CodeStore("3.11").put("a.py", b"x", code)
    assert CodeStore("3.11").get("a.py", b"x") == code
    for compiler, path, source in (
        ("3.8", "a.py", b"x"),
        ("3.11", "b.py", b"x"),
        ("3.11", "a.py", b"y"),
    ):
        assert CodeStore(compiler).get(path, source) is None
    [file] = filter(lambda path: path.is_file(), tmp_path.rglob("*"))
    file.write_bytes(file.read_bytes()[:-3])
    assert CodeStore("3.11").get("a.py", b"x") is None


@pytest.mark.skipif(not jail.support().confined, reason="this host cannot confine")
def test_another_grader_compiles_nothing_again(make_task, monkeypatch):
    task = make_task()
    assert OnProjectBackend().grade(task, task.solution).solved
    monkeypatch.setattr(compiling, "compile_in", None)
    assert OnProjectBackend().grade(task, task.solution).solved
