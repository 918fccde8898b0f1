import json
import subprocess
import sys

import pytest
from worked import ONE_OF_TWO, SOLVED

from patchbench import load_task
from patchbench.cli import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


def test_list_gives_the_public_facts(run):
    _, out, _ = run("tasks", "list", "--split", "bugfixer", "--json")
    assert [task["id"] for task in json.loads(out)] == ["easy", "medium", "hard"]
    assert [*json.loads(out)[0]] == [
        "id",
        "split",
        "difficulty",
        "category",
        "max_steps",
        "program",
    ]


def test_show_keeps_the_reference_and_the_probes_back(run):
    code, out, _ = run("tasks", "show", "medium_01")
    assert (code, "test_row_with_quoted_comma" in out, "probe_" in out) == (0, True, False)
    assert load_task("medium_01").sources["buggy_code.py"] in out


@pytest.mark.parametrize(("patch", "code", "reward"), [(SOLVED, 0, 0.9375), (ONE_OF_TWO, 1, 0.625)])
def test_grade_exits_zero_only_when_solved(run, tmp_path, patch, code, reward):
    (tmp_path / "fix.py").write_bytes(patch.replace("\n", "\r\n").encode("utf-8-sig"))
    result, out, _ = run("grade", "medium_01", tmp_path / "fix.py", "--json")
    assert (result, json.loads(out)["reward"]) == (code, reward)


def test_an_exported_folder_can_be_graded_and_edits_in_it_are_never_lost(run, tmp_path):
    run("tasks", "export", "cross_file_01", tmp_path)
    assert run("grade", "cross_file_01", tmp_path)[0] == 1
    run("tasks", "export", "cross_file_01", tmp_path, "--reference")
    assert run("grade", "cross_file_01", tmp_path)[0] == 0
    edited = tmp_path / min(load_task("cross_file_01").bug)
    assert "not solved (graded)" in run("grade", "cross_file_01", edited)[1]
    edited.write_text("# my work\n")
    assert run("tasks", "export", "cross_file_01", tmp_path)[0] == 2
    assert edited.read_text() == "# my work\n"


def test_build_does_the_sound_tasks_and_names_the_others(run, write_task, tasks_dir):
    write_task("good")
    write_task("harmless", buggy="def double(x):\n    return x + x\n")
    code, out, err = run("tasks", "build", tasks_dir)
    assert (code, out) == (1, "built good: the bug fails 1 of 2 visible tests\n")
    assert "harmless: no check catches the bug" in err
    code, out, err = run("tasks", "verify", "--tasks", tasks_dir)
    assert (code, out, "has not been built" in err) == (1, "1 of 2 tasks verified\n", True)


def test_verify_notices_a_wrong_answer_on_record(run, make_task, tasks_dir):
    make_task(probes="from buggy_code import double\ndef probe_five(): return double(5)")
    file = tasks_dir / "demo" / "build.json"
    file.write_text(file.read_text().replace('{"value": 10}', '{"value": 11}'))
    code, _, err = run("tasks", "verify", "--tasks", tasks_dir)
    assert (code, "the reference fails probe_five" in err) == (1, True)


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["tasks"],
        ["tasks", "list", "--split", "nothing"],
        ["tasks", "show", "medium_1"],
        ["tasks", "build", "/no/such/folder"],
        ["grade", "medium_01", "/no/such/file.py"],
        ["grade", "cross_file_01", __file__],
    ],
)
def test_bad_input_is_one_line_and_exit_2(run, arguments):
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_quick_commands_import_nothing_heavy():
    script = """
import contextlib, sys
from patchbench.cli import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
main(["tasks", "list"])
sys.exit(" ".join({"openenv", "openai", "libcst", "pytest"} & sys.modules.keys()) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
