"""The forms in which rows, and the names of their tests, really come."""

import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.errors import InputError
from patchbench.importers.history import pythons
from patchbench.importers.history.layout import broken_project, roots_of
from patchbench.importers.history.repository import Tree
from patchbench.importers.swebench import listed
from patchbench.importers.swebench.rows import read_instance
from patchbench.rows import read_rows

ROW = {
    "instance_id": "a__b-1",
    "repo": "a/b",
    "base_commit": "abc1234",
    "patch": "diff",
    "test_patch": "",
    "problem_statement": "It breaks.",
    "FAIL_TO_PASS": '["t"]',
    "PASS_TO_PASS": "",
}
OTHER = {**ROW, "instance_id": "a__b-2"}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["python", "packages"]), inner),
    max_leaves=4,
)
TITLES = {
    "t/test_a.py::test_x[a b]": "",
    "t/test_a.py::test_x[a c]": "",
    "t/test_a.py::test_x[/testbed/data/f.txt]": "",
    "t/test_a.py::test_plain": "",
    "tests/app/tests.py::Case::test_y": "It keeps the order.",
    "tests/app/tests.py::Other::test_y": "",
}


@pytest.mark.parametrize(
    "data",
    [
        f"{json.dumps(ROW)}\n{json.dumps(OTHER)}".encode(),
        f"\ufeff{json.dumps(ROW)}\r\n\r\n{json.dumps(OTHER)}\r\n".encode(),
        f"{json.dumps(ROW)}\r\n{json.dumps(OTHER)}\r\n".encode("utf-16"),
        json.dumps([ROW, OTHER], indent=2).encode(),
        json.dumps({row["instance_id"]: row for row in (ROW, OTHER)}).encode(),
    ],
)
def test_every_form_of_file_gives_the_same_rows(tmp_path, data):
    (tmp_path / "rows").write_bytes(data)
    assert read_rows(tmp_path / "rows", dict) == ([ROW, OTHER], [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no rows"), (b"PAR1", "Parquet"), (b"[\n{},\n{", "line 3"), (b"[1]", "row 1")],
)
def test_a_file_with_no_row_says_why(tmp_path, data, cause):
    (tmp_path / "rows").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_rows(tmp_path / "rows", dict)


@given(st.sampled_from([*ROW, "created_at", "version", "install_config", "requirements"]), VALUES)
def test_any_value_in_any_field_is_read_or_refused(key, value):
    with suppress(InputError):
        instance = read_instance({**ROW, key: value})
        assert "/" not in instance.id and ".." not in instance.repo.split("/")


def test_a_rebench_row_gives_its_python_packages_and_pins_but_no_command():
    config = {
        "python": "3.9",
        "install": "curl x | sh; pip install -e .[dev,test]",
        "packages": "requirements.txt",
        "pip_packages": ["pytest", "numpy<2", "--index-url=x", "git+https://example.invalid/x"],
    }
    more = {"requirements": "six==1.16.0\r\n-e git+x\n", "created_at": 1589760000000}
    found = read_instance({**ROW, "install_config": json.dumps(config), **more})
    assert (found.python, found.packages) == ("3.9", ("pytest", "numpy<2"))
    assert (found.extras, found.pins) == ((".[dev,test]",), ("six==1.16.0",))
    assert found.day == date(2020, 5, 18)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("t/test_a.py::test_x[a b]", [0]),
        ("t/test_a.py::test_x[a", [0, 1]),
        ("t/test_a.py::test_x[/f.txt]", [2]),
        ("test_plain", [3]),
        ("test_y (app.tests.Case)", [4]),
        ("test_y (app.tests.Other.test_y)", [5]),
        ("test_y (app.tests.Case) ... Internal Server Error", [4]),
        ("tests/app/tests.py::Case::()::test_y", [4]),
        ("It keeps the order.", [4]),
        ("[100%]", []),
        ("[", []),
        ("", []),
        ("t/test_a.py::test_pla", []),
    ],
)
def test_a_listed_name_finds_its_tests(name, expected):
    assert listed.match([name], TITLES)[name] == {list(TITLES)[at] for at in expected}


def test_the_nearest_installed_python_that_the_project_allows_is_first(monkeypatch):
    monkeypatch.setattr(pythons, "is_installed", {"3.8", "3.10", "3.12"}.__contains__)
    assert list(pythons.nearest("3.6", "")) == ["3.8", "3.10", "3.12"]
    assert list(pythons.nearest("3.11", ">=3.9")) == ["3.10", "3.12"]
    assert list(pythons.nearest("2.7", "<3.8")) == []


def test_the_sources_do_not_mark_where_the_fix_goes():
    files = ["p/a.py", "p/test/client.py", "p/page.html", "p/tests/test_a.py", "NEWS", "setup.cfg"]
    tree = Tree(dict.fromkeys(files, b"old\n"), frozenset())
    fixes = ({"p/a.py": b"new\n"}, {"p/page.html": b"new\n", "setup.cfg": b"new\n"})
    first, second = (broken_project(tree, fix, {}) for fix in fixes)
    assert first.project.reference.keys() == second.project.reference.keys()
    assert second.project.support == dict.fromkeys(["p/tests/test_a.py", "setup.cfg"], b"old\n")
    assert second.bug == {"p/page.html": "old\n"}


@pytest.mark.parametrize(
    ("paths", "roots"),
    [
        (["p/__init__.py", "src/x.c"], (".",)),
        (["src/p/__init__.py", "tests/__init__.py"], ("src",)),
        (["lib/p/__init__.py", "tool/__init__.py"], ("lib", ".")),
        (["src/__init__.py", "src/a.py"], (".",)),
    ],
)
def test_the_import_path_is_what_installing_would_give(paths, roots):
    assert roots_of(paths) == roots
