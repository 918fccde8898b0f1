"""The README's chart."""

from collections.abc import Mapping

from latency import COLD, EVALPLUS, FORK, HUMAN_EVAL

OURS, THEIRS, INK, FAINT = "#1f6feb", "#8c959f", "#1f2328", "#59636e"
BARS = (
    (COLD, "New pytest process", "pytest, no isolation", THEIRS),
    (HUMAN_EVAL, "human-eval", "no pytest, no isolation", THEIRS),
    (EVALPLUS, "EvalPlus", "no pytest, no isolation", THEIRS),
    ("HTTP step, mixed", "PatchBench, over HTTP", "pytest, confined", OURS),
    ("In process, mixed", "PatchBench, in process", "pytest, confined", OURS),
    (FORK, "Bare fork", "the floor", THEIRS),
)
WIDTH, LEFT, LONGEST, TOP, ROW = 760, 200, 470, 52, 40


def _text(x: float, y: float, content: str, colour: str = INK, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" {more}>{content}</text>'


def draw(medians: Mapping[str, float], cpus: int) -> str:
    height = TOP + ROW * len(BARS) + 8
    title = f"Median time to grade one patch: 12 tests and 8 hidden checks, {cpus} cores"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(16, 28, title, more='font-weight="bold"'),
    ]
    for row, (key, name, note, colour) in enumerate(sorted(BARS, key=lambda b: -medians[b[0]])):
        y, width = TOP + ROW * row, LONGEST * medians[key] / medians[COLD]
        parts += [
            _text(LEFT - 12, y + 11, name, more='text-anchor="end"'),
            _text(LEFT - 12, y + 26, note, FAINT, 'text-anchor="end" font-size="11"'),
            f'<rect x="{LEFT}" y="{y}" width="{width:.1f}" height="26" fill="{colour}"/>',
            _text(LEFT + width + 8, y + 18, f"{medians[key]:.1f} ms"),
        ]
    return "\n".join([*parts, "</svg>", ""])
