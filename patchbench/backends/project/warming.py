"""Decides which projects are kept warm: those whose reference has passed every check that way."""

import logging
import threading
from dataclasses import dataclass, field, replace
from functools import partial

from cachetools import LRUCache

from patchbench import limits
from patchbench.backends.compiled import CompiledProject
from patchbench.backends.interface import IMPORT, Background, CheckJob, Outcomes
from patchbench.backends.project.pool import BUDGET_VARIABLE, KeeperPool, budget_bytes
from patchbench.backends.project.skeleton import NotWarm, Skeleton
from patchbench.backends.project.starter import Starter
from patchbench.backends.project.warm import WarmProject
from patchbench.backends.project.warm_commands import FittingFiles
from patchbench.errors import SandboxError

TRIAL_AFTER_JOBS = 4  # A trial costs more than a whole suite, which one prediction would not repay.
_PROJECTS = 256

log = logging.getLogger("patchbench")


@dataclass
class _State:
    skeleton: Skeleton | None  # only one that has passed its trial
    why_not: str = ""
    jobs: int = 0
    trial: threading.Lock = field(default_factory=threading.Lock)


class Warming:
    def __init__(self) -> None:
        self._pool, self._fitting = KeeperPool(budget_bytes()), FittingFiles()
        self._lock = threading.Lock()
        self._states: LRUCache[str, _State] = LRUCache(_PROJECTS)
        self._background = Background()

    def run(self, starter: Starter, compiled: CompiledProject, job: CheckJob) -> Outcomes | None:
        """None if the job must run in new processes."""
        if not self._pool.budget:
            return None
        state = self._state(starter, compiled)
        if state.skeleton:
            try:
                return WarmProject(
                    starter, compiled, state.skeleton, self._pool, self._fitting
                ).run(job)
            except (NotWarm, SandboxError) as error:
                log.debug("starting new processes for this patch, because %s", error)
        elif not (state.why_not or job.for_author):
            state.jobs += 1
            if state.jobs >= TRIAL_AFTER_JOBS:
                self._background.start_if_idle(partial(self.warm, starter, compiled), job)
        return None

    def warm(self, starter: Starter, compiled: CompiledProject, job: CheckJob) -> str:
        """Hold the project's trial, unless it has had one. Return why it failed, if it did."""
        if not self._pool.budget:
            return f"{BUDGET_VARIABLE} is 0"
        state = self._state(starter, compiled)
        with state.trial:
            if not (state.skeleton or state.why_not):
                try:
                    state.skeleton = self._trial(starter, compiled, job)
                except (NotWarm, SandboxError) as error:
                    state.why_not = str(error)
                    log.info("a project is not kept warm, because %s", error)
        return state.why_not

    def _state(self, starter: Starter, compiled: CompiledProject) -> _State:
        with self._lock:
            key = starter.project.fingerprint
            if key not in self._states:
                self._states[key] = _State(Skeleton.stored(starter, compiled))
            return self._states[key]

    def _trial(self, starter: Starter, compiled: CompiledProject, job: CheckJob) -> Skeleton:
        assert job.record
        # Tracing the import, and compiling every source, take longer than a patch may.
        cpu = {**job.record.cpu_limits, IMPORT: limits.RECORDING_CHECK_SECONDS}
        record, seconds = replace(job.record, cpu_limits=cpu), limits.PROJECT_RECORDING_SECONDS
        job = CheckJob(
            job.project, {}, record.checks, record, seconds, job.on_tick, for_author=True
        )
        skeleton = Skeleton.find(starter, compiled, job)
        # With every line moved, as a patch moves some, in case the import notes their numbers.
        sources = job.project.reference
        moved = {path: "#\n" + sources[path].removeprefix("\ufeff") for path in skeleton.code}
        project = WarmProject(starter, compiled, skeleton, self._pool, FittingFiles())
        outcomes = project.run(replace(job, changes=moved))
        if outcomes is None:
            raise NotWarm("it copies or rebuilds its functions as it is imported")
        if failed := record.checks - outcomes.passed:
            first = min(failed.visible | failed.hidden | failed.probes)
            raise NotWarm(f"{first} does not pass in a fork")
        skeleton.store(starter, compiled)
        return skeleton

    def close(self) -> None:
        self._background.close()
        self._pool.close()
