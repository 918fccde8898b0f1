import difflib
import re
import shutil
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from patchbench.edits import BadEdit, Diff, apply

BEFORE = "def f():\n    a = 1\n\n    return a\n\n\ndef g():\n    return 2\n"
AFTER = BEFORE.replace("return a", "return -a")
SOURCES = {"pkg/m.py": BEFORE, "pkg/n.py": "n = 0\n"}
HEAD = "--- a/pkg/m.py\n+++ b/pkg/m.py\n"
BODY = "     a = 1\n \n-    return a\n+    return -a\n \n"
HUNK = "@@ -2,4 +2,4 @@\n" + BODY


@pytest.mark.parametrize(
    "diff",
    [
        HEAD + HUNK,
        HUNK,
        HEAD + HUNK.rstrip(),
        HEAD + "@@ -40,2 +40,9 @@ def f():\n" + BODY,
        HEAD + "@@ -2,2 +2,2 @@\n" + BODY,
        HEAD + "@@\n" + BODY,
        HEAD + "@@ ... @@\n" + BODY + "\n\n",
        HEAD + BODY,
        "-    return a\n+    return -a",
        HEAD + HUNK.replace("\n \n", "\n\n"),
        HEAD + "@@\ndef f():\n" + BODY,
        HEAD + "@@\n \n def f():\n" + BODY,
        HEAD + HUNK.replace("a = 1", "a = 1  "),
        "--- pkg/m.py\t2024-01-01\n+++ pkg/m.py\t2024-01-02\n" + HUNK,
        "--- pkg/m.py.orig\n+++ ./pkg/m.py\n" + HUNK,
        "diff -ru old/pkg/m.py new/pkg/m.py\n--- old/pkg/m.py\n+++ new/pkg/m.py\n" + HUNK,
        "diff --git a/pkg/m.py b/pkg/m.py\nindex 1..2 100644\n" + HUNK,
        "Subject: Fix\n\n---\n pkg/m.py | 2 +-\n\n" + HEAD + HUNK + "-- \n2.39.5\n\n",
        "*** Begin Patch\n*** Update File: pkg/m.py\n@@ def f():\n" + BODY + "*** End Patch",
        HEAD + HUNK + "\nThis negates the result.\n",
        f"```diff\n{HEAD}{HUNK}```\n",
        "\ufeff" + (HEAD + HUNK).replace("\n", "\r\n"),
    ],
)
def test_a_diff_applies_as_git_and_models_write_it(diff):
    edited = apply(Diff(diff), SOURCES)
    assert edited["pkg/m.py"] == AFTER
    assert edited["pkg/n.py"] is SOURCES["pkg/n.py"]


@pytest.mark.parametrize(
    ("diff", "why"),
    [
        ("", "changes nothing"),
        (HEAD + "@@\n     a = 1\n", "changes nothing"),
        (HEAD + "@@\n     a = 1\n \n-    return -a\n+    return a\n", "Hunk 1 is reversed"),
        (HEAD + "@@ -7 +7,2 @@\n def g():\n+    return 2\n", "reversed"),
        (HEAD + "@@\n+def f():\n     a = 1\n", "reversed"),
        (
            HEAD + HUNK + "@@ -8 +8 @@\n-    return 3\n+    pass\n",
            "Hunk 2 .*return 3' is not there",
        ),
        (HEAD + "@@\n-  a = 1\n+  a = 2\n", "indented differently"),
        (HEAD + "@@\n def f():\n-    return a\n", "not together"),
        (HEAD + "@@\n \n+# note\n", r"more than one place \(pkg/m.py:3 and pkg/m.py:5"),
        (HEAD + "@@\n+import os\n", "no context"),
        (HEAD + HUNK + HUNK, "change the same place"),
        (HEAD + "@@\n-    return a\n+    b = a\nreturn b\n", "'return b' is not there"),
        (HEAD + "-def f():\n+def h():\n" + HUNK, "outside any hunk"),
        ("--- /dev/null\n+++ b/conftest.py\n@@ -0,0 +1 @@\n+x\n", "created"),
        ("--- a/pkg/n.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-n = 0\n", "deleted"),
        (HEAD + HUNK + "diff --git a/pkg/n.py b/o.py\nrename from pkg/n.py\n", "renamed"),
        ("--- a/pkg/m.py\n+++ b/pkg/n.py\n" + HUNK, "renames"),
        ("--- a/../pkg/m.py\n+++ b/../pkg/m.py\n" + HUNK, "not a source"),
        (HEAD + HUNK + "--- a/test_m.py\n+++ b/test_m.py\n@@\n-a\n+b\n", "not a source"),
    ],
)
def test_an_unclear_diff_is_refused_with_the_reason(diff, why):
    with pytest.raises(BadEdit, match=why):
        apply(Diff(diff), SOURCES)


