"""Which of the requirements that a project declares are installed for its tests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from local_index import LocalIndex
from own_python import THIS_PYTHON
from packaging.specifiers import SpecifierSet

from patchbench.backends.interface import Outcomes
from patchbench.errors import InputError
from patchbench.failure import Failure
from patchbench.forge.checks.survey import wanted_by
from patchbench.forge.discovery.tree import list_files
from patchbench.forge.packages import poetry
from patchbench.forge.packages.choice import Needs, choose
from patchbench.forge.packages.declared import Declared, read_declared
from patchbench.forge.packages.locking import lock_for
from patchbench.venvs.lock import OwnDistribution

TOML, EXTRAS = "pyproject.toml", "[project.optional-dependencies]\n"


@pytest.fixture
def chosen(tmp_path):
    def read(files, imports=(), options=""):
        root = tmp_path / "shop"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return choose(read_declared(root, list_files(root)), "shop", Needs(imports, options))

    return read


def names(choice):
    return sorted(map(str, choice.for_tests))


@pytest.mark.parametrize(
    "files",
    [
        {TOML: EXTRAS + 'test = ["Shop[fast]", "ruff"]\nfast = ["aid>=1"]\ndocs = ["theme"]'},
        {TOML: '[dependency-groups]\nx = ["aid>=1"]\ntests = [{include-group = "x"}]\ndev = ["b"]'},
        {TOML: '[dependency-groups]\ndev = ["aid>=1", "mypy", "types-aid", "pre-commit"]'},
        {TOML: '[tool.poetry.group.test.dependencies]\naid = {version = ">= 1"}'},
        {TOML: '[tool.poetry.dev-dependencies]\naid = ">=1"\nSphinx = "*"'},
        {TOML: '[tool.hatch.envs.hatch-test]\nextra-dependencies = ["aid>=1"]'},
        {TOML: '[tool.pdm.dev-dependencies]\ntest = ["aid>=1"]\nlint = ["other"]'},
        {
            TOML: '[dependency-groups]\nx = ["aid>=1"]\n'
            '[tool.tox.env_run_base]\ndependency_groups = ["x"]'
        },
        {"setup.cfg": "[options.extras_require]\ntesting =\n  aid>=1  # why\n  flake8\n"},
        {"setup.py": "needs = ['aid>=1']\nsetup(tests_require=needs, name=computed())"},
        {"Pipfile": '[dev-packages]\naid = ">=1"'},
        {"requirements.txt": "aid>=1\r\n".encode("utf-16")},
        {"tests/requirements.txt": "\ufeff# tests\r\n\r\naid>=1 \\\r\n  --hash=sha256:00\r\n"},
        {
            "requirements/tests.txt": "-r more.txt\n-e .",
            "requirements/more.txt": "aid>=1\n-r tests.txt",
        },
        {
            "requirements-dev.txt": "--index-url http://localhost\naid>=1",
            "docs/requirements.txt": "b",
        },
        {
            "tox.ini": "[base]\ndeps = aid>=1\n"
            "[testenv]\ndeps =\n {[base]deps}\n old: b\n[testenv:x]\ndeps = c"
        },
        {"tox.ini": "[testenv]\ndeps = unit-!pypy: -r{toxinidir}/x.txt", "x.txt": "aid>=1"},
    ],
)
def test_they_are_found_where_projects_keep_them(chosen, files):
    assert names(chosen(files)) == ["aid>=1"]


def test_an_import_picks_among_declared_packages_and_is_never_a_name_itself(chosen):
    files = {TOML: EXTRAS + 'test = ["coverage"]\nmore = ["PyYAML", "unused"]'}
    assert names(chosen(files, {"yaml", "coverage", "undeclared"})) == ["PyYAML", "coverage"]


def test_a_plugin_whose_option_the_settings_use_is_installed(chosen):
    files = {TOML: EXTRAS + 'test = ["pytest-xdist", "pytest-randomly"]'}
    assert names(chosen(files, options="-n auto --cov=shop")) == ["pytest-cov", "pytest-xdist"]


def test_no_url_path_or_file_outside_the_project_is_followed(chosen, tmp_path):
    (tmp_path / "decoy.txt").write_text("private")
    links = ["aid @ https://example.invalid/aid.zip", "../aid", "git+https://example.invalid/a"]
    choice = chosen({"requirements-test.txt": "\n".join([*links, "-r ../decoy.txt", "a.whl"])})
    assert (choice.for_tests, choice.links) == ([], links)


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ("^1.2.3", ">=1.2.3,<2"),
        ("^0.2.3", ">=0.2.3,<0.3"),
        ("^0.0", ">=0.0,<0.1"),
        ("~1.2.3", ">=1.2.3,<1.3"),
        ("~1", ">=1,<2"),
        ("~=1.2", "~=1.2"),
        ("1.2.*", "==1.2.*"),
        ("~2.7 || >=3.6 <4", ">=3.6,<4"),
        ("*", ""),
    ],
)
def test_poetrys_versions_mean_what_its_manual_says(constraint, expected):
    assert SpecifierSet(poetry.versions(constraint)) == SpecifierSet(expected)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=3), st.sampled_from("^~"))
def test_a_caret_or_a_tilde_admits_its_own_version_and_not_the_next_major_one(numbers, operator):
    version = ".".join(map(str, numbers))
    admitted = SpecifierSet(poetry.versions(operator + version))
    assert version in admitted
    assert str(numbers[0] + 1) not in admitted


def test_a_stale_list_is_loosened_but_a_missing_dependency_stops_it(chosen, tmp_path, monkeypatch):
    index = LocalIndex(tmp_path / "index").use(monkeypatch, tmp_path / "cache")
    for name in ("pytest", "aid"):
        index.add_wheel(name, "2.0", {})
    own, said = OwnDistribution("shop", "1"), []
    choice = chosen({"requirements-test.txt": "aid==1.0\ngone"})
    assert lock_for(THIS_PYTHON, own, choice, (), said.append).packages == (
        "aid==2.0",
        "pytest==2.0",
    )
    assert [line.split()[:4] for line in said] == [
        ["aid==1.0", "cannot", "be", "met,"],
        ["going", "on", "without", "gone,"],
    ]
    with pytest.raises(InputError, match=r"gone.*--with"):
        lock_for(THIS_PYTHON, own, chosen({TOML: '[project]\ndependencies = ["gone"]'}), (), print)


@pytest.mark.parametrize(
    ("message", "plugin"),
    [
        ("Unknown pytest.mark.no_cover - is this a typo?", "pytest-cov"),
        ("'xdist_group' not found in `markers` configuration option", "pytest-xdist"),
    ],
)
def test_a_tool_is_installed_after_all_if_the_tests_use_its_mark(message, plugin):
    declared = Declared(extras={"tests": ["pytest-cov", "pytest-xdist"]})
    wanted = wanted_by(Outcomes(failures={"t.py": Failure("exception", message)}))
    assert [r.name for r in choose(declared, "p", Needs(wanted)).for_tests] == [plugin]
