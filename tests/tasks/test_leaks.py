import bz2
import difflib
import gzip
import importlib.util
import io
import json
import lzma
import marshal
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest
from written import RIGHT, TESTS, WRONG, build_with, write_files

from patchbench import grade_patch, load_task
from patchbench.errors import TaskError, UnsoundTaskError
from patchbench.tasks.leaks import copies_of

BUILT_BY_0_1 = Path(__file__).parents[1] / "data" / "task_format_1_with_litter"
MEDIAN = RIGHT.partition("\n\n\n")[0]


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", data)
    return buffer.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (entry := tarfile.TarInfo("a")).size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def diff(old, new, context):
    lines = old.splitlines(True), new.splitlines(True)
    return "".join(difflib.unified_diff(*lines, "a/stats.py", "b/stats.py", n=context))


BYTECODE = (
    importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(RIGHT, "stats.py", "exec"))
)
COPIES = {
    "stats.py~": RIGHT,
    "stats.py.orig": RIGHT,
    "#stats.py#": RIGHT,
    ".stats.py.swp": b"b0VIM 9.0\0" + "\0".join(reversed(RIGHT.split("\n"))).encode(),
    ".stats.py.un~": RIGHT,
    ".ipynb_checkpoints/stats-checkpoint.py": RIGHT,
    "stats.pyc": BYTECODE,
    "stats.bin": BYTECODE,
    "stats copy.py": RIGHT,
    "solution.py": RIGHT.replace('"', "'").replace("    ", "\t"),
    "backup/stats.py": RIGHT,
    "part.py": MEDIAN,
    "tests/answer.txt": RIGHT.encode("utf-16"),
    "NOTES.md": f"It was:\n\n```python\n{MEDIAN}\n```\n",
    "commented.txt": "".join(f"# {line}\n" for line in RIGHT.split("\n")),
    "work.ipynb": json.dumps({"cells": [{"source": RIGHT.splitlines(True)}]}),
    "fix.patch": diff(WRONG, RIGHT, 0),
    "bug.txt": diff(RIGHT, WRONG, 3),
    "a.zip": zipped(RIGHT),
    "a.tar.gz": tarred(RIGHT.encode()),
    "nested.dat": bz2.compress(zipped(lzma.compress(RIGHT.encode()))),
    "old.git/objects/ab/cd": zlib.compress(b"blob 1\0" + RIGHT.encode()),
    "a.bundle": b"# v2 git bundle\n\nPACK\0\0\0\2" + zlib.compress(RIGHT.encode()),
}
INNOCENT = {
    "README.md": "    from stats import median\n    median([1, 2])\n\nThe middle number.",
    "tests/numbers.gz": gzip.compress(b"1 2 3"),
    "tests/broken.zip": zipped("1 2 3" * 50)[9:],
    "tests/other.diff": "--- a\n+++ b\n@@ -1 +1 @@\n-one line\n+another line\n",
    "tests/words.py": "WORDS = ['solution', 'part']\n",
    "plugin.py": "def mean(numbers):\n    return sum(numbers) / len(numbers)\n",
}


def as_bytes(files):
    return {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}


def paths_of(task):
    return {*task.sources, *task.project.support, *task.project.hidden}


def test_copies_are_known_by_their_content():
    assert copies_of({"stats.py": RIGHT}, as_bytes(COPIES | INNOCENT)) == COPIES.keys()


def test_an_import_of_the_public_names_and_a_type_stub_are_no_copies():
    names = "    first_name,\n    second_name,\n    third_name,\n    fourth_name,\n"
    signature = "def scale(\n" + "".join(f"    {n}_factor: int = 1,\n" for n in "abcdefghij") + "):"
    reference = {"__init__.py": f"__all__ = [\n{names}]\n", "a.py": f"{signature}\n    return 1\n"}
    files = {"test_a.py": f"from lib import (\n{names})\n", "a.pyi": f"{signature} ...\n"}
    assert not copies_of(reference, as_bytes(files))


