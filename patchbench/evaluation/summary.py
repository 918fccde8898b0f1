"""The figures of one run and of two side by side, as the JSON that the commands print.

Each figure is a mean over tasks of a mean over attempts. Episodes with an error are left out.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from math import comb
from statistics import fmean
from typing import Any

from patchbench.errors import InputError
from patchbench.evaluation.intervals import Estimate, Values, amount, difference, share
from patchbench.evaluation.records import Episode, Run, TaskFacts

REPORT_FORMAT, COMPARISON_FORMAT = 2, 1  # of the figures
Figures = dict[str, Any]
Played = dict[TaskFacts, list[Episode]]
USUAL_K = (1, 2, 3, 4, 5, 8, 10, 16, 32, 64, 100)
DIFFICULTIES = ("easy", "medium", "hard")


def _played(run: Run) -> Played:
    by_id: dict[str, list[Episode]] = {}
    for episode in run.episodes:
        if not episode.error:
            by_id.setdefault(episode.task_id, []).append(episode)
    return {task: by_id[task.id] for task in run.plan.tasks if task.id in by_id}


def _by_task(played: Played, field: str) -> dict[TaskFacts, float]:
    known = {
        task: [value for e in episodes if (value := getattr(e, field)) is not None]
        for task, episodes in played.items()
    }
    return {task: fmean(values) for task, values in known.items() if values}


def solve_rates(run: Run) -> dict[tuple[str, str], float]:
    """By each task's id and fingerprint."""
    return {(t.id, t.fingerprint): rate for t, rate in _by_task(_played(run), "solved").items()}


def _figure(
    name: str, estimator: Callable[[Values], Estimate], values: dict[TaskFacts, float]
) -> Figures:
    if not values:
        return {name: None, f"{name}_ci": None}
    estimate = estimator((task.program, value) for task, value in values.items())
    return {name: estimate.value, f"{name}_ci": estimate.interval and list(estimate.interval)}


def _headline(played: Played) -> Figures:
    return {
        "tasks": len(played),
        "programs": len({task.program for task in played}),
        **_figure("solve_rate", share, _by_task(played, "solved")),
        **_figure("mean_score", share, _by_task(played, "score")),
    }


def _pass_at(played: Played, k: int) -> dict[TaskFacts, float]:
    """The chance that k of a task's attempts, drawn at random, hold one that solved it."""
    return {
        task: 1 - comb(sum(not e.solved for e in episodes), k) / comb(len(episodes), k)
        for task, episodes in played.items()
        if len(episodes) >= k
    }


def _groups(played: Played, field: str, first: Sequence[str] = ()) -> dict[str, Figures]:
    groups: dict[str, Played] = {}
    for task, episodes in played.items():
        groups.setdefault(getattr(task, field), {})[task] = episodes
    order = dict.fromkeys([*first, *sorted(groups)])
    return {name: _headline(groups[name]) for name in order if name in groups}


def _task_figures(episodes: Sequence[Episode]) -> Figures:
    return {
        "attempts": len(episodes),
        "solved": sum(episode.solved for episode in episodes),
        "mean_score": fmean(episode.score for episode in episodes),
    }


def summarize(run: Run) -> Figures:
    played, attempts = _played(run), run.plan.settings.attempts
    counted = [episode for episodes in played.values() for episode in episodes]
    turns = [turn for episode in counted for turn in episode.turns]
    replies = [turn.reply for turn in turns if turn.reply]
    faults = [episode.error for episode in run.episodes if episode.error]
    rates = _by_task(played, "solved").values()
    sizes = sorted({attempts, *(k for k in USUAL_K if k < attempts)})
    passes = {str(k): _figure("rate", share, _pass_at(played, k)) for k in sizes}
    return {
        "format": REPORT_FORMAT,
        "name": run.plan.settings.name,
        "settings": asdict(run.plan.settings),
        "episodes": len(counted),
        "errors": len(faults),
        "errors_by_kind": dict(Counter(fault.kind for fault in faults)),
        "last_error": faults[-1].message if faults else None,
        "missing": run.missing,
        "solved": sum(episode.solved for episode in counted),
        **_headline(played),
        "tasks": {task.id: _task_figures(episodes) for task, episodes in played.items()},
        "task_count": len(played),
        "pass_at_k": {k: figure["rate"] for k, figure in passes.items()},
        "pass_at_k_ci": {k: figure["rate_ci"] for k, figure in passes.items()},
        **_figure("visible_only_rate", share, _by_task(played, "visible_only")),
        **_figure("mean_steps", amount, _by_task(played, "steps")),
        **_figure("mean_prompt_tokens", amount, _by_task(played, "prompt_tokens")),
        **_figure("mean_completion_tokens", amount, _by_task(played, "completion_tokens")),
        "prompt_tokens": sum(episode.prompt_tokens or 0 for episode in run.episodes),
        "completion_tokens": sum(episode.completion_tokens or 0 for episode in run.episodes),
        "always_solved": sum(rate == 1 for rate in rates),
        "never_solved": sum(rate == 0 for rate in rates),
        "ends": dict(Counter(episode.end for episode in counted)),
        "statuses": dict(Counter(turn.status for turn in turns if turn.status)),
        "cut_off_replies": sum(reply.cut_off for reply in replies),
        "commands": sum(turn.exit_code is not None for turn in turns),
        "automatic_submits": sum(turn.automatic for turn in turns),
        "replies_without_temperature": sum(reply.without_temperature for reply in replies),
        "by_difficulty": _groups(played, "difficulty", DIFFICULTIES),
        "by_category": _groups(played, "category"),
    }


def compare(first: Run, second: Run) -> Figures:
    """The second run minus the first, task by task, over the tasks that both have finished."""
    played, other = _played(first), _played(second)
    twins = {(task.id, task.fingerprint): episodes for task, episodes in other.items()}
    a = {
        task: episodes for task, episodes in played.items() if (task.id, task.fingerprint) in twins
    }
    b = {task: twins[task.id, task.fingerprint] for task in a}
    if not a:
        raise InputError(
            "the two runs share no finished task in the same version; run both on the same tasks"
        )

    def gaps(field: str) -> dict[TaskFacts, float]:
        before, after = _by_task(a, field), _by_task(b, field)
        return {task: after[task] - before[task] for task in a}

    solve_gaps = gaps("solved")
    solve = _figure("difference", difference, solve_gaps)
    low, high = solve["difference_ci"]
    planned = {task.id for run in (first, second) for task in run.plan.tasks}
    return {
        "format": COMPARISON_FORMAT,
        "a": _side(first, a),
        "b": _side(second, b),
        "tasks": len(a),
        "programs": len({task.program for task in a}),
        "left_out": len(planned) - len(a),
        **solve,
        **_figure("score_difference", difference, gaps("score")),
        "a_wins": sum(gap < 0 for gap in solve_gaps.values()),
        "b_wins": sum(gap > 0 for gap in solve_gaps.values()),
        "distinguishable": low > 0 or high < 0,
        "better": "b" if low > 0 else "a" if high < 0 else None,
    }


def _side(run: Run, played: Played) -> Figures:
    errors = sum(episode.error is not None for episode in run.episodes)
    return {"name": run.plan.settings.name, "errors": errors, **_headline(played)}
