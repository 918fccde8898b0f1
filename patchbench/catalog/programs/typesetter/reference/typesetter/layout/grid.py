"""Sizing the columns of a table, and drawing it with rules made of characters."""

import re

from ..errors import LayoutError
from ..nodes import NBSP
from .breaking import split_words
from .measure import display_width, pad, widest

GUTTER = 3
_NUMBER = re.compile(r"([^\w\s.]?[\d,]+)((?:\.\d+)?%?)")


def apportion(amount, weights):
    """Split a whole amount in proportion; the largest remainders get what is left over."""
    total = sum(weights)
    shares = [amount * weight // total for weight in weights]
    order = sorted(range(len(weights)), key=lambda index: -(amount * weights[index] % total))
    for index in order[: amount - sum(shares)]:
        shares[index] += 1
    return shares


def span_width(widths, cell):
    """The room inside a cell, which includes the gutters that it covers."""
    covered = widths[cell.column : cell.column + cell.colspan]
    return sum(covered) + GUTTER * (cell.colspan - 1)


def _full_width(text):
    return display_width(" ".join(split_words(text)))


def _longest_word(text):
    return widest(split_words(text))


def _demands(table, texts, measure):
    widths = [1] * len(table.widths)
    for cell, text in sorted(zip(table.blocks, texts, strict=True), key=lambda x: x[0].colspan):
        shortfall = measure(text) - span_width(widths, cell)
        if shortfall > 0:
            for offset, extra in enumerate(apportion(shortfall, [1] * cell.colspan)):
                widths[cell.column + offset] += extra
    return widths


def _fit_automatic(least, most, room):
    if sum(most) <= room:
        return most
    if sum(least) > room:
        floor, ceiling = [1] * len(least), least
    else:
        floor, ceiling = least, most
    slack = [high - low for low, high in zip(floor, ceiling, strict=True)]
    extras = apportion(room - sum(floor), slack)
    return [low + extra for low, extra in zip(floor, extras, strict=True)]


def _stated_widths(specs, room):
    widths = {}
    for column, (kind, amount) in enumerate(specs):
        if kind == "fixed":
            widths[column] = amount
        elif kind == "percent":
            widths[column] = max(1, room * amount // 100)
    return widths


def _columns_of(specs, wanted):
    return [column for column, (kind, _) in enumerate(specs) if kind == wanted]


def column_widths(table, texts, width):
    """The inner width of each column, given the text of each cell."""
    specs = table.widths
    room = width - GUTTER * len(specs) - 1
    widths = _stated_widths(specs, room)
    automatic = _columns_of(specs, "auto")
    sharing = _columns_of(specs, "share")
    free = room - sum(widths.values()) - len(sharing)
    if free < len(automatic):
        raise LayoutError("the table does not fit the width")
    least = _demands(table, texts, _longest_word)
    most = _demands(table, texts, _full_width)
    fitted = _fit_automatic(
        [least[column] for column in automatic],
        [max(least[column], most[column]) for column in automatic],
        free,
    )
    widths.update(zip(automatic, fitted, strict=True))
    if sharing:
        extras = apportion(free - sum(fitted), [specs[column][1] for column in sharing])
        for column, extra in zip(sharing, extras, strict=True):
            widths[column] = 1 + extra
    return [widths[column] for column in range(len(specs))]


def _align_decimals(table, texts):
    """Pad the numbers of each decimal column so that their points line up."""
    texts = list(texts)
    columns = {}
    for index, cell in enumerate(table.blocks):
        match = _NUMBER.fullmatch(texts[index])
        if match and cell.colspan == 1 and _alignment(table, cell) == "decimal":
            columns.setdefault(cell.column, []).append((index, match.group(2)))
    for numbers in columns.values():
        longest = widest(fraction for _, fraction in numbers)
        for index, fraction in numbers:
            texts[index] += NBSP * (longest - len(fraction))
    return texts


def _alignment(table, cell):
    if cell.row < table.header_rows and cell.colspan > 1:
        return "center"
    return table.aligns[cell.column]


class _Drawing:
    def __init__(self, table, texts, width, filler):
        self._table = table
        self._widths = column_widths(table, texts, width)
        self._owners = {}
        self._content = {}
        for cell, text in zip(table.blocks, texts, strict=True):
            self._fill(cell, text, filler)
        self._heights = self._row_heights()

    def _fill(self, cell, text, filler):
        align = _alignment(self._table, cell)
        filler = filler.aligned("right" if align == "decimal" else align)
        self._content[cell] = filler.fill(text, span_width(self._widths, cell))
        for row in range(cell.row, cell.row + cell.rowspan):
            for column in range(cell.column, cell.column + cell.colspan):
                self._owners[row, column] = cell

    def _row_heights(self):
        heights = [1] * self._table.row_count
        for cell in sorted(self._table.blocks, key=lambda each: each.rowspan):
            last = cell.row + cell.rowspan - 1
            room = sum(heights[cell.row : last + 1]) + cell.rowspan - 1
            heights[last] += max(0, len(self._content[cell]) - room)
        return heights

    def lines(self):
        lines = []
        for row, height in enumerate(self._heights):
            lines.append(self._rule(row))
            lines.extend(self._text_line(row) for _ in range(height))
        return lines + [self._rule(len(self._heights))]

    def _next_text(self, cell):
        waiting = self._content[cell]
        text = waiting.pop(0) if waiting else ""
        return f" {pad(text, span_width(self._widths, cell))} "

    def _text_line(self, row):
        line = "|"
        column = 0
        while column < len(self._widths):
            cell = self._owners[row, column]
            line += self._next_text(cell) + "|"
            column += cell.colspan
        return line

    def _parted(self, first, second):
        return self._owners.get(first) is not self._owners.get(second)

    def _junction(self, row, column, stroke):
        left, right = (row, column - 1), (row, column)
        above_left, above_right = (row - 1, column - 1), (row - 1, column)
        if not self._parted(above_left, left) and not self._parted(above_right, right):
            return "|"
        if self._parted(above_left, above_right) or self._parted(left, right):
            return "+"
        return stroke

    def _rule(self, row):
        stroke = "=" if row and row == self._table.header_rows else "-"
        line = ""
        column = 0
        while column < len(self._widths):
            line += self._junction(row, column, stroke)
            if self._parted((row - 1, column), (row, column)):
                line += stroke * (self._widths[column] + 2)
                column += 1
            else:
                cell = self._owners[row, column]
                line += self._next_text(cell)
                column += cell.colspan
        return line + self._junction(row, column, stroke)


def draw_table(table, texts, width, filler):
    """The lines of a table whose cells hold `texts`."""
    return _Drawing(table, _align_decimals(table, texts), width, filler).lines()
