"""Cell names and their coordinates."""

import re

NAME = r"([A-Za-z]+)([1-9][0-9]*)"


def parse_name(name):
    """Return (column, row), both from 1; ValueError if the name is malformed."""
    match = re.fullmatch(NAME, name)
    if match is None:
        raise ValueError(f"{name!r} is not a cell name")
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column, int(match[2])


def format_name(column, row):
    """Return the upper-case name of a cell; ValueError if either number is below 1."""
    if column < 1 or row < 1:
        raise ValueError("the cell is outside the sheet")
    letters = ""
    while column:
        column, index = divmod(column - 1, 26)
        letters = chr(ord("A") + index) + letters
    return f"{letters}{row}"


def canonical(name):
    """Return a name in upper case, having checked it."""
    return format_name(*parse_name(name))


def in_order(names):
    """Sort names by row, then column."""
    return sorted(names, key=lambda name: parse_name(name)[::-1])


def expand(a, b):
    """List the names in the rectangle between two corners, row by row."""
    columns, rows = zip(parse_name(a), parse_name(b))
    return [
        format_name(column, row)
        for row in range(min(rows), max(rows) + 1)
        for column in range(min(columns), max(columns) + 1)
    ]


def relocate(formula, source, target):
    """Shift every name in a formula by the distance from source to target."""
    from_column, from_row = parse_name(source)
    to_column, to_row = parse_name(target)

    def shifted(match):
        column, row = parse_name(match[0])
        return format_name(column + to_column - from_column, row + to_row - from_row)

    return re.sub(NAME, shifted, formula)
