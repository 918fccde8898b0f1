"""Tables read as data."""

import re
from decimal import Decimal

from ..errors import DataError, SettingsError
from ..nodes import walk_blocks
from .access import flat_text, model_of, one_of
from .delimited import write_rows

_NUMBER = re.compile(r"([-+]?)[$€£]?([0-9][0-9,]*(?:\.[0-9]+)?)%?")


def owners(table):
    """For each row, the cell that covers each of its columns."""
    grid = [[None] * len(table.aligns) for _ in range(table.row_count)]
    for cell in table.blocks:
        for row in range(cell.row, cell.row + cell.rowspan):
            grid[row][cell.column : cell.column + cell.colspan] = [cell] * cell.colspan
    return grid


def text_grid(table, write, repeat=False):
    """The rows as strings; a merged cell stands in its first place, or in all of them."""
    return [
        [
            write(cell.children) if repeat or (cell.row, cell.column) == (row, column) else ""
            for column, cell in enumerate(cells)
        ]
        for row, cells in enumerate(owners(table))
    ]


def _find_table(document, which):
    blocks = walk_blocks(model_of(document).blocks)
    tables = [block for block in blocks if block.kind == "table"]
    for count, table in enumerate(tables, 1):
        if which in (count, table.anchor or count):
            return table
    raise SettingsError(f"there is no table {which!r}")


def _column_names(table):
    if not table.header_rows:
        raise DataError("the table has no header")
    names = []
    for cells in zip(*owners(table)[: table.header_rows], strict=True):
        parts = [flat_text(cell.children) for cell in dict.fromkeys(cells)]
        names.append(" ".join(filter(None, parts)))
    if not all(names) or len(set(names)) < len(names):
        raise DataError("every column needs a name of its own")
    return names


def _amount(text):
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise DataError(f"{text!r} is not a number")
    return Decimal(match.group(1) + match.group(2).replace(",", ""))


def table_rows(document, which=1, merged="blank"):
    """The cells of a table as rows of strings."""
    repeat = one_of("merged", merged, ("blank", "repeat")) == "repeat"
    return text_grid(_find_table(document, which), flat_text, repeat)


def table_records(document, which=1):
    """The body of a table as dicts."""
    table = _find_table(document, which)
    names = _column_names(table)
    body = text_grid(table, flat_text, repeat=True)[table.header_rows :]
    return [dict(zip(names, row, strict=True)) for row in body]


def table_csv(document, which=1, delimiter=","):
    """A table as delimited text."""
    return write_rows(table_rows(document, which), delimiter)


def column_total(document, column, which=1):
    """The sum of the numbers in a named column."""
    table = _find_table(document, which)
    names = _column_names(table)
    place = names.index(one_of("column", column, names))
    body = text_grid(table, flat_text)[table.header_rows :]
    return str(sum(_amount(row[place]) for row in body if row[place]))
