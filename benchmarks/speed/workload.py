"""The programs that every grader is given, and how times are taken and shown."""

import ast
import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path

from patchbench import load_task
from patchbench.cli import main as cli
from patchbench.tasks.index import CATALOG
from patchbench.tasks.task import Task

TASK = "medium_01"
THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
KINDS = ("solving", "failing", "mixed")
MANY_FILES = {
    "buggy_code.py": "buggy/buggy_code.py",
    "reference_code.py": "reference/buggy_code.py",
    "test_code.py": "reference/test_code.py",
}
# Does one thing, and returns the seconds of the part that counts.
Trial = Callable[[], float]


class Workload:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.task = load_task(TASK)
        self._serial = count()
        right, wrong = self.task.reference["buggy_code.py"], self.task.sources["buggy_code.py"]
        raises = right + "\n\ndef parse_row(line):\n    raise ValueError(line)\n"
        half = wrong.replace(
            'char == ",":', """char == "," and (current.count('"') != 1 or not fields):"""
        )
        self._patches = {
            "solving": [(right, 0.9375)],
            "failing": [(wrong, 0.5)],
            "mixed": [(right, 0.9375), (wrong, 0.5), (half, 0.625), (raises, 0.0)],
        }

    def patch(self, kind: str) -> tuple[str, float]:
        """A patch whose code no grader has seen before, and the reward that it must earn."""
        serial = next(self._serial)
        text, reward = self._patches[kind][serial % len(self._patches[kind])]
        return f"{text}\n_SERIAL = {serial}\n", reward

    def cases(self) -> list[tuple[str, list[str]]]:
        """The 12 tests and 8 probes as (argument, answer), for graders that take no pytest."""
        cases = []
        for node in ast.walk(ast.parse(self.task.project.support["test_code.py"])):
            if isinstance(node, ast.Compare) and isinstance(node.left, ast.Call):
                cases.append((node.left.args[0], ast.literal_eval(node.comparators[0])))
        for probe in ast.parse(self.task.project.probes).body:
            if isinstance(probe, ast.FunctionDef):
                call = next(node for node in ast.walk(probe) if isinstance(node, ast.Call))
                cases.append((call.args[0], self.task.record.answers[probe.name]["value"]))
        return [(ast.literal_eval(argument), answer) for argument, answer in cases]

    def variant(self, name: str, files: Mapping[str, str], python: str = "") -> Task:
        """`medium_01` with some files replaced, or removed if empty, built as a user's task."""
        folder = self.folder / "variants" / name
        shutil.copytree(CATALOG / "core" / TASK, folder)
        document = {"id": name, "description": "-", "reward_mode": "shaped"}
        for file, text in {**files, "task.json": json.dumps(document)}.items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(text)
            if not text:
                (folder / file).unlink()
        if python:  # Only a many-file task has a Python of its own.
            (folder / "project.json").write_text(json.dumps({"python": python}))
            for old, new in MANY_FILES.items():
                (folder / new).parent.mkdir(exist_ok=True)
                (folder / old).rename(folder / new)
        with redirect_stdout(sys.stderr):
            expect(cli(["tasks", "build", str(folder)]), 0)
        return load_task(name, tasks=folder)

    def cold_pytest(self, kind: str = "mixed") -> float:
        """What most graders do: write the files, then start pytest, in this same environment."""
        text, reward = self.patch(kind)
        started = time.perf_counter()
        folder = self.folder / f"cold{next(self._serial)}"
        folder.mkdir()
        (folder / "buggy_code.py").write_text(text)
        (folder / "test_code.py").write_bytes(self.task.project.support["test_code.py"])
        command = [sys.executable, "-m", "pytest", "-q", "--tb=short"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        expect(done.returncode, 0 if reward == 0.9375 else 1)
        return time.perf_counter() - started


def expect(got: object, wanted: object) -> None:
    if got != wanted:
        raise SystemExit(f"a wrong result, so the times mean nothing: {got!r}, not {wanted!r}")


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def in_rounds(trials: Mapping[str, tuple[Trial, int]], rounds: int) -> dict[str, list[float]]:
    """Each trial, back to back, so many times a round. Rounds spread drift over all alike."""
    times: dict[str, list[float]] = {name: [] for name in trials}
    for trial, _ in trials.values():
        trial()
    for _ in range(rounds):
        for name, (trial, repeats) in trials.items():
            times[name] += [trial() for _ in range(repeats)]
    return times


def median_ms(times: Sequence[float]) -> float:
    return statistics.median(times) * 1000


def percentile_ms(times: Sequence[float], percent: int) -> float:
    return sorted(times)[len(times) * percent // 100] * 1000


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n## {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)
