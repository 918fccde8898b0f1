"""The environment's side of an episode that `eval` plays, in this process or on a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from patchbench.changes import task_files
from patchbench.client import PatchBenchClient
from patchbench.environment import PatchBenchEnv
from patchbench.episode import Answer
from patchbench.evaluation.diffs import unified_diff
from patchbench.evaluation.shell import Move, Played, ShellEpisode
from patchbench.grading.grader import Grader
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.tasks.protection import is_litter
from patchbench.tasks.task import Changes, Task
from patchbench.workspace import snapshots
from patchbench.workspace.snapshots import Snapshot


@dataclass(frozen=True, slots=True)
class Outcome:
    played: Played
    diff: str  # of what the move changed
    files: Snapshot | None = None  # after a command, all that it changed


class HostedEpisode(Protocol):
    first: PatchBenchObservation

    def play(self, move: Move, files: Snapshot | None = None) -> Outcome:
        """With `files` from an earlier play of a command, they are put back and nothing is run."""

    def finish(self) -> Outcome | None:
        """As `ShellEpisode.finish`."""

    def diff(self) -> str:
        """From the broken code to the code that the score is for."""

    def close(self) -> None: ...


class LocalEpisode:
    def __init__(self, task: Task, shell: bool, grader: Grader | None = None) -> None:
        self._env = PatchBenchEnv(grader=grader)
        self._shell = ShellEpisode(self._env) if shell else None
        self.first = self._env.start(task)
        self._episode, self._broken = self._env.episode, task_files(task)
        self._changes: Changes = {}
        self._survey: snapshots.Survey | None = None  # of the folder, unless an edit came since

    def play(self, move: Move, files: Snapshot | None = None) -> Outcome:
        if self._shell is None:
            assert isinstance(move, PatchBenchAction), "only the shell's tools need the files"
            return self._outcome(Played.of(move, self._env.step(move)))
        workspace, survey, self._survey = self._episode.workspace, self._survey, None

        def run(command: PatchBenchAction) -> PatchBenchObservation:
            nonlocal files
            if files is not None:
                snapshots.restore(workspace, files)
                self._episode.count_command()
                return self._episode.observe(Answer(""))
            before = survey or snapshots.survey(workspace)
            obs = self._env.step(command)
            files, self._survey = snapshots.changes_since(workspace, before)
            return obs

        played = self._shell.play(move, run)
        return self._outcome(played, files)

    def finish(self) -> Outcome | None:
        played = self._shell.finish() if self._shell else None
        return self._outcome(played) if played else None

    def diff(self) -> str:
        return self._between({}, self._episode.graded)

    def close(self) -> None:
        self._env.close()

    def _outcome(self, played: Played, files: Snapshot | None = None) -> Outcome:
        changes = self._episode.workspace.changes()[0]
        kept = {p: text for p, text in changes.items() if p in self._broken or not is_litter(p)}
        before, self._changes = self._changes, kept
        return Outcome(played, self._between(before, kept), files)

    def _between(self, before: Changes, after: Changes) -> str:
        paths = before.keys() | after.keys()
        broken = {path: self._broken.get(path) for path in paths}
        return unified_diff({**broken, **before}, {**broken, **after})


class ServerEpisode:
    """Without the shell. Its diffs cover the one file that an observation shows."""

    def __init__(self, url: str, task_id: str) -> None:
        self._client = PatchBenchClient(url)
        try:
            self._client.__enter__()
            self.first: PatchBenchObservation = self._client.reset(task_id=task_id).observation
        except BaseException:
            self.close()  # A connection that failed has left its thread running.
            raise
        self._last = self.first

    def play(self, move: Move, files: Snapshot | None = None) -> Outcome:
        assert isinstance(move, PatchBenchAction), "only the shell's tools need the files"
        before, self._last = self._last, self._client.step(move).observation
        diff = unified_diff(_shown(before), _shown(self._last))
        return Outcome(Played.of(move, self._last), diff)

    def finish(self) -> None:
        return None

    def diff(self) -> str:
        return unified_diff(_shown(self.first), _shown(self._last))

    def close(self) -> None:
        self._client.close()


def _shown(obs: PatchBenchObservation) -> Mapping[str, str]:
    return {obs.path: obs.buggy_code} if obs.path else {}
