"""Aligned plain-text and Markdown tables."""

_MARKERS = {"left": ":--", "right": "--:", "center": ":-:"}


def _is_number(value):
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def _check_width(width):
    if width < 1:
        raise ValueError("width must be at least 1")


def _check_align(align):
    if align not in _MARKERS:
        raise ValueError(f"unknown alignment {align!r}")


def format_value(value, decimals=2):
    """Return a cell's text: "" for None, yes or no, numbers with commas, otherwise str."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.{decimals}f}"
    return str(value)


def pad(text, width, align):
    """Fill text with spaces to width; centred text gets the odd space on its right."""
    _check_align(align)
    spare = max(0, width - len(text))
    if align == "left":
        before = 0
    elif align == "right":
        before = spare
    else:
        before = spare // 2
    return " " * before + text + " " * (spare - before)


def truncate(text, width):
    """Return text, or if it is longer than width, its start and "~" in exactly width."""
    _check_width(width)
    if len(text) <= width:
        return text
    return text[: width - 1] + "~"


def wrap(text, width):
    """Return lines of at most width, filled greedily; newlines stay and long words are cut."""
    _check_width(width)
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            if line and len(line) + 1 + len(word) <= width:
                line += " " + word
                continue
            if line:
                lines.append(line)
            while len(word) > width:
                lines.append(word[:width])
                word = word[width:]
            line = word
        lines.append(line)
    return lines


class _Column:
    def __init__(self, align=None, max_width=None, overflow="wrap", decimals=2):
        self.align = align
        self.max_width = max_width
        self.overflow = overflow
        self.decimals = decimals

    def lines(self, value):
        """Return the lines that a value takes up in this column."""
        text = format_value(value, self.decimals)
        if self.max_width is None:
            return text.split("\n")
        if self.overflow == "wrap":
            return wrap(text, self.max_width)
        return [truncate(line, self.max_width) for line in text.split("\n")]


def _draw_row(cells, widths, aligns):
    """Return the text lines of one row, given each cell's lines."""
    drawn = []
    for level in range(max(len(cell) for cell in cells)):
        parts = [
            pad(cell[level] if level < len(cell) else "", width, align)
            for cell, width, align in zip(cells, widths, aligns)
        ]
        drawn.append(" | ".join(parts).rstrip())
    return drawn


def _markdown_row(texts):
    escaped = [text.replace("|", "\\|").replace("\n", "<br>") for text in texts]
    return "| " + " | ".join(escaped) + " |"


class Table:
    """Rows of values under distinct headers."""

    def __init__(self, headers):
        if not headers or len(set(headers)) != len(headers):
            raise ValueError("headers must be present and distinct")
        self._headers = list(headers)
        self._columns = [_Column() for _ in headers]
        self._rows = []

    def add_row(self, values):
        """Append a copy of values, filled with None; ValueError if there are too many."""
        missing = len(self._headers) - len(values)
        if missing < 0:
            raise ValueError("the row has more values than the table has columns")
        self._rows.append(list(values) + [None] * missing)

    def configure(self, header, align=None, max_width=None, overflow="wrap", decimals=2):
        """Replace a column's settings. KeyError for a bad header, ValueError for a bad setting."""
        index = self._index(header)
        if align is not None:
            _check_align(align)
        if max_width is not None:
            _check_width(max_width)
        if overflow not in ("wrap", "truncate"):
            raise ValueError(f"unknown overflow {overflow!r}")
        self._columns[index] = _Column(align, max_width, overflow, decimals)

    def sort_by(self, header, descending=False):
        """Sort the rows by one column, keeping ties in order and putting None last."""
        index = self._index(header)
        filled = [row for row in self._rows if row[index] is not None]
        empty = [row for row in self._rows if row[index] is None]
        filled.sort(key=lambda row: row[index], reverse=descending)
        self._rows = filled + empty

    def render(self, totals=False):
        """Return the header, a rule and the rows; totals adds a rule and the numeric sums."""
        rows = [self._headers] + self._rows
        if totals:
            rows.append(self._totals())
        grid = [[column.lines(value) for column, value in zip(self._columns, row)] for row in rows]
        widths = [max(len(line) for cell in cells for line in cell) for cells in zip(*grid)]
        aligns = self._alignments()
        rule = "-+-".join("-" * width for width in widths)
        blocks = [_draw_row(cells, widths, aligns) for cells in grid]
        blocks.insert(1, [rule])
        if totals:
            blocks.insert(-1, [rule])
        return "\n".join(line for block in blocks for line in block)

    def markdown(self):
        """Return the table as unpadded Markdown, with pipes and newlines escaped."""
        lines = [_markdown_row(self._headers)]
        lines.append(_markdown_row([_MARKERS[align] for align in self._alignments()]))
        for row in self._rows:
            texts = [
                format_value(value, column.decimals) for column, value in zip(self._columns, row)
            ]
            lines.append(_markdown_row(texts))
        return "\n".join(lines)

    def _index(self, header):
        if header not in self._headers:
            raise KeyError(header)
        return self._headers.index(header)

    def _numbers(self, index):
        """Return a column's values but None if they are all numbers, and otherwise []."""
        values = [row[index] for row in self._rows if row[index] is not None]
        return values if all(_is_number(value) for value in values) else []

    def _alignments(self):
        return [
            column.align or ("right" if self._numbers(index) else "left")
            for index, column in enumerate(self._columns)
        ]

    def _totals(self):
        columns = [self._numbers(index) for index in range(len(self._headers))]
        return [sum(numbers) if numbers else None for numbers in columns]
