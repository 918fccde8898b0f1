"""Grades patches while harming the grader's own children and temp folder. Prints a tally as JSON.

Run it with TMPDIR on a small disk of its own, which it fills.
"""

import json
import logging
import os
import random
import shutil
import signal
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from processes import children

from patchbench import load_task
from patchbench.grading.grader import Grader

STEPS = 300
TEMP = Path(tempfile.gettempdir())
# So that a patch depends on its folder, the disk and the linked packages, and takes some time.
BUSY = """
def _busy():
    import tempfile, time, packaging.version
    time.sleep(0.01)
    with tempfile.TemporaryFile() as file:
        file.write(bytes(50_000))
    open(__file__).close()
_busy()
"""


def kill_children():
    for server in children(os.getpid()):
        for child in children(server):
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)


def remove(wanted):
    for top, folders, files in os.walk(TEMP):
        for path in (Path(top, name) for name in folders + files):
            with suppress(OSError):
                if wanted(path):
                    path.unlink()


def empty():
    for path in TEMP.iterdir():
        shutil.rmtree(path, ignore_errors=True)


def fill():
    assert shutil.disk_usage(TEMP).total < 2**25, "this must be a small disk"
    with suppress(OSError), open(TEMP / "filler", "wb", buffering=0) as file:
        while True:
            file.write(bytes(65536))


FAULTS = {
    "children killed": (kill_children, 40),
    "sources removed": (
        lambda: remove(lambda path: path.suffix == ".py" and not path.is_symlink()),
        20,
    ),
    "links removed": (lambda: remove(Path.is_symlink), 5),
    "temp emptied": (empty, 5),
    "disk filled": (fill, 6),
}


def main():
    logging.disable()
    draw, grader = random.Random(0), Grader(1)
    cases = []
    for task in map(load_task, ["medium_01", "cross_file_01"]):
        for sources in (task.reference, task.sources):
            patch = {**sources, **{path: sources[path] + BUSY for path in task.bug}}
            cases.append((task, patch, grader.grade(task, patch)))
    assert [verdict.solved for *_, verdict in cases] == [True, False] * 2
    plan = [name for name, (_, times) in FAULTS.items() for _ in range(times)]
    plan += [None] * (STEPS - len(plan))
    draw.shuffle(plan)
    right, wrong = 0, []
    for name in plan:
        task, patch, calm = draw.choice(cases)
        fault = threading.Timer(draw.uniform(0, 0.025), FAULTS[name][0] if name else lambda: None)
        fault.start()
        verdict = grader.grade(task, patch)
        fault.join()
        (TEMP / "filler").unlink(missing_ok=True)
        if verdict == calm:
            right += 1
        elif verdict.status != "grader_error":
            wrong.append([name, verdict.status, verdict.output[:300]])
    recovered = all(grader.grade(task, patch) == calm for task, patch, calm in cases)
    recovered &= grader.isolation() == "full"
    faults = Counter(filter(None, plan))
    print(json.dumps({"right": right, "wrong": wrong, "faults": faults, "recovered": recovered}))


if __name__ == "__main__":
    main()
