import shutil
import subprocess

import pytest
from local_index import LocalIndex

from patchbench.errors import InputError
from patchbench.forge.discovery.found import open_source


def files(value):
    return {"lib.py": f"A = {value}\n", "test_lib.py": "import lib\n"}


@pytest.fixture
def repository(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    folder = tmp_path / "lib.git"
    folder.mkdir()
    git = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    for version in (1, 2):
        for name, text in files(version).items():
            (folder / name).write_text(text)
        for command in ("add .", "commit -qm Change", f"tag v{version}.0"):
            subprocess.run([*git, *command.split()], check=True)
    return folder


def test_a_git_url_is_cloned_at_its_head_or_at_a_revision(repository):
    head, old = open_source(repository.as_uri()), open_source(f"git+{repository.as_uri()}@v1.0")
    assert [found.layout.sources["lib.py"] for found in (head, old)] == ["A = 2\n", "A = 1\n"]
    assert (head.program, old.checkout.tagged_version) == ("lib", "1.0")
    assert len(head.origin["commit"]) == 40
    assert str(repository) not in str(head.origin)


def test_a_clone_that_fails_says_why(repository):
    with pytest.raises(InputError, match=r"could not be cloned.*v3"):
        open_source(f"{repository.as_uri()}@v3")


def test_a_bare_name_is_the_newest_sdist(tmp_path, monkeypatch):
    index = LocalIndex(tmp_path / "index").use(monkeypatch, tmp_path / "cache")
    for version in ("1.9", "1.10", "2.0rc1"):
        index.add_sdist("lib", version, files(repr(version)))
    assert open_source("Lib").layout.sources == {"lib.py": "A = '1.10'\n"}
    assert open_source("lib<1.10").layout.sources == {"lib.py": "A = '1.9'\n"}


def test_an_sdist_with_no_tests_points_to_its_repository(tmp_path, monkeypatch):
    index = LocalIndex(tmp_path / "index").use(monkeypatch, tmp_path / "cache")
    info = "Name: lib\nProject-URL: Source, https://codeberg.org/someone/lib/issues\n"
    index.add_sdist("lib", "1.0", {"lib.py": "", "PKG-INFO": info})
    with pytest.raises(InputError, match=r"git URL instead: https://codeberg.org/someone/lib$"):
        open_source("lib")
