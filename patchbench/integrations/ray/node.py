"""What runs on a cluster's nodes.

Each patch is a Ray task that takes one CPU, so Ray places it, and places it again if its node
dies. The task only hands the patch to its node's one actor, which keeps the warm grader.
A shell episode is placed in the same way, and then lives in that actor.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import ray
from cachetools import TTLCache
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from patchbench import __version__
from patchbench.errors import PatchBenchError, SandboxError
from patchbench.grading.cpus import usable_cpus
from patchbench.grading.grader import Grader, Isolation
from patchbench.limits import CONCURRENT_EPISODES
from patchbench.tasks.task import Changes, Project, ReferenceRecord, Task
from patchbench.verdict import Verdict

if TYPE_CHECKING:
    from patchbench.evaluation.hosted import LocalEpisode
    from patchbench.models import PatchBenchObservation

POLL_SECONDS = 0.5
NOTE_SECONDS = 60
Progress = tuple[int, int]  # checks done, and in all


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


class ProgressBoard:
    """An actor on which nodes note how far each long suite has come, for the driver to read."""

    def __init__(self) -> None:
        self._notes: TTLCache[str, Progress] = TTLCache(math.inf, NOTE_SECONDS)

    def note(self, ticket: str, progress: Progress) -> None:
        self._notes[ticket] = progress

    def take(self, ticket: str) -> Progress | None:
        return self._notes.pop(ticket, None)


class NodeGrader:
    """The actor. It builds the virtual environments that its tasks need."""

    def __init__(self) -> None:
        self._grader = Grader()
        self._episodes: dict[str, LocalEpisode] = {}

    def prepare(self, task: ShippedTask) -> None:
        self._grader.prepare(task.open())

    def grade(
        self, task: ShippedTask, changes: Changes, board: Any, ticket: str
    ) -> tuple[Verdict, Progress | None]:
        latest, noted = None, 0.0

        def advance(done: int, total: int) -> None:
            nonlocal latest, noted
            latest = done, total
            if board and time.monotonic() - noted > POLL_SECONDS:
                noted = time.monotonic()
                board.note.remote(ticket, latest)

        verdict = self._grader.grade(task.open(), changes, on_progress=advance)
        return verdict, latest

    def start_episode(self, name: str, task: ShippedTask) -> tuple[Any, "PatchBenchObservation"]:
        """Returns this actor, to which all of the episode's moves must come."""
        from patchbench.evaluation.hosted import LocalEpisode  # It imports OpenEnv, which is slow.

        episode = self._episodes[name] = LocalEpisode(task.open(), True, self._grader)
        return ray.get_runtime_context().current_actor, episode.first

    def ask_episode(self, name: str, method: str, *arguments: Any) -> Any:
        episode = self._episodes.pop(name) if method == "close" else self._episodes[name]
        return getattr(episode, method)(*arguments)

    def isolation(self) -> Isolation:
        return self._grader.isolation()

    def close(self) -> None:
        while self._episodes:
            self._episodes.popitem()[1].close()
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
            # A command that sleeps holds a thread, and must hold up no other episode.
            max_concurrency=CONCURRENT_EPISODES + 2 * usable_cpus(),
            scheduling_strategy=NodeAffinitySchedulingStrategy(node_id, soft=False),
        )
        _actors[owner] = actor.remote()
    try:
        # `ray.get` would give the CPU back while it waits, and Ray would send this node everything.
        return getattr(_actors[owner], method).remote(*arguments).future().result()
    except ray.exceptions.RayActorError:
        del _actors[owner]
        raise
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, PatchBenchError):
            return error.cause  # As a value it reaches the driver whole, to be raised there.
        raise
