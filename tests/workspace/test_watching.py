"""A folder is walked only after a command that may have changed it, and no change is missed."""

from unittest import mock

import pytest
from shell_fixtures import BROKEN, python

from patchbench import PatchBenchAction, PatchBenchEnv
from patchbench.workspace import watching
from patchbench.workspace.reading import Reader

MATHS = "src/lib/maths.py"
MAPPED = f"import mmap; f = open('{MATHS}', 'r+b'); mmap.mmap(f.fileno(), 0)[:3] = b'DEF'"
MOVED = {
    "src/lib/__init__.py": None,
    MATHS: None,
    "src/b/__init__.py": "",
    "src/b/maths.py": BROKEN,
}


def counting_walks():
    return mock.patch.object(Reader, "state", autospec=True, side_effect=Reader.state)


def test_commands_that_only_read_cause_no_walk(shell, host):
    with counting_walks() as walks:
        shell.bash("grep -r double . > $TMPDIR/found; git status; git diff; ls -R")
        assert walks.call_count == 0
        shell.bash("touch new")
        shell.bash("cat new")
        assert (walks.call_count, shell.changes()) == (1, ({"new": ""}, []))


@pytest.mark.parametrize(
    ("before", "command", "changes", "left_out"),
    [
        ("", f"echo a >> {MATHS}", {MATHS: BROKEN + "a\n"}, []),
        ("", python(f"import os; os.truncate('{MATHS}', 3)"), {MATHS: "def"}, []),
        ("", python(MAPPED), {MATHS: BROKEN.replace("def", "DEF")}, []),
        ("", f"chmod +x {MATHS}", {}, [MATHS]),
        ("", f"rm {MATHS}", {MATHS: None}, []),
        ("", f"mv {MATHS} .git", {MATHS: None}, []),
        ("", "mv src/lib src/b", MOVED, []),
        ("mkdir -p a/b", "echo c > a/b/c", {"a/b/c": "c\n"}, []),
        ("echo c > .git/c", "mv .git/c tests", {"tests/c": "c\n"}, []),
        ("mv src .git; cp -a .git/src .", f"echo a > {MATHS}", {MATHS: "a\n"}, []),
    ],
)
def test_a_change_after_a_quiet_command_is_seen(shell, host, before, command, changes, left_out):
    for each in (before, "true", command):
        shell.bash(each)
    assert shell.changes() == (changes, left_out)


def test_with_no_watches_to_spare_every_command_is_followed_by_a_walk(shell, monkeypatch):
    monkeypatch.setattr(watching._watches(), "most", 2)
    with counting_walks() as walks:
        shell.bash("true")
        shell.bash(f"echo a > {MATHS}")
    assert (walks.call_count, shell.changes()) == (2, ({MATHS: "a\n"}, []))


def test_one_episodes_changes_are_not_taken_for_anothers(open_shell):
    busy, quiet = open_shell(), open_shell()
    quiet.bash("true")
    (quiet.testbed / "unheard").write_text("")
    busy.bash("seq 300 | xargs touch")
    with counting_walks() as walks:
        quiet.bash("true")
    assert (walks.call_count, quiet.changes()) == (1, ({"unheard": ""}, []))


def test_a_fix_that_is_written_through_a_hard_link_is_graded():
    env = PatchBenchEnv()
    env.reset(task_id="easy_01")
    fix = "sed 's/price \\* percent/price * (100 - percent)/' buggy_code.py > .git/fixed"
    for command in (f"{fix}; ln buggy_code.py .git/link", "cat .git/fixed > .git/link"):
        assert env.step(PatchBenchAction(bash=command)).info["exit_code"] == 0
    assert env.step(PatchBenchAction(submit=True)).info["all_tests_pass"]