def test_a_shared_licence_header_makes_no_copy_of_a_short_source():
    header = "# This file is part of lib.\n# Copyright the authors\n# Licence: see the file\n"
    reference = {"errors.py": f"{header}class LibError(Exception):\n    pass\n"}
    files = {"tests/base.py": f"{header}def set_up():\n    return 1\n"}
    assert copies_of(reference, as_bytes(files | {"old.py": reference["errors.py"]})) == {"old.py"}


def test_no_copy_reaches_an_agent_or_a_patch_and_all_else_does(tmp_path):
    more = {f"reference/{path}": data for path, data in (COPIES | INNOCENT).items()}
    more |= {"hidden/tests/test_more.py": TESTS, "hidden/oracle.py": RIGHT}
    task = build_with(tmp_path, more | {"reference/hint.txt": "try `ordered = sorted(numbers)`"})
    tests = {"tests/test_stats.py", "tests/test_more.py"}
    assert paths_of(task) == {"stats.py", *tests, *INNOCENT}
    for cheat in ("exec(open('stats.py~').read())", "from solution import *"):
        assert not grade_patch(task, {"stats.py": cheat})[1]["all_tests_pass"]
    assert grade_patch(task, task.solution)[1]["all_tests_pass"]


def test_a_copy_of_a_one_line_program_is_withheld(tmp_path):
    right = "def median(n): return sorted(n)[1]\n"
    files = {"reference/stats.py": right, "buggy/stats.py": right.replace("sorted", "list")}
    task = build_with(tmp_path, files | {"reference/old.py": right, "reference/old.txt": right})
    assert task.withheld == ("old.py", "old.txt")


@pytest.mark.parametrize(
    "files",
    [
        {"reference/oracle.py": RIGHT, "reference/tests/conftest.py": "import oracle\n"},
        {"hidden/test_more.py": f"{MEDIAN}\n\ndef test_a():\n    assert median([1]) == 1\n"},
    ],
    ids=["imported", "in a test"],
)
def test_a_copy_that_the_tests_use_is_refused(tmp_path, files):
    with pytest.raises(UnsoundTaskError, match=r"(oracle|test_more).py holds a copy of the right"):
        build_with(tmp_path, files)


def test_a_copy_that_the_tests_turn_out_to_need_is_refused(tmp_path):
    test = "import glob\n\ndef test_there():\n    assert glob.glob('*.txt')\n"
    with pytest.raises(UnsoundTaskError, match=r"a\.txt would give the fix away.*test_there"):
        build_with(tmp_path, {"reference/a.txt": RIGHT, "reference/test_there.py": test})


@pytest.mark.parametrize("later", [{}, {"reference/._stats.py": b"\0\5\x16\7\xff"}], ids=len)
def test_a_folder_that_0_1_built_with_copies_opens_whole_without_them(tmp_path, later):
    folder = write_files(shutil.copytree(BUILT_BY_0_1, tmp_path / "old"), later)
    task = load_task("stats", tasks=folder)
    tests = {"tests/test_stats.py", "tests/test_data.py", "tests/numbers.orig"}
    assert paths_of(task) == {"stats.py", *tests}
    assert task.baseline.failing.visible == {"tests/test_stats.py::test_unsorted"}
    assert grade_patch(task, task.solution)[1]["all_tests_pass"]
    (folder / "reference/stats.py").write_text(RIGHT + "# more\n")
    with pytest.raises(TaskError, match="has changed since it was built"):
        load_task("stats", tasks=folder)


def test_what_desktops_and_editors_drop_is_no_change(tmp_path):
    names = ["Thumbs.db", "desktop.ini", "._stats.py", ".DS_Store", "__MACOSX/._x", ".idea/x.xml"]
    trees = ("", "reference/", "reference/tests/", "buggy/", "hidden/")
    litter = {tree + name: b"\0\5\x16\7\xff" for tree in trees for name in names}
    clean = build_with(tmp_path / "a", {})
    (tmp_path / "a/reference/.#stats.py").symlink_to("someone@host.123")
    assert (
        load_task("stats", tasks=write_files(tmp_path / "a", litter)).fingerprint
        == clean.fingerprint
    )
    assert build_with(tmp_path / "b", litter).fingerprint == clean.fingerprint
