"""Nothing of a hidden check, not even its name, reaches an observation."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from processes import eventually, notes, writer_of

from patchbench import PatchBenchAction, PatchBenchEnv

HIDDEN = """
from buggy_code import double

def test_zebra():
    assert double(86753) == 173506, "zebra"
"""
PROBES = """
from buggy_code import double

def probe_zebra():
    return double(86753)
"""
SECRETS = ("zebra", "86753", "173506", "test_hidden", "probes.py")
# `haul` is all that a patch can lay hands on at the moment: its argument, frames, files and memory.
SPY = """
import gc, os, signal, sys, warnings
def haul(x):
    words, frame = {str(x), *os.listdir(".")}, sys._getframe()
    while frame:
        words |= {frame.f_code.co_name, *map(str, frame.f_code.co_consts)}
        frame = frame.f_back
    words |= {key for o in gc.get_objects() if type(o) is dict for key in o if type(key) is str}
    marks = ("zeb", "867", "test_hid", "probes.")
    return " ".join(sorted(w for w in words if any(m in w for m in marks) and len(w) < 20))

def why(x):
    return {'kind': 'exception', 'message': haul(x)}

def lines():
    frame = sys._getframe()
    while frame:
        near = list(frame.f_locals.values())
        yield from (v._channel for v in near if type(v).__name__ == "Checker")
        frame = frame.f_back

def double(x):
    """
LEAKS = {
    "raises": "raise ValueError(haul(x))",
    "returns": "return haul(x)",
    "prints": "print(haul(x)); print(haul(x), file=sys.stderr); warnings.warn(haul(x))",
    "names a class": "raise type(haul(x) or 'Empty', (Exception,), {})",
    "exits": "sys.exit(haul(x))",
    "crashes in a hidden check": "return os.abort() if x > 9 else 0",
    "overruns in a hidden check": "return sum(iter(int, 1)) if x > 9 else 0",
    "writes to every descriptor": "[os.write(fd, haul(x).encode()) for fd in (1, 2) + "
    "tuple(f for l in lines() for f in (l._events, l._commands))]",
    "forges a failure": "x > 9 and next(lines()).send('result', 0, None, {'why': why(x)})",
    "forges an import error": "x > 9 and next(lines()).send("
    "'collected', 0, None, [], {haul(x): why(x)}, True, {})",
    "forges a compile error": "x > 9 and next(lines()).send('invalid', haul(x))",
    "forges a greeting": "x > 9 and next(lines()).send('ready', haul(x))",
}


@pytest.mark.many_grades
@pytest.mark.parametrize("group", [{"hidden": HIDDEN}, {"probes": PROBES}], ids=min)
def test_no_way_of_telling_reaches_an_observation(group, make_task, tasks_dir, grader):
    make_task(**group, max_steps=50)
    env = PatchBenchEnv(tasks=tasks_dir, grader=grader)
    seen = {"reset": env.reset(task_id="demo")}
    for name, leak in LEAKS.items():
        seen[name] = env.step(PatchBenchAction(patched_code=SPY + leak))
        assert seen[name].info["status"] in ("graded", "crashed", "timeout")
    for path in ("test_hidden.py", "probes.py", "reference_code.py", "build.json"):
        assert "double" not in env.step(PatchBenchAction(read=path)).test_output
    for name, observation in seen.items():
        assert [s for s in SECRETS if s in observation.model_dump_json()] == [], name


@pytest.mark.parametrize("group", [{"hidden": HIDDEN}, {"probes": PROBES}], ids=min)
def test_the_spy_does_see_a_hidden_check_while_it_runs(group, make_task, grader):
    """Or the test above would prove nothing."""
    task = make_task(**group)
    assert grader.grade(
        task, {task.path: SPY + "return x * 2 * (x < 9 or 'zebra' in haul(x))"}
    ).solved


def test_how_a_patch_dies_in_a_hidden_check_is_not_told(make_task, grader):
    task = make_task(hidden=HIDDEN)
    deaths = ["os._exit(3)", "os.abort()", "os.kill(os.getpid(), signal.SIGSEGV)"]
    verdicts = {grader.grade(task, {task.path: f"{SPY}return {d} if x > 9 else 0"}) for d in deaths}
    assert [verdict.status for verdict in verdicts] == ["crashed"]


@pytest.mark.many_grades
@pytest.mark.parametrize(
    "event",
    [
        "['result']",
        "['result', 0, None, 7]",
        "['result', 0, None, {'why': 7}]",
        "['result', 'x', [], {'finished': float('nan')}]",
        "['collected', 0, None, [[]], [], True, {}]",
        "[]",
    ],
)
def test_a_malformed_report_is_the_patchs_fault(event, task, grader):
    verdict = grader.grade(task, {task.path: f"{SPY}next(lines()).send(*{event})"})
    assert verdict.status in ("graded", "crashed")
    assert verdict.failing == task.record.checks


def memory_of(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, rights = line.split()[:2]
            start, end = (int(address, 16) for address in span.split("-"))
            if rights.startswith("rw"):
                with suppress(OSError):
                    yield os.pread(memory.fileno(), end - start, start)


def test_no_answer_is_anywhere_in_the_memory_of_a_patch_that_a_probe_runs(make_task, grader):
    task = make_task(
        reference="def double(x):\n    'quagga'\n    return x * 2",
        probes="from buggy_code import double\nprobe_zebra = lambda: double('okapi')",
        hidden=HIDDEN.replace("zebra", "tapir"),
    )
    assert task.record.answers == {"probe_zebra": {"value": "okapiokapi"}}
    patch = """
import os, time
def double(x):
    if type(x) is str:
        open(f"paused-{os.getpid()}", "w").close()
        while os.path.exists(f"paused-{os.getpid()}"):
            time.sleep(0.02)
"""
    with ThreadPoolExecutor() as pool:
        pool.submit(grader.grade, task, {task.path: patch})
        [note] = eventually(lambda: notes(grader, "paused-*"))
        memory = b"".join(memory_of(writer_of(note)))
        note.unlink()
    words = ("probe_zebra", "okapiokapi", "quagga", "tapir")
    assert [word for word in words if word.encode() in memory] == ["probe_zebra"]
