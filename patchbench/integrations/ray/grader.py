"""The driver's side: a grader whose workers are a cluster's CPUs."""

import logging
import threading
import uuid
import weakref
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any

import ray

from patchbench import __version__, patches
from patchbench.errors import InputError, SandboxError
from patchbench.grading.grader import Grader, Isolation
from patchbench.integrations.ray.node import ShippedTask, actor_name, ask_this_node
from patchbench.limits import RAY_RETRIES, WALL_SECONDS
from patchbench.patches import Info, Patch
from patchbench.tasks.task import Changes, ReferenceRecord, Task
from patchbench.verdict import Verdict

# Patches under way for each CPU: enough to hide the round trip and to show an autoscaler demand.
BACKLOG = 3

log = logging.getLogger("patchbench")


class RayGrader(Grader):
    """Grades on the cluster that this process is connected to, with one warm grader a node.

    Thread-safe. Nodes need PatchBench installed, but not the tasks.
    """

    def __init__(self) -> None:
        if not ray.is_initialized():
            raise InputError('not connected to Ray; use `with connect("local"):` or ray.init()')
        super().__init__(max(1, int(ray.cluster_resources().get("CPU", 0))))
        self._job = _job()
        self._name = uuid.uuid4().hex
        self._shipping = threading.Lock()
        self._shipped: weakref.WeakKeyDictionary[ReferenceRecord, Any] = weakref.WeakKeyDictionary()
        _graders.add(self)
        self._task = ray.remote(ask_this_node).options(
            num_cpus=1, max_retries=RAY_RETRIES, retry_exceptions=[ray.exceptions.RayActorError]
        )

    @property
    def connected(self) -> bool:
        """Whether this process is still connected as it was when this grader was made."""
        return bool(ray.is_initialized()) and _job() == self._job

    @property
    def client_share(self) -> int:
        # Asked afresh, since nodes come and go.
        return BACKLOG * max(1, int(ray.cluster_resources().get("CPU", 0)))

    def grade(
        self,
        task: Task,
        sources: Changes,
        client: Hashable = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Verdict:
        """The verdict that a local grader gives; `grader_error` if the cluster fails for good."""
        try:
            verdict: Verdict = self._ask("grade", self._ship(task), dict(sources))
        except SandboxError as error:
            log.error("grading %s failed: %s", task.id, error)
            return Verdict("grader_error", output=f"The grader failed, not the patch: {error}")
        return verdict

    def isolation(self) -> Isolation:
        """That of whichever node Ray picks. Raises SandboxError if it cannot grade."""
        level: Isolation = self._ask("isolation")
        return level

    def close(self) -> None:
        """Stop the nodes' graders. A later grade starts them anew."""
        super().close()
        owner, self._name = self._name, uuid.uuid4().hex
        for node in ray.nodes() if self.connected else ():
            # A node that graded nothing has no actor, and a dead one has nothing to stop.
            with suppress(ValueError, ray.exceptions.RayError):
                actor = ray.get_actor(actor_name(owner, node["NodeID"]))
                # Killed at once, it would leave its temp folders behind.
                ray.wait([actor.close.remote()], timeout=WALL_SECONDS)
                ray.kill(actor)

    def _check_connected(self) -> None:
        # Any call to Ray would otherwise start a cluster of its own.
        if not self.connected:
            raise SandboxError("the connection to Ray was closed; make a new RayGrader")

    def _ship(self, task: Task) -> ShippedTask:
        self._check_connected()
        with self._shipping:
            if task.record not in self._shipped:
                self._shipped[task.record] = ray.put((task.project, task.record))
            return ShippedTask.of(task, self._shipped[task.record])

    def _ask(self, method: str, *arguments: Any) -> Any:
        self._check_connected()
        try:
            return ray.get(self._task.remote(self._name, __version__, method, *arguments))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2][:300]
            if "No module named 'patchbench" in str(error):
                cause = "a node lacks PatchBench; install it on every node"
            raise SandboxError(f"Ray could not run the grader: {cause}") from None


def _job() -> tuple[str, str]:
    context = ray.get_runtime_context()
    return context.get_node_id(), context.get_job_id()


_graders: set[RayGrader] = set()
_lock = threading.Lock()
_shared: RayGrader | None = None


def close_graders() -> None:
    while _graders:
        _graders.pop().close()


def shared_ray_grader() -> RayGrader:
    """The one for the present connection, so that the nodes stay warm between batches."""
    global _shared
    with _lock:
        if _shared is None or not _shared.connected:
            _shared = RayGrader()
        return _shared


def grade_many(
    items: Iterable[tuple[Task | str, Patch]], reward_mode: str | None = None
) -> list[tuple[float, Info]]:
    """As `patchbench.grade_many`, on the cluster that this process is connected to."""
    return patches.grade_batch(shared_ray_grader(), items, reward_mode)
