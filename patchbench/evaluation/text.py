"""Text for a terminal. What came from a model or an endpoint cannot start a line or an escape."""

from collections.abc import Sequence

from patchbench.text import one_line as one_line


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[one_line(cell, 80) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
