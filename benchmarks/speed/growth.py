"""What ten times the tests, the files or the projects cost, in a project's own Python."""

from functools import partial
from itertools import cycle

from memory import mebibytes
from players import Http, serve
from workload import THIS_PYTHON, Workload, expect, median_ms, table, timed

from patchbench.grading.grader import shared_grader

STEPS = 30
# The tests, the files and the projects.
USUAL = (120, 100, 2)
GROWN = {
    "1,200 tests": (1200, 100, 2),
    "1,000 files": (120, 1000, 2),
    "20 projects": (120, 100, 20),
}


def _build(work: Workload, tests: int, files: int, number: int) -> str:
    name = f"grown_{tests}_{files}_{number}"
    head, _, body = work.task.project.support["test_code.py"].decode().partition("\n")
    copies = "".join(body.replace("def test_", f"def test_{n}_") for n in range(tests // 12))
    parts = {f"reference/part{n}.py": f"def f(x):\n    return x + {n}\n" for n in range(files)}
    imports = "".join(f"import part{n}\n" for n in range(files))
    texts = {**parts, "test_code.py": f"# {name}\n{imports}{head}{copies}"}
    if not (work.folder / "variants" / name).exists():
        task = work.variant(name, texts, THIS_PYTHON)
        expect(shared_grader().warm(task.project, task.record), "")
    return name


def _cost(work: Workload, tests: int, files: int, projects: int) -> tuple[float, float]:
    """Of right fixes over HTTP, with the projects taking turns."""
    names = [_build(work, tests, files, number) for number in range(projects)]
    shared_grader().close()
    head, _, tail = work.task.reference["buggy_code.py"].rpartition("    return ")
    with serve("--tasks", str(work.folder / "variants")) as server:
        client, times = Http(server), []
        for serial, name in zip(range(projects + STEPS), cycle(names)):
            client.reset(name)
            patch = {"buggy_code.py": f"{head}    _serial = {serial}\n    return {tail}"}
            times.append(timed(partial(lambda p: expect(client.step(files=p), 0.9375), patch)))
        return median_ms(times[projects:]), mebibytes(server.pid)


def run(work: Workload) -> None:
    usual = _cost(work, *USUAL)
    rows = [["120 tests, 100 files, 2 projects", *(f"{figure:.0f}" for figure in usual)]]
    for name, sizes in GROWN.items():
        pairs = zip(_cost(work, *sizes), usual, strict=True)
        rows.append([name, *(f"{grown:.0f} ({grown / before:.1f})" for grown, before in pairs)])
    table("Ten times as much", ["", "A step, ms", "The server, MiB"], rows)
