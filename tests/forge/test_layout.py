import pytest

from patchbench.errors import InputError
from patchbench.forge.discovery.found import open_source

CODE = "def f(a):\n    b = a + 1\n    if b:\n        c = b * 2\n        return c\n    return 0\n"
TEST = "import lib\n\ndef test_f():\n    assert lib.f(1) == 4\n"


@pytest.fixture
def found(tmp_path):
    def find(files, skip=()):
        for name, content in files.items():
            path = tmp_path / "My Lib" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_source(str(tmp_path / "My Lib"), skip)

    return find


@pytest.mark.parametrize(
    ("source", "test", "root"),
    [
        ("lib.py", "test_lib.py", "."),
        ("lib.py", "tests.py", "."),
        ("lib/__init__.py", "tests/unit/lib_test.py", "."),
        ("lib/__init__.py", "lib/tests/test_lib.py", "."),
        ("lib/__init__.py", "lib/test_lib.py", "."),
        ("src/lib/__init__.py", "tests/test_lib.py", "src"),
        ("src/lib.py", "test/test_lib.py", "src"),
        ("python/lib/__init__.py", "tests/test_lib.py", "python"),
        ("app/lib.py", "app/test_lib.py", "app"),
    ],
)
def test_sources_and_tests_are_found_in_every_layout(found, source, test, root):
    project = found({source: CODE, test: TEST, "setup.py": "raise SystemExit\n"}).project
    assert project.reference == {source: CODE}
    assert project.settings.tests == (test,)
    assert root in project.settings.pythonpath


def test_no_second_copy_of_a_source_and_no_private_file_is_taken(found):
    copies = ["build/lib/lib.py", "docs/lib.rst", "tests/data/old.txt", "lib.py.orig", ".git/x"]
    kept = ["tests/data/rows.csv", "tests/conftest.py", "tests/helper.py", "LICENSE", "README.md"]
    files = {"lib.py": CODE, "tests/test_lib.py": TEST, ".env": "KEY=1", "notes.txt": "mine"}
    project = found(files | dict.fromkeys(copies, CODE) | dict.fromkeys(kept, "x = 1\n")).project
    assert sorted(project.support) == sorted([*kept, "tests/test_lib.py"])


@pytest.mark.parametrize(("record", "kept"), [("PKG-INFO", ["lib/.suffixes"]), ("notes", [])])
def test_only_a_released_package_keeps_its_dotfiles(found, record, kept):
    files = {"lib/__init__.py": CODE, "tests/test_lib.py": TEST, record: "Name: lib\n"}
    files |= dict.fromkeys(["lib/.suffixes", "lib/.env", "tests/.token", ".token"], "com\n")
    assert sorted(found(files).project.support) == [*kept, "tests/test_lib.py"]


def test_a_link_out_of_the_project_is_not_followed(found, tmp_path):
    (tmp_path / "decoy").write_text("private")
    (tmp_path / "My Lib/tests").mkdir(parents=True)
    (tmp_path / "My Lib/tests/data").symlink_to(tmp_path / "decoy")
    assert list(found({"lib.py": CODE, "tests/test_a.py": TEST}).project.support) == [
        "tests/test_a.py"
    ]


def test_files_as_windows_saves_them_read_like_clean_ones(found):
    saved = "\ufeff" + CODE.rstrip().replace("\n", "\r\n")
    config = '\ufeff[project]\r\nname = "lib"\r\n'
    source = found({"lib.py": saved, "test_a.py": TEST, "pyproject.toml": config})
    assert (source.program, source.project.reference) == ("lib", {"lib.py": CODE})


def test_coverage_and_doctest_options_are_dropped_and_naming_rules_kept(found):
    ini = "[pytest]\naddopts = --cov=lib --doctest-modules\npython_files = check_*.py\n"
    settings = found({"lib.py": CODE, "check_a.py": TEST, "tox.ini": ini}).project.settings
    assert settings.tests == ("check_a.py",)
    assert settings.pytest == {"python_files": ["check_*.py"]}


def test_installed_imports_are_allowed_but_never_a_copy_of_the_project(found):
    files = {"tqdm.py": "import libcst\n", "test_a.py": "import tqdm, patchbench, pytest\n"}
    assert found(files).project.settings.packages == ("libcst",)


def test_origin_names_the_version_and_licence(found):
    setup = "setup(name='Lib.X', version='1.2')\n"
    licence = "Permission is hereby granted,\nfree of charge"
    source = found({"lib.py": CODE, "test_a.py": TEST, "setup.py": setup, "LICENSE": licence})
    assert source.program == "lib-x"
    assert source.origin == {"project": "Lib.X", "version": "1.2", "licence": "MIT (see LICENSE)"}


def test_a_folder_that_is_itself_the_package_is_found(tmp_path):
    for name, text in {
        "__init__.py": "",
        "core.py": CODE,
        "test_a.py": "from . import core",
    }.items():
        (tmp_path / name).write_text(text)
    assert open_source(str(tmp_path)).project.reference[f"{tmp_path.name}/core.py"] == CODE


def test_helpers_on_pytests_own_path_stay_importable(found):
    files = {"lib.py": CODE, "tests/test_a.py": f"import aid\n{TEST}", "tests/aids/aid.py": ""}
    project = found({**files, "pytest.ini": "[pytest]\npythonpath = tests/aids\n"}).project
    assert project.settings.pythonpath == (".", "tests/aids")


def test_a_skip_that_matches_nothing_is_refused(found):
    with pytest.raises(InputError, match="--skip test_g matches no test"):
        found({"lib.py": CODE, "test_a.py": TEST}, ["test_f", "test_g"])


def test_skipped_files_are_left_out(found):
    files = {"lib.py": CODE, "tests/test_a.py": TEST, "tests/slow/test_b.py": TEST}
    assert list(found(files, ["tests/slow/"]).project.support) == ["tests/test_a.py"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"lib.py": CODE}, "has no tests"),
        ({"test_a.py": "def test_a(): pass\n"}, "import no Python source"),
        ({"pyproject.toml": "[project"}, "not valid TOML"),
    ],
)
def test_a_folder_that_cannot_be_forged_says_why(found, files, cause):
    with pytest.raises(InputError, match=cause):
        found(files)


@pytest.mark.parametrize("test", ["lib/test_lib.py", "tests/check_lib.py"])
def test_sources_are_no_tests_though_python_files_takes_them_all(found, test):
    sources = {"lib/__init__.py": "from .core import f\n", "lib/core.py": CODE}
    project = found(
        {**sources, test: TEST, "pytest.ini": "[pytest]\npython_files = *.py\n"}
    ).project
    assert project.reference == sources
    assert project.settings.tests == (test,)


def test_a_source_in_another_encoding_keeps_its_meaning(found):
    source = "# -*- coding: ISO-8859-1 -*-\nUNIT = 'µ°'\n" + CODE
    project = found({"lib.py": source.encode("latin-1"), "test_lib.py": TEST}).project
    names = {}
    exec(project.reference["lib.py"].encode(), names)
    assert names["UNIT"] == "µ°"
