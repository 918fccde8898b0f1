"""The stored diff, with git as the judge."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from patchbench.evaluation.diffs import unified_diff

PATHS = ["a.py", "pkg/b.py", "with space.txt", 'quo"te\t.py', "é.py"]
LINES = ["x\n", "y\n", "\n", "z\r\n", "-- a/b\n", "\x0c\n", "é\u2028\n", "no end", "\\ No\n"]
texts = st.lists(st.sampled_from(LINES), max_size=25).map("".join)
trees = st.dictionaries(st.sampled_from(PATHS), texts)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(max_examples=60)
@given(trees, trees)
@example({"a.py": "", "pkg/b.py": "x\n"}, {"empty.py": "", "pkg/b.py": "y"})
@example({"with space.txt": "x\n"}, {"with space.txt": "y\n"})
@example({"a": "x\n"}, {"a/b.py": "x\n"})
def test_git_turns_the_old_files_into_the_new(before, after):
    diff = unified_diff(before, after)
    assert bool(diff) == (before != after)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, text in before.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(text.encode())
        if diff:
            git = ["git", "apply", "--whitespace=nowarn"]
            subprocess.run(git, input=diff.encode(), cwd=folder, check=True)
        files = (path for path in folder.rglob("*") if path.is_file())
        assert {str(p.relative_to(folder)): p.read_bytes().decode() for p in files} == after


def test_a_small_change_gives_a_small_diff():
    old = "".join(f"line {number}\n" for number in range(1, 21))
    assert unified_diff({"a.py": old}, {"a.py": old.replace("line 9\n", "nine\n")}) == (
        "--- a/a.py\n+++ b/a.py\n@@ -6,7 +6,7 @@\n line 6\n line 7\n line 8\n-line 9\n+nine\n"
        " line 10\n line 11\n line 12\n"
    )


def work_and_diff(old, new):
    """The work is counted in lines of Python run, so that the machine's speed plays no part."""
    work = 0

    def count(*_):
        nonlocal work
        work += 1
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        diff = unified_diff({"a.py": "".join(old)}, {"a.py": "".join(new)})
    finally:
        sys.settrace(previous)
    return work, diff


@pytest.mark.parametrize("kinds", [10**9, 7], ids=["all lines differ", "seven lines repeat"])
def test_the_work_grows_with_the_size_when_every_second_line_changes(kinds):
    works = []
    for size in (900, 9000):
        old = [f"x = {number % kinds}\n" for number in range(size)]
        new = [line if number % 2 else "y" + line for number, line in enumerate(old)]
        work, diff = work_and_diff(old, new)
        assert diff.count("\n+y") == size // 2
        works.append(work)
    assert works[1] < 15 * works[0]
