"""Markup for directives and tables, and tables made from data."""

from ..errors import DataError
from ..layout.measure import align_line, display_width, pad
from ..structure.tabledata import owners
from ..syntax.values import ValueProblem, apply_filter, import_value, is_number
from .inlines import inline_markup, quoted_markup

MIN_CELL = 3


def directive(name, caption=(), **arguments):
    """A directive's line. Arguments that are None are left out."""
    words = ["@" + name]
    if caption:
        words.append(quoted_markup(caption))
    words.extend(f"{key}={value}" for key, value in arguments.items() if value is not None)
    return " ".join(words)


def float_arguments(block):
    """The arguments that figures and tables share."""
    return {"label": block.label, "float": None if block.placement == "here" else block.placement}


def _cell_source(cell, row, column):
    if row > cell.row:
        return "^"
    return "<" if column > cell.column else inline_markup(cell.children)


def _width_source(width):
    kind, amount = width
    if kind == "auto":
        return kind
    if kind == "share":
        return "*" if amount == 1 else f"{amount}*"
    return f"{amount}%" if kind == "percent" else str(amount)


def _widths_argument(table):
    parts = [_width_source(width) for width in table.widths]
    while parts and parts[-1] == "auto":
        parts.pop()
    return ",".join(parts) or None


def _align_argument(aligns):
    return "".join(align[0] for align in aligns).rstrip("l") or None


def column_widths(rows):
    """How wide each column of a grid of strings is written."""
    columns = zip(*rows, strict=True)
    return [max(MIN_CELL, *(display_width(text) for text in column)) for column in columns]


def bar_row(texts, widths, aligns):
    """One row of padded cells between bars."""
    cells = [
        pad(align_line(text, width, "right" if align == "decimal" else align), width)
        for text, width, align in zip(texts, widths, aligns, strict=True)
    ]
    return "| " + " | ".join(cells) + " |"


def _grid_lines(rows, aligns, header_rows):
    widths = column_widths(rows)
    lines = [bar_row(row, widths, aligns) for row in rows]
    if header_rows:
        lines.insert(header_rows, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return lines


def table_markup(table):
    """The opening line of a table, and its rows."""
    rows = [
        [_cell_source(cell, row, column) for column, cell in enumerate(cells)]
        for row, cells in enumerate(owners(table))
    ]
    opening = directive(
        "table",
        table.children,
        **float_arguments(table),
        align=_align_argument(table.aligns),
        widths=_widths_argument(table),
    )
    return opening, _grid_lines(rows, table.aligns, table.header_rows)


def _data_cell(value):
    if value is None:
        return ""
    if is_number(value):
        return str(value)
    try:
        text = " ".join(apply_filter("literal", value, []).split())
    except ValueProblem as problem:
        raise DataError(str(problem)) from None
    return "\\" + text if text in ("<", "^") else text.replace("${", "\\${")


def _data_align(records, name):
    values = [record[name] for record in records if record.get(name) is not None]
    return "right" if values and all(is_number(value) for value in values) else "left"


def make_table(records, columns=None):
    """The markup of a table that shows some records."""
    records = import_value(records)
    if columns is None:
        columns = list(dict.fromkeys(name for record in records for name in record))
    if not columns:
        raise DataError("a table needs a column")
    aligns = [_data_align(records, name) for name in columns]
    rows = [[_data_cell(name) for name in columns]]
    rows.extend([_data_cell(record.get(name)) for name in columns] for record in records)
    lines = ["  " + line for line in _grid_lines(rows, aligns, 1)]
    return "\n".join([directive("table", align=_align_argument(aligns)), *lines, "@end"])
