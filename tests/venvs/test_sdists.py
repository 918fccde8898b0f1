import io
import os
import tarfile

import pytest

from patchbench import limits
from patchbench.errors import InputError
from patchbench.forge.discovery.found import open_source
from patchbench.venvs import sdists


def pack(path, files, links=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return path


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder that pip is set to use as its only index, with one sdist in it."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "simple").as_uri())
    files = {
        "lib-1.0/PKG-INFO": "Name: lib\nVersion: 1.0\nLicense-Expression: ISC\n",
        "lib-1.0/setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n",
        "lib-1.0/lib.py": "A = 1\n",
        "lib-1.0/test_lib.py": "import lib\n",
    }
    archive = pack(tmp_path / "simple/lib/lib-1.0.tar.gz", files)
    archive.with_name("index.html").write_text('<a href="lib-1.0.tar.gz">lib-1.0.tar.gz</a>')
    return archive


def test_an_sdist_comes_from_the_users_index_and_fetching_it_runs_nothing(index, tmp_path):
    source = open_source("lib==1.0")
    assert source.project.reference == {"lib.py": "A = 1\n"}
    assert (source.origin["licence"], source.origin["sha256"]) == ("ISC", sdists.file_hash(index))
    assert not (tmp_path / "ran").exists()


def test_an_sdist_with_another_hash_is_refused(index):
    with pytest.raises(InputError, match="not the pinned"):
        open_source("lib==1.0", sha256="0" * 64)


def test_a_version_that_is_not_there_says_so(index):
    with pytest.raises(InputError, match="was not found"):
        open_source("lib==2.0")


@pytest.mark.parametrize("source", ["", "lib[extra]", "lib @ file:///lib", "no/such/folder"])
def test_anything_but_a_path_a_name_or_a_url_is_refused(source):
    with pytest.raises(InputError, match="name==version"):
        open_source(source)


def test_a_member_cannot_land_outside(tmp_path):
    with pytest.raises(InputError, match="unsafe"):
        sdists.unpack(pack(tmp_path / "a.tar.gz", {"../decoy": "x"}), tmp_path / "out")
    assert not (tmp_path / "decoy").exists()


def test_a_link_becomes_a_copy_unless_it_leaves_the_archive(tmp_path):
    (tmp_path / "decoy").write_text("private")
    links = [("p/inside", "a"), ("p/outside", str(tmp_path / "decoy"))]
    root = sdists.unpack(pack(tmp_path / "a.tar.gz", {"p/a": "x"}, links), tmp_path / "out")
    assert {path.name: path.read_text() for path in root.iterdir()} == {"a": "x", "inside": "x"}


def test_an_archive_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SDIST_BYTES", 10)
    with pytest.raises(InputError, match="unpacks to more"):
        sdists.unpack(pack(tmp_path / "a.tar.gz", {"p/a": "x" * 11}), tmp_path / "out")


def test_a_file_that_is_no_archive_is_refused(tmp_path):
    (tmp_path / "lib.py").write_text("A = 1\n")
    with pytest.raises(InputError, match="not a readable sdist"):
        open_source(str(tmp_path / "lib.py"))
