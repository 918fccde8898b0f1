"""An edit lands where a careful reader would put it, or nowhere."""

import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench.edits import BadEdit, Diff, Replacement, Replacements, Scope, apply, changes_from

METHODS = [(owner, name) for owner in "AB" for name in "fg"]


def classes(changed=None):
    """Four methods with the same body, of which one may be changed."""
    return "".join(
        f"class {owner}:\n" * (name == "f")
        + f"    def {name}(self):\n        x = 1\n"
        + f"        return {'-' * ((owner, name) == changed)}x\n"
        for owner, name in METHODS
    )


def edited(edit, text):
    return apply(edit, {"m.py": text})["m.py"]


@settings(max_examples=200)
@given(
    st.sampled_from(METHODS),
    st.sampled_from(
        [
            "@@ class {0}:\n@@     def {1}(self):\n",
            "@@ class {0}\n@@ def {1}\n",
            "@@ {0}.{1} @@\n",
            "@@ class {0}:\n     def {1}(self):\n",
            "@@ -{2},2 +{2},2 @@ {0}.{1}\n",
        ]
    ),
    st.integers(1, 15),
)
def test_a_hunk_goes_to_the_method_that_it_names_whatever_its_numbers(method, header, number):
    hunk = (
        header.format(*method, number) + "         x = 1\n-        return x\n+        return -x\n"
    )
    assert edited(Diff(hunk), classes()) == classes(method)


def test_a_hunk_that_fits_only_outside_what_it_names_is_refused():
    body = "-        return -x\n+        return x\n"
    for owner, other in ("AB", "BA"):
        with pytest.raises(BadEdit, match=f"not in 'class {owner}:'"):
            edited(Diff(f"@@ class {owner}:\n{body}"), classes((other, "f")))
    assert edited(Diff(f"@@ mend the sign @@\n{body}"), classes(("B", "f"))) == classes()
    with pytest.raises(BadEdit, match="more than one place"):
        edited(Diff("@@ def f(self):\n-        return x\n+        return 0\n"), classes())


def test_codex_hunks_follow_each_other_and_may_ask_for_the_end():
    hunks = "*** Update File: m.py\n@@\n-b\n+B\n@@\n-a\n+A\n"
    assert edited(Diff(hunks), "a\nb\na\n") == "a\nB\nA\n"
    assert edited(Diff("@@\n-a\n+A\n*** End of File\n"), "a\nb\na\n") == "a\nb\nA\n"


DEPTHS = st.integers(0, 3).map(lambda depth: "    " * depth)


@settings(max_examples=300)
@given(st.lists(DEPTHS, min_size=1, max_size=3), DEPTHS, st.sampled_from(["", "re"]))
def test_a_line_added_by_search_stands_level_with_the_line_that_it_follows(depths, depth, prefix):
    lines = [f"{indent}{prefix}do()\n" for indent in depths]
    search = f"{depth}do()\n"
    edit = Replacements((Replacement(None, search, f"{search}{depth}new()\n"),))
    if lines.count(search) == 1:
        want = [line + f"{depth}new()\n" * (line == search) for line in lines]
        assert edited(edit, "".join(lines)) == "".join(want)
    else:
        with pytest.raises(BadEdit):
            edited(edit, "".join(lines))


@pytest.mark.parametrize(
    ("search", "replace", "text"),
    [
        ("a - b\n", "a + b\n", "if x:\n    c = a + b\n"),
        ("c = a - b\n", "c = a\n    c += b\n", "if x:\n    c = a\n    c += b\n"),
        ("c = a - b", "c = a\nd = b", "if x:\n    c = a\nd = b\n"),
    ],
)
def test_part_of_a_line_can_still_be_replaced(search, replace, text):
    edit = Replacements((Replacement(None, search, replace),))
    assert edited(edit, "if x:\n    c = a - b\n") == text


def changes(diff, files):
    return changes_from(Diff(diff), Scope(files, files, lambda path: False))


@pytest.mark.parametrize(
    "names",
    [
        "--- m.py\t2026-01-01 10:00:00\n+++ fixed.py\t2026-01-01 10:01:00",
        "--- before.py\n+++ m.py",
        "--- /testbed/m.py\n+++ /tmp/m.py",
        "--- a/testbed/m.py\n+++ b/testbed/m.py",
        "--- /tmp/x/old/m.py\n+++ /tmp/x/new/m.py",
        "--- m.py (original)\n+++ m.py (fixed)",
        "diff --git i/m.py w/m.py\n--- i/m.py\n+++ w/m.py",
    ],
)
def test_a_diff_of_two_copies_changes_the_one_that_is_here(names):
    assert changes(f"{names}\n@@ -1 +1 @@\n-a\n+b\n", {"m.py": "a\n"}) == ({"m.py": "b\n"}, [])


def run(folder, command):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "EMAIL": "a@a", "GIT_AUTHOR_NAME": "a"}
    options = {"cwd": folder, "env": {**env, "GIT_COMMITTER_NAME": "a"}}
    return subprocess.check_output(["bash", "-ec", command], text=True, **options)


@pytest.mark.parametrize("options", ["", "--base=HEAD~3", "--signature='- me' -C -C", "-U0"])
def test_mailed_commits_apply_in_turn(tmp_path, options):
    odd = 'q"\\é.py'
    before = {"m.py": classes(), odd: "a\n", "gone.py": "z\n"}
    for path, text in before.items():
        (tmp_path / path).write_text(text)
    script = f"""
        save() {{ git add -A; git commit -qm "$1"; }}
        git init -q; save first
        sed -i '1i import os' m.py; sed -i s/a/b/ q*
        save $'One\\n\\nOnly in a: b\\n- a list\\n@@ x'
        sed -i '$s/x/-x/' m.py; cp m.py copy.py; rm gone.py; save $'Two\\n\\ndiff -u said so'
        mv m.py 'n n.py'; save Three
        git format-patch --stdout -3 {options}
    """
    text = "import os\n" + classes(("B", "g"))
    want = {"m.py": None, "gone.py": None, odd: "b\n", "copy.py": text, "n n.py": text}
    assert changes(run(tmp_path, script), before) == (want, [])


def test_a_diff_of_two_folders_adds_and_removes_only_what_it_holds(tmp_path):
    run(tmp_path, "mkdir -p old/p new/p; echo a | tee old/p/m.py old/p/x.py; echo b >new/p/m.py")
    run(tmp_path, "echo c >new/p/y.py")
    files, changed = {"p/m.py": "a\n", "p/x.py": "a\n"}, {"p/m.py": "b\n"}
    whole = changes(run(tmp_path, "diff -ruN old new || true"), files)
    assert whole == ({**changed, "p/x.py": None, "p/y.py": "c\n"}, [])
    assert changes(run(tmp_path, "diff -ru old new || true"), files) == (
        changed,
        ["p/x.py", "p/y.py"],
    )
