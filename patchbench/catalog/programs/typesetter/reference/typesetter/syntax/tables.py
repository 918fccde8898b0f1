"""Tables: rows of cells, the spans that merge them, and column specifications."""

import re

from .. import nodes
from .inline import parse_inline

_SEPARATOR = re.compile(r"\|(?: *-{3,} *\|)+")
_CELL = re.compile(r"((?:\\.|`[^`]*`|\[[a-z]+:[^\]]*\]|[^|\\])*)\|")
_WIDTH = re.compile(r"([1-9][0-9]*)(%?)|([1-9][0-9]*)?\*|auto")
_ALIGNS = {"l": "left", "c": "center", "r": "right", "d": "decimal"}


def _split_row(line):
    if not line.text.startswith("|") or len(line.text) < 2:
        raise line.error("a table row must start and end with '|'")
    cells = []
    offset = 1
    while offset < len(line.text):
        match = _CELL.match(line.text, offset)
        if match is None:
            raise line.error("a table row must start and end with '|'")
        cells.append(line.drop(offset).replaced(match.group(1)).stripped())
        offset = match.end()
    return cells


def _read_rows(lines):
    rows = []
    header_rows = 0
    for line in lines:
        if not _SEPARATOR.fullmatch(line.text):
            rows.append((line, _split_row(line)))
        elif header_rows or not rows:
            raise line.error("a table has one separator, below its header")
        else:
            header_rows = len(rows)
    return rows, header_rows


def _pad_rows(rows, reporter):
    count = max(len(cells) for _, cells in rows)
    padded = []
    for line, cells in rows:
        missing = count - len(cells)
        if missing:
            reporter.report("short-row", line.position, f"expected {count} cells")
        padded.append(cells + [line.replaced("")] * missing)
    return padded


class _Grid:
    def __init__(self, header_rows, reporter):
        self.cells = []
        self._header_rows = header_rows
        self._reporter = reporter
        self._owners = {}

    def add(self, source, row, column):
        if source.text == "<":
            cell = self._neighbour(source, row, column - 1)
        elif source.text == "^":
            if row == self._header_rows:
                raise source.error("a cell cannot merge upwards here")
            cell = self._neighbour(source, row - 1, column)
        else:
            children = parse_inline([source], self._reporter)
            cell = nodes.Cell(source.position, children, row, column)
            self.cells.append(cell)
        self._owners[row, column] = cell
        cell.rowspan = row - cell.row + 1
        cell.colspan = max(cell.colspan, column - cell.column + 1)

    def _neighbour(self, source, row, column):
        if (row, column) not in self._owners:
            raise source.error("there is no cell to merge with")
        return self._owners[row, column]

    def check_shapes(self, rows):
        for cell in self.cells:
            for row in range(cell.row, cell.row + cell.rowspan):
                for column in range(cell.column, cell.column + cell.colspan):
                    if self._owners[row, column] is not cell:
                        raise rows[row][column].error("merged cells must form a rectangle")


def _aligns(text, count, line):
    if len(text) > count or any(letter not in _ALIGNS for letter in text):
        raise line.error("align takes one of l, c, r or d for each column")
    return [_ALIGNS[letter] for letter in text.ljust(count, "l")]


def _width(text, line):
    match = _WIDTH.fullmatch(text)
    if match is None:
        raise line.error(f"{text!r} is not a column width")
    if text == "auto":
        return ("auto", 0)
    if text.endswith("*"):
        return ("share", int(match.group(3) or 1))
    return ("percent" if match.group(2) else "fixed", int(match.group(1)))


def _widths(text, count, line):
    parts = [part.strip() for part in text.split(",")]
    if len(parts) > count:
        raise line.error("there are more widths than columns")
    parts += ["auto"] * (count - len(parts))
    return [_width(part, line) for part in parts]


def parse_table(line, arguments, caption, body, reporter):
    """Build a table from its directive and the lines before its `@end`."""
    rows, header_rows = _read_rows([each.stripped() for each in body if each.text])
    if not rows:
        raise line.error("a table needs at least one row")
    rows = _pad_rows(rows, reporter)
    grid = _Grid(header_rows, reporter)
    for row, sources in enumerate(rows):
        for column, source in enumerate(sources):
            grid.add(source, row, column)
    grid.check_shapes(rows)
    table = nodes.Table(line.position, caption, grid.cells, len(rows), header_rows)
    table.aligns = _aligns(arguments.text("align", ""), len(rows[0]), line)
    table.widths = _widths(arguments.text("widths", "auto"), len(rows[0]), line)
    return table
