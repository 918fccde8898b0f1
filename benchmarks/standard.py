"""Holds the forged tasks of a directory to the forge's standard, without the forge's own checks.

python benchmarks/standard.py DIR [--sample N]

Every task is linted. A sample is also graded, and its scripts are run by a plain Python.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pytest_peer import PlainPytest

from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task

REPORT = re.compile(r"^(`{3,})python\n(.*?)^\1\n\nExpected: (.*?)\nActual: (.*?)\n\n", re.S | re.M)
FINDING = re.compile(r"^(\S+):\d+:\d+: (\S+)", re.M)
# The ignored rules depend on the folders, which here hold only some of a project's files.
RUFF = "check --select=ALL --ignore=INP001,N999,I001 --preview --isolated --no-cache --exit-zero"


def marked(tasks: Sequence[Task]) -> Iterator[str]:
    """The broken files in which some rule of ruff's finds more than in their reference."""
    pairs = [(task, path) for task in tasks for path in task.bug]
    texts = {f"{task.id}/{path}": task.bug[path] or "" for task, path in pairs}
    texts |= {f"right/{path}": task.reference[path] for task, path in pairs}
    command = [sys.executable, "-m", "ruff", *RUFF.split(), "--output-format=concise"]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8", newline="")
        done = subprocess.run(
            [*command, *texts], cwd=folder, capture_output=True, encoding="utf-8", check=True
        )
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, rule in FINDING.findall(done.stdout):
        found[name][rule] += 1
    if not found.keys() & texts.keys():
        yield f"{tasks[0].program}: ruff's output was not understood"
    for task, path in pairs:
        if new := found[f"{task.id}/{path}"] - found[f"right/{path}"]:
            yield f"{task.id}: {path} adds {' '.join(new)}"


def in_two_splits(tasks: Sequence[Task]) -> Iterator[str]:
    splits = defaultdict(set)
    for task in tasks:
        for mutation in task.origin["mutations"]:
            splits[mutation["function"]].add(task.split)
    yield from (f"{place} is in two splits" for place, names in splits.items() if len(names) > 1)


def untrue(task: Task, plain: PlainPytest) -> Iterator[str]:
    if shared_grader().grade(task, {}) != task.baseline:
        yield f"{task.id}: the bug does not fail as recorded"
    if not (report := REPORT.search(task.report)):
        return
    _, script, expected, actual = report.groups()
    broken = {path: text or "" for path, text in task.bug.items()}
    for files, said in (({}, expected), (broken, actual)):
        code, output = plain.script(script, files)
        if said.startswith("raises "):
            error = re.escape(said.split()[1].rstrip(":"))
            holds = bool(code and re.search(rf"^([\w.<>]+\.)?{error}(:|$)", output, re.M))
        else:
            holds = not code and (said == "no exception" or output.strip().endswith(said))
        if not holds:
            yield f"{task.id}: the report says {said!a}, and the script gives {output[-200:]!a}"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("tasks", type=Path, metavar="DIR")
    parser.add_argument("--sample", type=int, default=200)
    arguments = parser.parse_args()
    index = open_index(arguments.tasks)
    entries = [entry for entry in index.entries() if entry.split.startswith("forged_")]
    drawn = random.Random(0).sample(entries, min(arguments.sample, len(entries)))
    sample = {entry.id for entry in drawn}

    def audit(program: str) -> Counter[str]:
        tasks = [index.load(entry.id) for entry in entries if entry.program == program]
        faults = [*marked(tasks), *in_two_splits(tasks)]
        if tried := [task for task in tasks if task.id in sample]:
            with PlainPytest(tried[0]) as plain:
                faults += [fault for task in tried for fault in untrue(task, plain)]
        counts = Counter(tasks=len(tasks), tried=len(tried), faults=len(faults))
        counts.update(task.difficulty for task in tasks)
        counts["with a script"] = sum(bool(REPORT.search(task.report)) for task in tasks)
        counts["with several bugs"] = sum(task.origin["bugs"] > 1 for task in tasks)
        print("\n  ".join([_line(program, counts), *faults]), flush=True)
        return counts

    total: Counter[str] = Counter()
    with ThreadPoolExecutor(shared_grader().workers) as pool:
        for counts in pool.map(audit, sorted({entry.program for entry in entries})):
            total.update(counts)
    print(_line("all", total))
    sys.exit(bool(total["faults"]) or not entries)


def _line(name: str, counts: Counter[str]) -> str:
    return f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in counts.items())


if __name__ == "__main__":
    main()
