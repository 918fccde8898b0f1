"""Grading a patch with no episode around it."""

from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeAlias

from patchbench.changes import edit_files, graded_changes, task_files
from patchbench.edits import BadEdit, Edit, NoEdit, Rewrite
from patchbench.errors import InputError
from patchbench.grading.grader import Grader, shared_grader
from patchbench.rewards import Reward, reward_function
from patchbench.tasks.index import load_task
from patchbench.tasks.task import Changes, Task
from patchbench.verdict import Status, Verdict

if TYPE_CHECKING:
    from patchbench.models import PatchBenchAction

Patch: TypeAlias = "str | Mapping[str, str] | PatchBenchAction"
Info = dict[str, Any]

NO_PATCH = "Only a patch can be graded without an episode, and this action changes no code."


def describe(
    task: Task,
    current: Verdict,
    status: Status | None,
    reward: Reward,
    end: str | None,
    ignored: Iterable[str] = (),
) -> Info:
    """The `info` of an observation, where `current` is the verdict on the code as it stands."""
    standing = task.standing(current)
    checks, failing = standing.checks, standing.failing
    hidden_total = len(checks) - len(checks.visible)
    return {
        "tests_passing": len(checks.visible) - len(failing.visible),
        "tests_failing": len(failing.visible),
        "newly_passing": standing.newly_passing,
        "regressions": standing.regressions,
        "hidden_passing": hidden_total - len(failing.hidden) - len(failing.probes),
        "hidden_total": hidden_total,
        "is_valid_python": status != "invalid_python",
        "all_tests_pass": current.solved,
        "score": standing.score,
        "status": status,
        "end": end,
        "ignored": sorted(set(ignored)),
        "exit_code": None,
        "ungraded": False,
        "reward_breakdown": dict(reward.breakdown),
        "task_id": task.id,
        "difficulty": task.difficulty,
        "category": task.category,
    }


def as_edit(patch: Patch) -> Edit:
    """An action that is no patch, such as giving up, is a model's to send: it is a `bad_edit`."""
    if isinstance(patch, str):
        return Rewrite({None: patch})
    if isinstance(patch, Mapping):
        if all(isinstance(part, str) for item in patch.items() for part in item):
            return Rewrite(dict(patch.items()))
    # By its method rather than its class, which would cost the import of OpenEnv.
    elif hasattr(patch, "as_edit"):
        return patch.as_edit() or NoEdit(NO_PATCH)
    raise InputError("a patch is a text, a {path: text} mapping, or an action that edits the code")


def grade_edit(
    grader: Grader, task: Task, edit: Edit, reward_mode: str | None = None, client: Hashable = None
) -> tuple[float, Info, Verdict]:
    """Grade an edit as the first step of an episode would."""
    try:
        changes, ignored = edit_files(task, task_files(task), edit)
    except BadEdit as refusal:
        return _rated(task, Verdict("bad_edit", output=str(refusal)), reward_mode, refusal.ignored)
    return grade_changes(grader, task, changes, reward_mode, ignored, client)


def grade_changes(
    grader: Grader,
    task: Task,
    changes: Changes,
    reward_mode: str | None = None,
    left_out: Iterable[str] = (),
    client: Hashable = None,
) -> tuple[float, Info, Verdict]:
    """Grade a folder's changes as a `submit` would. `left_out` are those that were no text."""
    kept, ignored = graded_changes(task, changes)
    verdict = grader.grade(task, kept, client=client)
    return _rated(task, verdict, reward_mode, [*ignored, *left_out])


def _rated(
    task: Task, verdict: Verdict, reward_mode: str | None, ignored: Iterable[str]
) -> tuple[float, Info, Verdict]:
    rate = reward_function(task.reward_mode if reward_mode is None else reward_mode)
    current = verdict if verdict.accepted else task.baseline
    reward = rate(task.standing(verdict), 0.0) if verdict.accepted else Reward()
    end = "solved" if verdict.solved else None
    return reward.value, describe(task, current, verdict.status, reward, end, ignored), verdict


def _resolve(task: Task | str) -> Task:
    return task if isinstance(task, Task) else load_task(task)


def grade_patch(
    task: Task | str, patch: Patch, reward_mode: str | None = None
) -> tuple[float, Info]:
    """Return the reward and the info that `patch` earns as the first step on `task`.

    Thread-safe. Nothing that the patch does makes this raise.
    """
    return grade_edit(shared_grader(), _resolve(task), as_edit(patch), reward_mode)[:2]


def grade_many(
    items: Iterable[tuple[Task | str, Patch]], reward_mode: str | None = None
) -> list[tuple[float, Info]]:
    """Grade (task, patch) pairs on all workers; return what `grade_patch` would, in order.

    An item that cannot be graded (an unknown task, something that is no patch) does not fail the
    batch: it gets reward 0.0, the status `grader_error` and the cause in `info["error"]`.
    """
    return grade_batch(shared_grader(), items, reward_mode)


def grade_batch(
    grader: Grader, items: Iterable[tuple[Task | str, Patch]], reward_mode: str | None
) -> list[tuple[float, Info]]:
    if reward_mode is not None:
        reward_function(reward_mode)
    batch = object()  # However large, it takes turns as one client.

    def grade(item: tuple[Task | str, Patch]) -> tuple[float, Info]:
        try:
            if not isinstance(item, tuple | list) or len(item) != 2:
                raise InputError("an item is a (task, patch) pair")
            return grade_edit(grader, _resolve(item[0]), as_edit(item[1]), reward_mode, batch)[:2]
        except InputError as error:
            failure = {"status": "grader_error", "score": 0.0, "all_tests_pass": False}
            return 0.0, {**failure, "error": str(error)}

    pool = ThreadPoolExecutor(grader.client_share, thread_name_prefix="patchbench")
    try:
        return list(pool.map(grade, items))
    finally:
        # After Ctrl-C, nobody wants the verdicts that are under way.
        pool.shutdown(wait=False, cancel_futures=True)
        grader.abandon(batch)
