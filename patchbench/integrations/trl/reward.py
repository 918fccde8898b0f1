"""The reward for a single reply."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from patchbench.grading.grader import Grader, shared_grader
from patchbench.patches import grade_edit
from patchbench.prompts import parse_action
from patchbench.tasks.index import load_task
from patchbench.tasks.task import Task

Completion = str | Sequence[Mapping[str, Any]]


def patch_reward(
    completions: Sequence[Completion],
    task_id: Sequence[str],
    tasks: Sequence[str | None] | None = None,
    *,
    grader: Grader | None = None,
    **columns: Any,
) -> list[float | None]:
    """For `GRPOTrainer(reward_funcs=...)`: the score of the patch in each completion.

    A completion with no patch that applies earns 0.0, and one that the grader failed on, None.

    Raises:
        NotFoundError: for an unknown task, which is a fault of the dataset and not of the model.
    """
    rows = list(zip(task_id, tasks or [None] * len(task_id), strict=True))
    loaded = {row: load_task(row[0], row[1] or None) for row in set(rows)}
    chosen, batch = grader or shared_grader(), object()

    def score(pair: tuple[Task, Completion]) -> float | None:
        edit = parse_action(_text(pair[1])).as_edit()
        if edit is None:
            return 0.0
        _, info, verdict = grade_edit(chosen, pair[0], edit, client=batch)
        return None if verdict.status == "grader_error" else float(info["score"])

    pairs = list(zip(map(loaded.__getitem__, rows), completions, strict=True))
    with ThreadPoolExecutor(chosen.client_share, thread_name_prefix="patchbench") as pool:
        return list(pool.map(score, pairs))


def _text(completion: Completion) -> str:
    if isinstance(completion, str):
        return completion
    replies = [message for message in completion if message.get("role") == "assistant"]
    content = (replies[-1].get("content") if replies else None) or ""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content)
