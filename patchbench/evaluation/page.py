"""A run as one HTML page with no script and nothing to fetch."""

from collections import Counter
from importlib.resources import files

import jinja2

from patchbench.evaluation import terminal
from patchbench.evaluation.records import Episode, Run
from patchbench.evaluation.summary import Figures
from patchbench.limits import PAGE_DIFF_LINES, PAGE_TEXT_CHARS

LINE_CLASSES = {"+": "add", "-": "del", "@": "hunk"}
HEADERS = ("--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null", "diff ", "new ", "deleted ")
CUT = "[Cut here; episodes.jsonl holds the rest.]"


def page(run: Run, figures: Figures) -> bytes:
    engine = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    engine.filters.update(cut=_cut, diff_lines=_diff_lines, outcome=_outcome)
    template = engine.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    by_task: dict[str, list[Episode]] = {task.id: [] for task in run.plan.tasks}
    for episode in run.episodes:
        by_task[episode.task_id].append(episode)
    counted = [episode for episode in run.episodes if not episode.error]
    steps = Counter(episode.steps for episode in counted if episode.solved)
    html = template.render(
        figures=figures,
        scope=terminal.scope(figures),
        measures=terminal.measures(figures),
        warnings=terminal.warnings(figures),
        outcomes=dict(Counter(map(_outcome, counted)).most_common()),
        steps={str(number): steps[number] for number in sorted(steps)},
        tasks=[(task, by_task[task.id]) for task in run.plan.tasks if by_task[task.id]],
    )
    return html.encode(errors="replace")


def _outcome(episode: Episode) -> str:
    return "error" if episode.error else str(episode.end).replace("_", " ")


def _cut(text: str) -> str:
    if len(text) <= PAGE_TEXT_CHARS:
        return text
    return f"{text[:PAGE_TEXT_CHARS]}\n{CUT}"


def _diff_lines(diff: str) -> list[tuple[str, str]]:
    lines = diff.removesuffix("\n").split("\n")
    if len(lines) > PAGE_DIFF_LINES:
        lines[PAGE_DIFF_LINES:] = [CUT]
    return [
        ("file" if line.startswith(HEADERS) else LINE_CLASSES.get(line[:1], ""), _cut(line))
        for line in lines
    ]