def test_a_line_number_that_fits_decides_between_equal_places():
    assert apply(Diff("@@ -3 +3 @@\n-x\n+z\n"), {"f.py": "x\ny\nx\n"}) == {"f.py": "x\ny\nz\n"}
    with pytest.raises(BadEdit, match="more than one place"):
        apply(Diff("@@ -2 +2 @@\n-x\n+z\n"), {"f.py": "x\ny\nx\n"})


def test_hunks_may_come_in_any_order_and_share_context():
    diff = "@@\n b\n-c\n+C\n@@\n-a\n+A\n b\n c\n"
    assert apply(Diff(diff), {"f.py": "a\nb\nc\n"}) == {"f.py": "A\nb\nC\n"}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_real_git_diff_of_several_files_applies(tmp_path):
    before = {"é.py": "a\nb", "with space.py": "1\n\f\n2\n", "a/x.py": BEFORE}
    after = {"é.py": "a\nc\n", "with space.py": "1\n\f\n\u2028 3\n", "a/x.py": AFTER}
    for side, files in (("old", before), ("new", after)):
        (tmp_path / side / "a").mkdir(parents=True)
        for path, text in files.items():
            (tmp_path / side / path).write_bytes(text.encode())
    command = ["git", "diff", "--no-index", "--no-prefix", "--no-color", "old", "new"]
    diff = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode()
    assert apply(Diff(diff), before) == after


def test_endless_hunks_on_a_large_file_are_refused_rather_than_ground_through():
    with pytest.raises(BadEdit, match="too many parts"):
        apply(Diff("@@\n-x\n+y\n" * 5000), {"f.py": "#" * 900_000 + "\nx\n"})


AWKWARD = [
    "a",
    "b",
    "",
    " ",
    "-- x",
    "++ y",
    "@@",
    "```",
    "\\ z",
    "\f",
    "p\u2028q",
    "- ",
    "diff -u",
]
LINES = st.lists(st.sampled_from(AWKWARD).map(lambda line: line + "\n"), max_size=14)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(LINES, LINES, st.sampled_from([0, 3]))
def test_a_diff_from_a_to_b_gives_b(before, after, context):
    assume(before != after)
    diff = "".join(difflib.unified_diff(before, after, "a/f.py", "b/f.py", n=context))
    assert apply(Diff(diff), {"f.py": "".join(before)}) == {"f.py": "".join(after)}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("kkkkkdci"), min_size=2, max_size=40), st.integers(0, 50))
def test_numbers_do_not_matter_where_lines_are_unique_and_reversal_is_refused(fates, number):
    assume(set(fates) > {"k"})
    before = [f"old{at}\n" for at in range(len(fates))]
    made = {"k": "old{0}\n", "d": "", "c": "new{0}\n", "i": "old{0}\nnew{0}\n"}
    after = "".join(made[fate].format(at) for at, fate in enumerate(fates))
    diff = "".join(difflib.unified_diff(before, after.splitlines(True), "f.py", "f.py"))
    wrong = re.sub("@@.*@@", f"@@ -{number},{number % 7} +{number},{number % 5} @@", diff)
    assert apply(Diff(wrong), {"f.py": "".join(before)}) == {"f.py": after}
    with pytest.raises(BadEdit):
        apply(Diff(diff), {"f.py": after})
