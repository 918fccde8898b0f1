"""A file of predictions in SWE-bench's form: a diff for each task, made elsewhere."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.rows import ID, read_rows
from patchbench.text import one_line

PATCH, MODEL = "model_patch", "model_name_or_path"


@dataclass(frozen=True)
class Predictions:
    model: str
    diffs: Mapping[str, str]  # by task id; empty where the model gave none
    notes: tuple[str, ...]  # about rows that are not used


def read_predictions(path: Path) -> Predictions:
    rows, problems = read_rows(path, _prediction)
    notes = [f"left out {problem}" for problem in problems]
    counts = Counter(name for name, _, _ in rows)
    if repeated := [name for name, count in counts.items() if count > 1]:
        notes.append(
            f"{len(repeated)} ids are repeated, such as {one_line(repeated[0])}; "
            "as in SWE-bench, the last row of each counts"
        )
    model = next((model for _, model, _ in rows if model), path.stem)
    return Predictions(one_line(model), {name: diff for name, _, diff in rows}, tuple(notes))


def _prediction(row: Mapping[str, Any]) -> tuple[str, str, str]:
    if not isinstance(name := row.get(ID), str):
        raise InputError(f"it has no {ID}")
    if PATCH not in row:
        raise InputError(f"it has no {PATCH}")
    if not isinstance(diff := row[PATCH], str | None):
        raise InputError(f"its {PATCH} must be a diff or null, not {diff!r:.60}")
    return name, str(row.get(MODEL) or ""), diff if diff and diff.strip() else ""
