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
from patchbench.errors import InputError, PatchBenchError, SandboxError
from patchbench.grading.grader import Grader, Isolation
from patchbench.integrations.ray.node import (
    POLL_SECONDS,
    Progress,
    ProgressBoard,
    ShippedTask,
    actor_name,
    ask_this_node,
)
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
        self._prepared: weakref.WeakSet[ReferenceRecord] = weakref.WeakSet()
        self._wanted: dict[str, Hashable] = {}  # the client of each grade that is under way
        self._board: Any = None
        retry = {"max_retries": RAY_RETRIES, "retry_exceptions": [ray.exceptions.RayActorError]}
        task = ray.remote(ask_this_node)
        self._tasks = {
            placing: task.options(num_cpus=1, scheduling_strategy=placing, **retry)
            for placing in ("DEFAULT", "SPREAD")
        }

    @property
    def connected(self) -> bool:
        """Whether this process is still connected as it was when this grader was made."""
        return bool(ray.is_initialized()) and _job() == self._job

    @property
    def client_share(self) -> int:
        # Asked afresh, since nodes come and go.
        return BACKLOG * max(1, int(ray.cluster_resources().get("CPU", 0)))

    def prepare(self, task: Task) -> None:
        """Have a node build what the task runs in. The others do when they first grade it.

        Raises:
            UnmetNeedError: if that node cannot grade the task.
        """
        if task.project.lock and task.record not in self._prepared:
            self.ask_a_node("prepare", self.ship(task))
            self._prepared.add(task.record)

    def grade(
        self,
        task: Task,
        sources: Changes,
        client: Hashable = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Verdict:
        """The verdict that a local grader gives; `grader_error` if the cluster fails for good."""
        ticket = uuid.uuid4().hex
        self._wanted[ticket] = client
        try:
            shipped = self.ship(task)
            board = self._progress_board() if on_progress and task.project.lock else None
            answer = self._send("grade", shipped, dict(sources), board, ticket)
            while not ray.wait([answer], timeout=POLL_SECONDS)[0]:
                if ticket not in self._wanted:
                    ray.cancel(answer)
                    return Verdict("grader_error", output="The caller stopped waiting.")
                with suppress(ray.exceptions.RayError):  # The verdict does not depend on it.
                    note = board and ray.get(board.take.remote(ticket), timeout=POLL_SECONDS)
                    if note and on_progress:
                        on_progress(*note)
            graded: tuple[Verdict, Progress | None] = _result(answer)
        except SandboxError as error:
            log.error("grading %s failed: %s", task.id, error)
            return Verdict("grader_error", output=f"The grader failed, not the patch: {error}")
        finally:
            self._wanted.pop(ticket, None)
        if on_progress and graded[1]:
            on_progress(*graded[1])
        return graded[0]

    def abandon(self, client: Hashable) -> None:
        for ticket, owner in list(self._wanted.items()):
            if owner == client:
                self._wanted.pop(ticket, None)

    def isolation(self) -> Isolation:
        """That of whichever node Ray picks. Raises SandboxError if it cannot grade."""
        level: Isolation = self.ask_a_node("isolation")
        return level

    def close(self) -> None:
        """Stop the nodes' graders. A later grade starts them anew."""
        super().close()
        self._board = None  # An actor ends with the last reference to it.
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

    def ship(self, task: Task) -> ShippedTask:
        self._check_connected()
        with self._shipping:
            if task.record not in self._shipped:
                self._shipped[task.record] = ray.put((task.project, task.record))
            return ShippedTask.of(task, self._shipped[task.record])

    def ask_a_node(self, method: str, *arguments: Any) -> Any:
        """Call a method of `NodeGrader` on a node. Such calls are spread over the cluster."""
        return _result(self._send(method, *arguments, placing="SPREAD"))

    def _send(self, method: str, *arguments: Any, placing: str = "DEFAULT") -> Any:
        self._check_connected()
        return self._tasks[placing].remote(self._name, __version__, method, *arguments)

    def _progress_board(self) -> Any:
        with self._shipping:
            if self._board is None:
                self._board = ray.remote(ProgressBoard).options(num_cpus=0).remote()
            return self._board


def _result(answer: Any) -> Any:
    try:
        result = ray.get(answer)
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2][:300]
        if "No module named 'patchbench" in str(error):
            cause = "a node lacks PatchBench; install it on every node"
        raise SandboxError(f"Ray could not run the grader: {cause}") from None
    if isinstance(result, PatchBenchError):
        raise result
    return result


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
