"""Text for a terminal. What came from a model or an endpoint cannot start a line or an escape."""

from collections.abc import Sequence

from patchbench.text import one_line as one_line


def table(rows: Sequence[Sequence[str]]) -> str:
    return aligned([[one_line(cell, 80) for cell in row] for row in rows])


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
