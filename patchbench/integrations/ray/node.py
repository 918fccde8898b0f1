"""What runs on a cluster's nodes.

Each patch is a Ray task that takes one CPU, so Ray places it, and places it again if its node
dies. The task only hands the patch to its node's one actor, which keeps the warm grader.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from patchbench import __version__
from patchbench.errors import SandboxError
from patchbench.grading.cpus import usable_cpus
from patchbench.grading.grader import Grader, Isolation
from patchbench.tasks.task import Project, ReferenceRecord, Task
from patchbench.verdict import Verdict


@dataclass(frozen=True)
class ShippedTask:
    """A task in transit. Its project, which is large and shared, travels to each node once."""

    shared: Any  # a Ray reference to (project, record)
    own: Mapping[str, Any]

    @classmethod
    def of(cls, task: Task, shared: Any) -> Self:
        names = {field.name for field in fields(Task)} - {"project", "record"}
        return cls(shared, {name: getattr(task, name) for name in names})

    def open(self) -> Task:
        project, record = _fetch(self.shared)
        return Task(project=project, record=record, **self.own)


@lru_cache(maxsize=64)
def _fetch(shared: Any) -> tuple[Project, ReferenceRecord]:
    project, record = ray.get(shared)
    return project, record


class NodeGrader:
    """The actor."""

    def __init__(self) -> None:
        self._grader = Grader()

    def grade(self, task: ShippedTask, sources: Mapping[str, str]) -> Verdict:
        return self._grader.grade(task.open(), sources)

    def isolation(self) -> Isolation:
        return self._grader.isolation()

    def close(self) -> None:
        self._grader.close()


def actor_name(owner: str, node_id: str) -> str:
    return f"patchbench-{owner}-{node_id}"


_actors: dict[str, Any] = {}  # An actor lives only while someone holds it.


def ask_this_node(owner: str, version: str, method: str, *arguments: Any) -> Any:
    """The Ray task: call a method of this node's actor, which is started if need be."""
    if version != __version__:
        raise SandboxError(f"a node has PatchBench {__version__}; install {version} there")
    if owner not in _actors:
        node_id = ray.get_runtime_context().get_node_id()
        actor = ray.remote(NodeGrader).options(
            name=actor_name(owner, node_id),
            get_if_exists=True,
            num_cpus=0,
            max_concurrency=2 * usable_cpus(),
            scheduling_strategy=NodeAffinitySchedulingStrategy(node_id, soft=False),
        )
        _actors[owner] = actor.remote()
    try:
        # `ray.get` would give the CPU back while it waits, and Ray would send this node everything.
        return getattr(_actors[owner], method).remote(*arguments).future().result()
    except ray.exceptions.RayActorError:
        del _actors[owner]
        raise
