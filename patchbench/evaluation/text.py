"""Text for a terminal. What came from a model or an endpoint cannot start a line or an escape."""

from collections.abc import Sequence


def one_line(text: str, limit: int = 200) -> str:
    line = "".join(c if c.isprintable() else "?" for c in " ".join(text.split())[: limit + 1])
    return line if len(line) <= limit else line[: limit - 3] + "..."


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[one_line(cell, 80) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
