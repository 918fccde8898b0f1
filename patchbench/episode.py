"""One episode: its files, what each action does to them, and what it costs."""

import copy
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real

from patchbench import lookup
from patchbench.changes import edit_files, graded_changes
from patchbench.edits import BadEdit, Edit
from patchbench.errors import InputError, SandboxError, UnmetNeedError
from patchbench.grading.feedback import failing_tests
from patchbench.grading.grader import Grader
from patchbench.limits import COMMAND_SECONDS, FREE_COMMANDS, FREE_LOOKUPS
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.patches import describe
from patchbench.rewards import Reward, RewardFunction
from patchbench.tasks.task import Changes, Task
from patchbench.text import printable
from patchbench.verdict import Status, Verdict
from patchbench.workspace import Workspace

NOTHING = Reward()
PATHS_NAMED = 20


@dataclass(frozen=True, slots=True)
class Answer:
    """What an action came to."""

    output: str
    status: Status | None = None
    reward: Reward = NOTHING
    ignored: Iterable[str] = ()
    exit_code: int | None = None


@dataclass(slots=True)
class LiveEpisode:
    id: str
    task: Task
    rate: RewardFunction
    workspace: Workspace
    verdict: Verdict  # on `graded`
    graded: Changes = field(default_factory=dict)
    ungraded: bool = False  # whether a `submit` would grade other code than `graded`
    progress: tuple[int, int] | None = None  # checks done and in all, while a long suite runs
    steps: int = 0
    lookups: int = 0
    commands: int = 0  # with the ungraded edits
    earned: float = 0.0
    gave_up: bool = False
    pid: int = field(default_factory=os.getpid)  # of the process that plays it

    @property
    def end(self) -> str | None:
        if self.verdict.solved:
            return "solved"
        if self.gave_up:
            return "gave_up"
        return "out_of_steps" if self.steps >= self.task.max_steps else None

    @property
    def sources(self) -> Mapping[str, str]:
        """The code that `verdict` is on."""
        files = {**self.task.sources, **self.graded}
        return {path: text for path, text in files.items() if text is not None}

    def copy(self) -> "LiveEpisode":
        """An episode of its own with the same text files, which has no folder yet."""
        return replace(self, workspace=copy.copy(self.workspace), progress=None, pid=os.getpid())

    def play(self, action: PatchBenchAction, grader: Grader, timeout_s: float | None) -> Answer:
        try:
            if action.bash is not None:
                return self._run(action.bash, timeout_s)
            edit = action.as_edit()
            if edit or action.submit:
                self.workspace.read_back()
            if edit:
                return self._patch(edit, grader) if action.grade else self._edit(edit)
            if action.submit:
                return self._grade({}, (), grader)
            if action.give_up:
                self.steps += 1
                self.gave_up = True
                return Answer(self.verdict.output)
            return self._look(action)
        except (SandboxError, UnmetNeedError) as error:
            return Answer(f"The host failed, and nothing was spent: {error}", "grader_error")

    def _look(self, action: PatchBenchAction) -> Answer:
        files = self.workspace.texts()
        self.lookups += 1
        if self.lookups > FREE_LOOKUPS:
            self.steps += 1
        if action.read is not None:
            return Answer(lookup.read(files, action.read))
        return Answer(lookup.search(files, action.search or ""))

    def _run(self, command: str, timeout_s: float | None) -> Answer:
        if timeout_s is None:
            timeout_s = math.inf
        if isinstance(timeout_s, bool) or not isinstance(timeout_s, Real) or not timeout_s > 0:
            raise InputError(f"timeout_s must be a number above 0, not {timeout_s!r:.80}")
        seconds = min(timeout_s, max(COMMAND_SECONDS, 2 * self.task.record.seconds))
        result = self.workspace.run(command, seconds)
        self.count_command()
        return Answer(result.output, exit_code=result.exit_code)

    def _edit(self, edit: Edit) -> Answer:
        try:
            changes, ignored = edit_files(self.task, self.workspace.texts(), edit, graded=False)
            self.workspace.write(changes)
            answer = Answer(_summary(changes), ignored=ignored)
        except (BadEdit, InputError) as refusal:
            answer = _refused(refusal)
        self.count_command()
        return answer

    def count_command(self) -> None:
        self.ungraded = graded_changes(self.task, self.workspace.changes()[0])[0] != self.graded
        self.commands += 1
        if self.commands > FREE_COMMANDS:
            self.steps += 1

    def _patch(self, edit: Edit, grader: Grader) -> Answer:
        try:
            return self._grade(*edit_files(self.task, self.workspace.texts(), edit), grader)
        except (BadEdit, InputError) as refusal:
            self.steps += 1
            return _refused(refusal)

    def _grade(self, patch: Changes, ignored: Iterable[str], grader: Grader) -> Answer:
        """Grade the files as they stand with `patch`, which is written only if the code ran."""
        standing, left_out = self.workspace.changes()
        changes, protected = graded_changes(self.task, {**standing, **patch})
        ignored = [*ignored, *protected, *(path for path in left_out if path not in patch)]
        try:
            verdict = grader.grade(self.task, changes, on_progress=self._advance)
        finally:
            self.progress = None
        reward = NOTHING
        if verdict.accepted:
            self.workspace.write(patch)
            reward = self.rate(self.task.standing(verdict), self.earned)
            self.graded, self.verdict, self.ungraded = changes, verdict, False
            self.earned += reward.value
        if verdict.status != "grader_error":
            self.steps += 1
        return Answer(verdict.output, verdict.status, reward, ignored)

    def _advance(self, done: int, total: int) -> None:
        self.progress = done, total

    def observe(self, answer: Answer) -> PatchBenchObservation:
        task, end = self.task, self.end
        info = describe(task, self.verdict, answer.status, answer.reward, end, answer.ignored)
        return PatchBenchObservation(
            task_id=task.id,
            episode_id=self.id,
            task_description=task.description,
            description=task.description,
            buggy_code=self.workspace.texts().get(task.path, "") if task.path else "",
            path=task.path,
            paths=self.workspace.paths(),
            failing_tests=failing_tests(self.verdict.failing),
            test_output=answer.output,
            step_number=self.steps,
            steps_taken=self.steps,
            max_steps=task.max_steps,
            reward=answer.reward.value,
            last_reward=answer.reward.value,
            done=end is not None,
            info=info | {"exit_code": answer.exit_code, "ungraded": self.ungraded},
        )


def _refused(refusal: BadEdit | InputError) -> Answer:
    ignored = refusal.ignored if isinstance(refusal, BadEdit) else ()
    return Answer(str(refusal), "bad_edit", ignored=ignored)


def _summary(changes: Changes) -> str:
    lines = [
        f"{'Removed' if changes[path] is None else 'Wrote'} {printable(path, keep='')}."
        for path in sorted(changes)[:PATHS_NAMED]
    ]
    if len(changes) > PATHS_NAMED:
        lines.append(f"Changed {len(changes) - PATHS_NAMED} more files.")
    return "\n".join(lines) or "The edit changed nothing."
