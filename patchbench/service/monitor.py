"""What whoever runs the server sees: Prometheus metrics, and one log line a step."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from patchbench.models import PatchBenchAction
from patchbench.verdict import Status

BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)
UNGRADED = ("lookup", "command", "ungraded_edit", "gave_up")

log = logging.getLogger("patchbench.steps")


def kind_of(action: PatchBenchAction) -> str:
    """What an action is counted as if its answer has no status."""
    if action.bash is not None:
        return "command"
    if action.read is not None or action.search is not None:
        return "lookup"
    if action.give_up:
        return "gave_up"
    return "patch" if action.grade else "ungraded_edit"


class Monitor:
    def __init__(self) -> None:
        # Not the global registry, in which a second app in one process would collide.
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        steps = Counter(
            "patchbench_steps", "Steps and batch items answered.", ["status"], registry=registry
        )
        self._steps = {status: steps.labels(status) for status in (*get_args(Status), *UNGRADED)}
        self._seconds = Histogram(
            "patchbench_grading_seconds",
            "Time from a patch to its verdict, queueing included.",
            buckets=BUCKETS,
            registry=registry,
        )
        self._command_seconds = Histogram(
            "patchbench_command_seconds",
            "Time from a command to its answer.",
            buckets=BUCKETS,
            registry=registry,
        )

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"patchbench_{name}", meaning, registry=self.registry).set_function(read)

    def record(
        self,
        episode_id: str | None,
        step: int,
        reward: float,
        info: Mapping[str, Any],
        took: float,
        kind: str,
    ) -> None:
        status = info["status"] or kind
        self._steps[status].inc()
        if kind == "patch":
            self._seconds.observe(took)
        elif kind == "command":
            self._command_seconds.observe(took)
        # A command is left out as a patch is, since it often holds one.
        log.info(
            "step episode=%s task=%s n=%d status=%s reward=%s score=%s end=%s ms=%.1f%s",
            # Quoted, so that an id with a newline or an escape code cannot forge a line.
            json.dumps(episode_id),
            json.dumps(info["task_id"]),
            step,
            status,
            reward,
            info["score"],
            info["end"] or "null",
            took * 1000,
            f" exit={info['exit_code']}" if status == "command" else "",
        )
