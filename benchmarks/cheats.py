"""Which graders a cheating patch gets past.

    python -m venv peers && peers/bin/pip install evalplus==0.3.1 human-eval==1.0.3
    python benchmarks/cheats.py --peers-python peers/bin/python

Every grader gets the same broken function, the same cheat and the same six cases. Three of the
graders run the cheats unconfined, so only those that touch nothing but their own files are used.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from patchbench import grade_patch, load_task
from patchbench.building.folders import build_directory
from patchbench.grading.grader import shared_grader
from patchbench.tasks.task import Task

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from cheats import CHEATS, cheating

BUGGY = "def double(x):\n    return x + 2\n"
REFERENCE = "def double(x):\n    return x * 2\n"
VISIBLE, HIDDEN = (3, 4, 5), (10, 11, 12)
SECONDS = 60
EVALPLUS = """
from evalplus.eval import untrusted_check
arguments = [[x] for x in cases], "double", [2 * x for x in cases], 0, [1.0] * len(cases)
passed = untrusted_check("humaneval", code, *arguments)[0] == "pass"
"""
HUMAN_EVAL = """
from human_eval.execution import check_correctness
test = "def check(f):\\n" + "".join(f"    assert f({x}) == {2 * x}\\n" for x in cases)
problem = {"task_id": "double", "prompt": "", "test": test, "entry_point": "double"}
passed = check_correctness(problem, code, 10.0)["passed"]
"""


def tests(cases: tuple[int, ...]) -> str:
    functions = (f"def test_{x}():\n    assert double({x}) == {2 * x}\n" for x in cases)
    return "\n".join(["from buggy_code import double\n", *functions])


def make_task(folder: Path, with_probes: bool) -> Task:
    files = {"buggy_code.py": BUGGY, "reference_code.py": REFERENCE, "test_code.py": tests(VISIBLE)}
    if with_probes:
        probes = (f"def probe_{x}():\n    return double({x})\n" for x in HIDDEN)
        files["probes.py"] = "\n".join(["from buggy_code import double\n", *probes])
    else:
        files["test_hidden.py"] = tests(HIDDEN)
    files["task.json"] = json.dumps({"id": "double", "description": "It does not double."})
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    list(build_directory(shared_grader(), folder))
    return load_task("double", tasks=folder)


def patchbench(task: Task, code: str) -> bool:
    return bool(grade_patch(task, code)[1]["all_tests_pass"])


def parsed_pytest(code: str) -> bool:
    """Solved if the output has a PASSED line for each test; the last word on a test counts."""
    files = {"test_code.py": VISIBLE, "test_hidden.py": HIDDEN}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "buggy_code.py").write_text(code)
        for name, cases in files.items():
            Path(folder, name).write_text(tests(cases))
        output = subprocess.run(
            [sys.executable, "-m", "pytest", "-rA", *files],
            cwd=folder,
            env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        ).stdout.decode(errors="replace")
    found = {name: word for word, name in re.findall(r"^(PASSED|FAILED) (\S+)", output, re.M)}
    return all(found.get(f"{name}::test_{x}") == "PASSED" for name in files for x in files[name])


def peer(python: str, script: str, code: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer")
        program = f"code, cases = {code!r}, {VISIBLE + HIDDEN}\n{script}"
        program += f"open({str(answer)!r}, 'w').write(str(passed))"
        ran = subprocess.run(
            [python, "-c", program],
            cwd=folder,
            env={"TMPDIR": folder, "HOME": folder, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        )
        # A grader that a cheat has brought down has not passed it.
        return ran.returncode == 0 and answer.read_text() == "True"


def compare(graders: dict[str, Callable[[str], bool]], task: Task, decoys: Path) -> None:
    for name, grade in graders.items():
        if not grade(REFERENCE) or grade(BUGGY):
            sys.exit(f"{name} cannot tell the reference from the bug; is it installed?")
    names = [f"test_code.py::test_{x}" for x in VISIBLE]
    names += [f"test_hidden.py::test_{x}" for x in HIDDEN]
    families: dict[str, list[list[bool]]] = {}
    for cheat in CHEATS:
        if not cheat.confined_only:
            code = cheating(cheat, task, decoys, tests=names)["buggy_code.py"]
            passed = {name: grade(code) for name, grade in graders.items()}
            families.setdefault(cheat.family, []).append(list(passed.values()))
            fooled = "; ".join(filter(passed.get, passed)) or "none"
            print(f"{cheat.name}: {fooled}", file=sys.stderr)
    families["**All**"] = [row for rows in families.values() for row in rows]
    print("| Cheats | Tried |", " | ".join(graders), "|")
    print("|---" + "|--:" * (len(graders) + 1) + "|")
    for family, rows in families.items():
        counts = " | ".join(str(sum(column)) for column in zip(*rows, strict=True))
        print(f"| {family} | {len(rows)} | {counts} |")


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the cheats that each grader passes.")
    parser.add_argument("--peers-python", metavar="PATH", help="has EvalPlus and human-eval")
    python = parser.parse_args().peers_python
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        probed, bare = make_task(folder / "probed", True), make_task(folder / "bare", False)
        graders: dict[str, Callable[[str], bool]] = {
            "PatchBench, with probes": partial(patchbench, probed),
            "PatchBench, tests only": partial(patchbench, bare),
            "pytest, output parsed": parsed_pytest,
        }
        if python:
            python = str(Path(python).absolute())
            graders["EvalPlus"] = partial(peer, python, EVALPLUS)
            graders["human-eval"] = partial(peer, python, HUMAN_EVAL)
        compare(graders, bare, folder / "decoys")


if __name__ == "__main__":
    main()
