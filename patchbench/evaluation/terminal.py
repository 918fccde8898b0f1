"""Figures in words and tables."""

from collections.abc import Sequence

from patchbench.evaluation.summary import Figures
from patchbench.evaluation.text import counted, one_line, table

PERCENT, SCORE = "{:.1%}", "{:.3f}"
FEW_PROGRAMS = 10
NO_TEMPERATURE = "The model refused the temperature, so it was asked without one and used its own."


def shown(value: float | None, interval: Sequence[float] | None, form: str) -> tuple[str, str]:
    """A figure and its interval as text."""
    ends = " to ".join(map(form.format, interval or ()))
    return "n/a" if value is None else form.format(value), ends


def _cells(figures: Figures, name: str, form: str) -> tuple[str, str]:
    return shown(figures[name], figures[f"{name}_ci"], form)


def measures(figures: Figures) -> list[tuple[str, str, str]]:
    """Each measure that the run has: its name, its value and its interval."""
    passes = [
        (f"pass@{k}", *shown(rate, figures["pass_at_k_ci"][k], PERCENT))
        for k, rate in figures["pass_at_k"].items()
        if k != "1"
    ]
    rows = [
        ("Solve rate (pass@1)", *_cells(figures, "solve_rate", PERCENT)),
        *passes,
        ("Mean score", *_cells(figures, "mean_score", SCORE)),
        ("Visible pass, hidden fail", *_cells(figures, "visible_only_rate", PERCENT)),
        ("Steps an episode", *_cells(figures, "mean_steps", "{:.1f}")),
        ("Prompt tokens an episode", *_cells(figures, "mean_prompt_tokens", "{:,.0f}")),
        ("Reply tokens an episode", *_cells(figures, "mean_completion_tokens", "{:,.0f}")),
    ]
    return [row for row in rows if row[1] != "n/a"]


def scope(figures: Figures) -> str:
    return (
        f"{counted(figures['episodes'], 'episode')} on {counted(figures['task_count'], 'task')} "
        f"from {counted(figures['programs'], 'program')}"
    )


def warnings(figures: Figures) -> list[str]:
    notes = []
    if figures["errors"]:
        kinds = ", ".join(f"{kind}: {n}" for kind, n in figures["errors_by_kind"].items())
        notes.append(
            f"Left out for errors that are not the model's: {counted(figures['errors'], 'episode')}"
            f" ({kinds}). The last: {one_line(figures['last_error'], 500)}"
        )
    if figures["missing"]:
        notes.append(f"Not played yet: {counted(figures['missing'], 'episode')}.")
    if notes:
        notes.append("Repeat the `patchbench eval` command to finish the run.")
    if figures["cut_off_replies"]:
        notes.append(f"Replies cut off at their length limit: {figures['cut_off_replies']}.")
    if figures["replies_without_temperature"]:
        notes.append(NO_TEMPERATURE)
    return notes


def report_text(figures: Figures) -> str:
    parts = [f"{one_line(figures['name'])}: {scope(figures)}"]
    if figures["episodes"]:
        parts.append(table([("Measure", "Value", "95% interval"), *measures(figures)]))
        for field in ("difficulty", "category"):
            head = (field.title(), "Tasks", "Solved", "95% interval", "Score", "95% interval")
            rows = [
                (name, str(g["tasks"]), *_pair(g)) for name, g in figures[f"by_{field}"].items()
            ]
            parts.append(table([head, *rows]))
        parts.append(
            f"Tasks solved at every attempt: {figures['always_solved']}; "
            f"at none: {figures['never_solved']}."
        )
        if figures["settings"]["shell"]:
            parts[-1] += (
                f"\nCommands run: {figures['commands']:,}. Episodes submitted for the model: "
                f"{figures['automatic_submits']:,}."
            )
    return "\n\n".join(filter(None, [*parts, "\n".join(warnings(figures))]))


def _pair(figures: Figures) -> tuple[str, ...]:
    return *_cells(figures, "solve_rate", PERCENT), *_cells(figures, "mean_score", SCORE)


def comparison_text(figures: Figures) -> str:
    gap = _cells(figures, "difference", "{:+.1%}")
    rows = [
        ("Run", "Solved", "95% interval", "Score", "95% interval"),
        *((f"{side.upper()}: {figures[side]['name']}", *_pair(figures[side])) for side in "ab"),
        ("B - A, paired", *gap, *_cells(figures, "score_difference", "{:+.3f}")),
    ]
    notes = [
        f"On {counted(figures['tasks'], 'task')} from {counted(figures['programs'], 'program')}, "
        f"A does better on {figures['a_wins']} and B on {figures['b_wins']}."
    ]
    if figures["left_out"]:
        notes.append(
            f"Left out: {counted(figures['left_out'], 'task')} that only one run finished, or "
            "that changed between them."
        )
    if errors := figures["a"]["errors"] + figures["b"]["errors"]:
        notes.append(f"Left out: {counted(errors, 'episode')} with errors; resume to play them.")
    if better := figures["better"]:
        name = one_line(figures[better]["name"])
        notes.append(f"{better.upper()} ({name}) solves more: the interval excludes zero.")
    else:
        notes.append("The runs cannot be told apart: the interval for solve rate includes zero.")
        if figures["programs"] < FEW_PROGRAMS:
            notes.append("So few programs can show only a large gap; try a bigger split.")
    return table(rows) + "\n\n" + "\n".join(notes)
