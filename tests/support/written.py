"""A small many-file task as an author writes it, for tests to add files to."""

import json
from unittest import mock

from patchbench import load_task
from patchbench.building import recording
from patchbench.building.folders import build_directory
from patchbench.errors import TaskError
from patchbench.grading.grader import shared_grader

RIGHT = '''def median(numbers):
    """The middle number."""
    ordered = sorted(numbers)
    low, high = (len(ordered) - 1) // 2, len(ordered) // 2
    return (ordered[low] + ordered[high]) / 2


def spread(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return max(numbers) - min(numbers)


def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result
'''
WRONG = RIGHT.replace("sorted(", "list(")
TESTS = "from stats import median\n\ndef test_unsorted():\n    assert median([3, 1, 2]) == 2\n"
FILES = {
    "task.json": json.dumps({"id": "stats", "description": "The median is wrong."}),
    "reference/stats.py": RIGHT,
    "reference/tests/test_stats.py": TESTS,
    "buggy/stats.py": WRONG,
}


def write_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def build_one(folder):
    """Build the one task in `folder`, and open it as a server would."""
    with mock.patch.object(recording, "MAX_RUNS", 1):  # Nothing here is flaky.
        [(task_id, outcome)] = build_directory(shared_grader(), folder)
    if isinstance(outcome, TaskError):
        raise outcome
    return load_task(task_id, tasks=folder)


def build_with(folder, files):
    return build_one(write_files(folder, FILES | files))
