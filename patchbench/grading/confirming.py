"""Running every check, once a selection of them has passed."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from patchbench.backends.interface import CheckJob, Outcomes
from patchbench.verdict import Checks

Run = Callable[[CheckJob], Outcomes]


def confirm(run: Run, job: CheckJob, checks: Checks, spare_cpu: bool) -> Outcomes:
    """With a CPU to spare, the hidden tests run beside the others if they need a child anyway.

    Two children that live at once could signal to each other, so only their passing is believed.
    Text for the agent always comes from a run in the usual order.
    """
    job = replace(job, checks=checks)
    parts = replace(checks, hidden=frozenset()), Checks(hidden=checks.hidden)
    if (
        spare_cpu
        and all(parts)
        and job.project.hidden_tests_apart
        and _pass_at_once(run, job, parts)
    ):
        return Outcomes(asked=checks, passed=checks)
    return run(job)


def _pass_at_once(run: Run, job: CheckJob, parts: tuple[Checks, Checks]) -> bool:
    ended = dict.fromkeys(parts, 0)

    def passes(part: Checks) -> bool:
        def on_progress(done: int, _: int) -> None:
            ended[part] = done
            if job.on_progress:
                job.on_progress(sum(ended.values()), sum(map(len, parts)))

        outcomes = run(replace(job, checks=part, on_progress=on_progress))
        return outcomes.status == "graded" and outcomes.passed == part

    with ThreadPoolExecutor(1) as pool:
        hidden = pool.submit(passes, parts[1])
        return passes(parts[0]) & hidden.result()
