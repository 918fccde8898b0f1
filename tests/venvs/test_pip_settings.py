"""The settings that we read are held against those that pip's own parser arrives at."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from patchbench.errors import UnmetNeedError
from patchbench.venvs.pip_settings import pip_settings

ASK_PIP = """
import json
from pip._internal.commands import create_command
options, _ = create_command("install").parse_args([])
print(json.dumps([options.index_url, options.extra_index_urls, options.timeout]))
"""
FILES = {
    "system/pip/pip.conf": "[global]\nindex-url = http://system\ntimeout = 3\n"
    "[install]\nextra-index-url =\n  http://a\n  http://b\n",
    "home/.pip/pip.conf": "[global]\nindex_url = http://legacy\nextra-index-url = http://c\n",
    "home/.config/pip/pip.conf": "[global]\nindex-url = http://user\n[list]\ntimeout = 9\n",
    "chosen.conf": "[global]\ntimeout = 5\n[install]\nextra-index-url =\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PIP_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "system"))
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"PIP_QUIET": "1", "PIP_INDEX_URL": ""}, ["http://user", ["http://a", "http://b"], 3]),
        ({"PIP_CONFIG_FILE": "chosen.conf"}, ["http://system", [], 5]),
        (
            {"PIP_CONFIG_FILE": os.devnull, "PIP_PYPI_URL": "http://x", "PIP_DEFAULT_TIMEOUT": "7"},
            ["http://x", [], 7],
        ),
    ],
)
def test_the_index_is_the_one_that_pip_would_use(monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    ours = pip_settings("install")
    assert [ours.index_url, list(ours.extra_index_urls), ours.timeout] == expected
    if find_spec("pip"):
        assert json.loads(subprocess.check_output([sys.executable, "-c", ASK_PIP])) == expected


def test_a_folder_of_wheels_that_is_not_there_is_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_FIND_LINKS", "gone home")
    assert pip_settings("install").find_links == (str(tmp_path / "home"),)


def test_a_broken_file_is_named_and_not_quoted(tmp_path):
    (tmp_path / "home/.pip/pip.conf").write_text("index-url = http://me:secret@host\n")
    with pytest.raises(UnmetNeedError, match=r"\.pip/pip\.conf") as caught:
        pip_settings("install")
    assert "secret" not in str(caught.value)
