"""An observation as a model should see it."""

import re

from patchbench.limits import FREE_LOOKUPS, IGNORED_SHOWN, PATHS_SHOWN
from patchbench.models import PatchBenchObservation
from patchbench.text import one_line

SYSTEM_PROMPT = (
    "You are an expert Python developer who repairs broken programs. Find the cause of the "
    "failures and fix it without breaking what works. Hidden checks test the described behaviour "
    "too, so special cases for the visible tests will not help. Tests cannot be edited. Give "
    "exactly one action in each reply."
)

SHELL_SYSTEM_PROMPT = (
    "You are an expert Python developer who repairs broken programs, working in a shell in the "
    "project's folder. Explore, reproduce the failure, fix its cause without breaking what works, "
    "check your fix, and then submit. Hidden checks test the described behaviour too, so special "
    "cases for the visible tests will not help, and changes to tests or their settings are left "
    "out when your work is graded. Give exactly one action in each reply."
)

SHELL_ANSWER = """\
Reply with exactly one action. To run a command, send one block like this:

```bash
python -m pytest -x -q
```

Each command runs in a new shell in the project's folder, with no input and no network. Files \
last; variables, `cd` and background processes do not. Change files with commands, such as \
`sed -i` or `cat > path <<'EOF'`. Commands cost no step.

When you are done, send the line SUBMIT and nothing else. It grades the files as they stand, and \
costs a step. So does a diff or a SEARCH/REPLACE block, which is applied and graded at once. To \
stop without a fix, send the line GIVE UP"""

ONE_FILE_ANSWER = """\
Reply with the whole corrected {path} in one ```python code block, leaving nothing out.
Or reply with just one line: `READ: path` to see a file, or `GIVE UP` to stop."""

MANY_FILE_ANSWER = f"""\
Reply with exactly one action. To look around, send one of these lines (the first {FREE_LOOKUPS} \
cost no step):

READ: path/to/file.py
READ: path/to/file.py:40-120
SEARCH: literal text

To change the code, send one or more blocks like this. Each SEARCH part must be whole lines that \
match exactly one place in its file, indentation included and line numbers left out:

path/to/file.py
<<<<<<< SEARCH
the lines as they are
=======
the lines as they should be
>>>>>>> REPLACE

A unified diff works too, as does a whole file in a code block under its path. To stop, send the \
line GIVE UP"""

OUTCOMES = {
    "graded": "Your patch was applied and tested.",
    "invalid_python": "Your patch is not valid Python, so the code is unchanged.",
    "bad_edit": "Your reply could not be applied, so the code is unchanged.",
    "timeout": "Your patch was applied, but it ran out of time.",
    "crashed": "Your patch was applied, but it killed the test process.",
    "grader_error": "The grader failed through no fault of yours. Send the patch again.",
}


def render(obs: PatchBenchObservation, *, shell: bool = False) -> str:
    """All that a model needs for its next action, with no earlier message to lean on."""
    parts = [f"# Task\n\n{obs.task_description}", _files(obs)]
    if obs.path is not None:
        parts.append(f"# Current {obs.path}\n\n{_fenced(obs.buggy_code, 'python')}")
    parts.append(f"# Where things stand\n\n{_standing(obs)}")
    if not obs.done:
        how = MANY_FILE_ANSWER if obs.path is None else ONE_FILE_ANSWER.format(path=obs.path)
        parts.append(f"# How to answer\n\n{SHELL_ANSWER if shell else how}")
    return "\n\n".join(parts)


def render_feedback(obs: PatchBenchObservation) -> str:
    """Only what the last action brought about, for a conversation that began with `render`."""
    if obs.info.get("status") is None and not obs.done:
        output = _fenced(obs.test_output) if obs.test_output.strip() else "There was no output."
        return "\n\n".join(filter(None, [_exit_code(obs), output, _steps(obs)]))
    return _standing(obs)


def _files(obs: PatchBenchObservation) -> str:
    # Python files first, so that a heap of data files cannot push them off the list.
    paths = sorted(obs.paths, key=lambda path: (not path.endswith(".py"), path))
    rows = paths[:PATHS_SHOWN]
    if len(paths) > PATHS_SHOWN:
        rows.append(f"... and {len(paths) - PATHS_SHOWN} more; read a folder to list its files")
    return "# Files\n\n" + "\n".join(rows)


def _standing(obs: PatchBenchObservation) -> str:
    info = obs.info
    visible = info.get("tests_passing", 0) + info.get("tests_failing", 0)
    counts = []
    if visible:
        counts.append(f"Visible tests passing: {info['tests_passing']} of {visible}.")
    if info.get("hidden_total"):
        counts.append(f"Hidden checks passing: {info['hidden_passing']} of {info['hidden_total']}.")
    parts = [
        OUTCOMES.get(info.get("status") or "", ""),
        _left_out(info.get("ignored") or []),
        " ".join(counts),
        obs.failing_tests.strip(),
        _exit_code(obs),
        f"Output:\n{_fenced(obs.test_output)}" if obs.test_output.strip() else "",
        _steps(obs),
    ]
    return "\n\n".join(part for part in parts if part)


def _exit_code(obs: PatchBenchObservation) -> str:
    code = obs.info.get("exit_code")
    return "" if code is None else f"The command exited with code {code}."


def _left_out(paths: list[str]) -> str:
    more = f" and {len(paths) - IGNORED_SHOWN} more" if len(paths) > IGNORED_SHOWN else ""
    listed = ", ".join(one_line(path) for path in paths[:IGNORED_SHOWN]) + more
    return f"Changes to these paths do not count, and were left out: {listed}." if paths else ""


def _steps(obs: PatchBenchObservation) -> str:
    if obs.done:
        return f"The episode is over: {str(obs.info.get('end')).replace('_', ' ')}."
    return f"Steps left: {obs.max_steps - obs.step_number} of {obs.max_steps}."


def _fenced(text: str, language: str = "text") -> str:
    # Longer than any run of backticks inside, so that the text cannot close it.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}{language}\n" + text.removesuffix("\n") + f"\n{fence}"
