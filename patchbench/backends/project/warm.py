"""Running jobs in forks of a process that has imported the project and collected its tests."""

import os
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from patchbench.backends.compiled import CompiledProject
from patchbench.backends.connection import Clock, Crash, OutOfTime, Overrun
from patchbench.backends.interface import IMPORT, CheckJob, Outcomes
from patchbench.backends.project.keeper import Keeper
from patchbench.backends.project.pool import KeeperPool
from patchbench.backends.project.skeleton import NotWarm, Skeleton
from patchbench.backends.project.starter import Starter
from patchbench.backends.project.warm_commands import FittingFiles, WarmCommands
from patchbench.backends.runner import Runner, Unfit
from patchbench.errors import SandboxError
from patchbench.limits import MIB
from patchbench.verdict import Checks

_BESIDES_BYTES = 12 * MIB  # for a keeper's supervisor and its waiting child


class WarmProject:
    def __init__(
        self,
        starter: Starter,
        compiled: CompiledProject,
        skeleton: Skeleton,
        pool: KeeperPool,
        fitting: FittingFiles,
    ) -> None:
        self._starter, self._compiled, self._skeleton = starter, compiled, skeleton
        self._pool, self._fitting = pool, fitting

    def run(self, job: CheckJob) -> Outcomes | None:
        """None if the job needs new processes. Raises NotWarm or SandboxError if keepers fail."""
        project, code = job.project, self._skeleton.code
        if not all(path in code and job.changes[path] for path in job.differing_paths()):
            return None
        # A keeper would not see an environment that was removed and built again.
        built = os.stat(self._starter.venv.prefix).st_ctime_ns
        assert job.record, "only the checks of a record can be picked from a keeper's"
        checks = job.checks if isinstance(job.checks, Checks) else job.record.checks
        groups = ["visible"] * bool(checks.visible or checks.probes or not checks.hidden)
        groups += ["hidden"] * bool(checks.hidden)
        with ExitStack() as stack:
            keepers = []
            for group in groups:
                key, make = (project.fingerprint, built, group), partial(self._keeper, job, group)
                keepers.append(stack.enter_context(self._pool.lend(key, make)))
            try:
                outcomes = self._run(job, *keepers)
            except Unfit:
                return None
            # It may have ended the keeper, or called a function that stayed hollow.
            if outcomes.doubtful or outcomes.status == "crashed":
                return None
            if self._is_stale(job, outcomes, *keepers):
                raise SandboxError("the reference no longer passes in a fork")
            return outcomes

    def _is_stale(self, job: CheckJob, outcomes: Outcomes, *keepers: Keeper) -> bool:
        """A test can hold the time of its collection, and so fail once the keeper is old."""
        failed = outcomes.asked - outcomes.passed
        if not failed or outcomes.stopped:
            return False
        if not job.differing_paths():
            return True
        doubted = self._skeleton.may_go_stale(failed)
        control = replace(job, changes={}, checks=doubted, on_progress=None)
        return bool(doubted) and self._run(control, *keepers).passed != doubted

    def _run(self, job: CheckJob, first: Keeper, hidden: Keeper | None = None) -> Outcomes:
        commands = WarmCommands(job, self._compiled, self._skeleton, self._fitting)
        off, take_hidden = self._starter.off, hidden.child if hidden else None
        return Runner(job, self._compiled, first.child, off, commands, take_hidden).run()

    def _keeper(self, job: CheckJob, group: str) -> Keeper:
        starter, compiled = self._starter, self._compiled
        commands = WarmCommands(replace(job, changes={}), compiled, self._skeleton, self._fitting)
        keeper = Keeper(lambda control: starter.child(compiled.child, control=control))
        try:
            child, (load, keep) = keeper.connection, commands.for_keeper(group, keeper.jail.roots)
            clock = Clock(job.seconds, job.on_tick)
            child.send(**load, token=child.begin(clock, starter.off, commands.report_bytes))
            child.send(**keep)
            kind, content = child.receive(commands.compile_cpu)
            if kind == "loaded":
                kind, content = child.receive(commands.cpu(IMPORT))
            if kind != "kept":
                raise NotWarm(str(content))
            keeper.memory = int(content) + _BESIDES_BYTES
            keeper.renew()
            if not keeper.is_sound():
                raise NotWarm("importing its tests leaves a thread or a connection behind")
        except BaseException as error:
            keeper.close()
            if isinstance(error, Crash | Overrun | OutOfTime):
                raise NotWarm("importing it does not run the same functions every time") from None
            raise
        return keeper
