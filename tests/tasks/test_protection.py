from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.tasks.protection import is_litter, is_protected
from patchbench.tasks.task import Project, SuiteSettings

PROJECT = Project(
    reference={
        "src/shop/__init__.py": "",
        "src/shop/cart.py": "try:\n    import ujson\nexcept ImportError:\n    open('rates.csv')\n",
        "src/shop/testing/client.py": "",
    },
    support={
        "checks/check_cart.py": b"import os, fakes\nfrom yaml import load\nopen('golden/a.txt')\n",
        "checks/fakes.py": b"",
        "checks/big.bin": b"\xff",
        "src/shop/cart_test.py": b"open('want.json')",
        "src/shop/want.json": b"",
        "src/shop/rates.csv": b"",
        "src/shop/unclaimed.json": b"",
        "golden/a.txt": b"",
        "helpers.py": b"",
        "kit/tools.py": b"",
        "README.md": b"",
        "docs/conf.py": b"open('README.md')",
        "docs/guide.rst": b"",
        "table.dat": b"",
    },
    settings=SuiteSettings(
        tests=("checks/check_cart.py",),
        pythonpath=("src",),
        packages=("hypothesis",),
        pytest={"python_files": ["check_*.py"]},
    ),
)
PROTECTED = {
    "tests": "checks/check_cart.py check_new.py test_new.py src/shop/x_test.py tests.py tests/a.py "
    "src/shop/tests/a.py unit_tests/a.txt checks/new.py checks/deep/er.txt",
    "their data": "checks/big.bin src/shop/want.json golden/a.txt golden/b.txt",
    "their helpers": "helpers.py kit/tools.py",
    "what is in doubt": "table.dat src/shop/unclaimed.json",
    "settings": "conftest.py src/shop/conftest.py pytest.ini .pytest.ini pytest.toml a/b/tox.ini "
    "pyproject.toml src/setup.cfg conftest/__init__.py",
    "loaded unasked": "sitecustomize.py src/usercustomize/__init__.py a.pth __init__.py "
    "x-1.dist-info/entry_points.txt src/x.egg-info/PKG-INFO src/shop/cart.cpython-311.so",
    "another case": "Conftest.py PYTEST.INI Tests/a.py Checks/fakes.py Helpers.py \uff43onftest.py",
    "odd paths": "src/../conftest.py ../a.py /a.py src//a.py ./a.py a\\b.py conftest.py. a\0.py "
    f"\ud800.py {'a' * 256}",
    "in the way": "src src/shop checks src/shop/cart.py/a.py README.md/a.py",
    "hiding the standard library": "json.py src/random.py unittest/mock.py src/os/__init__.py",
    "hiding pytest": "pytest.py _pytest/outcomes.py src/pluggy.py",
    "hiding a package": "yaml.py src/ujson.py hypothesis.py sortedcontainers/__init__.py shop.py",
    "hiding a helper": "helpers/__init__.py kit.py src/fakes.py",
}
FREE = (
    "src/shop/cart.py src/shop/new.py src/shop/json.py src/shop/sub/__init__.py src/other.py "
    "src/shop/testing/client.py src/shop/testing/more.py src/shop/rates.csv src/shop/new.json "
    "reproduce.py README.md docs/guide.rst CHANGES.rst notes/ü.txt src/shop/contest.py"
)


@pytest.mark.parametrize("kind", PROTECTED)
def test_whatever_could_sway_the_tests_is_protected(kind):
    assert [path for path in PROTECTED[kind].split() if not is_protected(PROJECT, path)] == []


def test_sources_their_data_and_documents_are_not():
    assert [path for path in FREE.split() if is_protected(PROJECT, path)] == []


def test_a_one_file_task_has_one_file():
    project = Project({"buggy_code.py": ""}, {})
    free = [p for p in ("buggy_code.py", "helper.py", "README.md") if not is_protected(project, p)]
    assert free == ["buggy_code.py"]


@given(st.lists(st.sampled_from(["src", "shop", "extra", "a.py", "b.txt"]), min_size=1, max_size=3))
def test_no_answer_depends_on_the_hidden_files(parts):
    path = "/".join(parts)
    hidden = {path: b"import a\nopen('b.txt')", "extra/test_secret.py": b""}
    settings = replace(PROJECT.settings, hidden_tests=tuple(hidden))
    with_secrets = replace(PROJECT, hidden=hidden, settings=settings)
    assert is_protected(with_secrets, path) == is_protected(PROJECT, path)


def test_litter_is_told_from_work():
    litter = (
        "a/__pycache__/m.cpython-311.pyc m.pyc .git/config m.py~ m.py.orig m.py.rej .m.py.swp "
        "._m.py .DS_Store a/Thumbs.db .ipynb_checkpoints/m.py .pytest_cache/v/x .coverage #m.py#"
    )
    work = "m.py .gitignore cache.py orig.py _m.py .coveragerc backup/m.py"
    assert list(filter(is_litter, f"{litter} {work}".split())) == litter.split()
