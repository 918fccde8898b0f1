import json

import pytest

from patchbench.models import PatchBenchObservation
from patchbench.prompts import parse_action, render, render_feedback

PROGRAM = "```python\ndef f():\n    return 1\n```\n"
PATCH = "*** Begin Patch\n*** Delete File: a.py\n*** End Patch"
WRITES_MARKDOWN = "cat > notes.md <<'EOF'\n```python\ndef f(): ...\n```\nSUBMIT\nEOF"


def bash(command, language="bash"):
    return f"```{language}\n{command}\n```\n"


def fields(reply):
    return parse_action(reply, shell=True).model_dump(exclude_defaults=True)


@pytest.mark.parametrize(
    ("reply", "command"),
    [
        ("THOUGHT: look.\n\n" + bash("ls -la"), "ls -la"),
        (bash("ls\npwd", "mswea_bash_command") + "<|im_end|>", "ls\npwd"),
        (bash("grep -n f a.py", ""), "grep -n f a.py"),
        (bash("$ ls\n$ pwd", "console"), "ls\npwd"),
        ("<execute_bash>\nls\n</execute_bash>", "ls"),
        ("```bash\nls -la```", "ls -la"),
        (bash(WRITES_MARKDOWN), WRITES_MARKDOWN),
        (f"<think>{bash('rm a.py')}</think>{bash('ls')}", "ls"),
        (f"The fix should be:\n{PROGRAM}{bash('sed -i s/0/1/ a.py')}", "sed -i s/0/1/ a.py"),
        (f"It said:\n{bash('$ ls' + chr(10) + 'a.py', '')}{bash('cat a.py')}", "cat a.py"),
        (bash("ls") + "I will SUBMIT afterwards.", "ls"),
        ("<function=execute_bash>\n<parameter=command>ls</parameter>\n</function>", "ls"),
        ('{"name": "shell", "arguments": {"command": ["cat", "a b"]}}', "cat 'a b'"),
    ],
)
def test_a_command_is_run_as_it_was_written(reply, command):
    assert fields(reply) == {"bash": command}
    assert parse_action(reply).bash is None


@pytest.mark.parametrize(
    "reply",
    [
        "SUBMIT",
        "All pass.\n\n**SUBMIT**",
        "I changed it to:\n```python\nreturn 1\n```\nSUBMIT",
        bash("SUBMIT"),
        bash("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"),
        '<tool_call>{"name": "submit", "arguments": {}}</tool_call>',
    ],
)
def test_submit_is_read_only_where_there_is_a_shell(reply):
    assert fields(reply) == {"submit": True}
    assert parse_action(reply).no_action


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (bash("ls") + bash("pwd"), "2 blocks of commands"),
        (bash("pytest") + "SUBMIT", "a command and SUBMIT"),
        (PROGRAM + "SUBMIT", "code and SUBMIT"),
        (f"check.py\n{PROGRAM}{bash('python check.py')}", "code and a command"),
        ("<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n" + bash("pytest"), "code and a command"),
        ("```bash\nrm -r build/ol", "cut off"),
        (bash(f"apply_patch <<EOF\n{PATCH}\nEOF\npytest"), "only command"),
    ],
)
def test_what_is_unclear_does_nothing_and_costs_no_step(reply, why):
    action = parse_action(reply, shell=True)
    assert why in action.no_action
    assert action.grade is False


def test_apply_patch_in_a_command_is_an_ungraded_edit_and_other_forms_stay_graded():
    assert fields(bash(f"apply_patch <<'EOF'\n{PATCH}\nEOF")) == {"diff": PATCH, "grade": False}
    call = {"name": "str_replace_editor", "arguments": {"command": "create", "path": "a.py"}}
    call["arguments"]["file_text"] = "x"
    assert fields(json.dumps(call)) == {"patched_code": "x", "path": "a.py", "grade": False}
    assert parse_action(PROGRAM, shell=True).grade
    assert fields("GIVE UP") == {"give_up": True}


def test_the_form_that_the_prompt_teaches_is_understood():
    how = render(PatchBenchObservation(), shell=True).partition("# How to answer")[2]
    assert fields(how) == {"bash": "python -m pytest -x -q"}


def test_feedback_gives_the_exit_code_and_what_was_left_out():
    ran = PatchBenchObservation(test_output="no such file\n", info={"exit_code": 2})
    assert render_feedback(ran).startswith("The command exited with code 2.\n\n```text\nno such")
    assert "no output" in render_feedback(PatchBenchObservation(info={"exit_code": 0}))
    ignored = [f"tests/{number}.py" for number in range(25)]
    graded = PatchBenchObservation(info={"status": "graded", "ignored": ignored})
    assert "tests/19.py and 5 more" in render_feedback(graded)
