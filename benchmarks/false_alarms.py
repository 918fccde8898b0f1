"""Compare PatchBench's verdict with plain Python's on HumanEvalFix's references and bugs.

    python benchmarks/false_alarms.py humanevalpack.jsonl [--tasks DIR]

Plain Python runs each program and its full tests as one script, UNCONFINED but for limits on time
and memory: give this only a file that you trust. Exits 1 if any verdict differs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from patchbench import grade_patch, load_task
from patchbench.grading.grader import shared_grader

PLAIN = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (3, 3))
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
exec(sys.stdin.read(), {"__name__": "program"})
"""
KINDS = {"references": "canonical_solution", "buggy programs": "buggy_solution"}


def passes_plainly(script: str, folder: str) -> bool:
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", PLAIN]
    run = subprocess.run(command, input=script.encode(), cwd=folder, env={}, capture_output=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--tasks", help="where the file is already imported")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks = args.tasks or f"{scratch}/tasks"
        command = ["import", "humanevalfix", args.file, "--out", tasks]
        if code := subprocess.call([sys.executable, "-m", "patchbench", *command]):
            return code
        lines = args.file.read_text(encoding="utf-8-sig").split("\n")
        rows = [json.loads(line) for line in lines if line.strip()]

        # The programs come from the file, not from the tasks, so a faulty import shows too.
        def judge(case: tuple[dict[str, str], str]) -> tuple[bool, bool]:
            row, kind = case
            program = row["declaration"] + row[KINDS[kind]]
            task = load_task(f"humanevalfix_{int(row['task_id'].partition('/')[2]):03}", tasks)
            solved = grade_patch(task, program)[1]["all_tests_pass"]
            return passes_plainly(f"{program}\n{row['test']}", scratch), solved

        cases = [(row, kind) for kind in KINDS for row in rows]
        with ThreadPoolExecutor(shared_grader().workers) as pool:
            verdicts = list(pool.map(judge, cases))
    counts = {kind: Counter[tuple[bool, bool]]() for kind in KINDS}
    for (row, kind), (plain, ours) in zip(cases, verdicts, strict=True):
        counts[kind][plain, ours] += 1
        if plain != ours:
            print(f"{row['task_id']}, {KINDS[kind]}: plain Python {plain}, PatchBench {ours}")
    print("\n| | Both pass | Both fail | Only plain Python passes | Only PatchBench passes |")
    print("|---|---|---|---|---|")
    for kind, count in counts.items():
        cells = (count[True, True], count[False, False], count[True, False], count[False, True])
        print(f"| {len(rows)} {kind} | {' | '.join(map(str, cells))} |")
    return int(any(plain != ours for plain, ours in verdicts))


if __name__ == "__main__":
    sys.exit(main())
