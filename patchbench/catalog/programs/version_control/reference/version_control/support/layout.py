"""Laying out tables, paragraphs and bars as text."""

from ..errors import FormatError

LEVELS = ".:-=+*#"


def _cell(value):
    if value is None:
        return "-"
    if isinstance(value, list):
        return ", ".join(str(item) for item in value)
    return str(value)


def _is_numeric(values):
    present = [value for value in values if value is not None]
    return bool(present) and all(isinstance(value, int) for value in present)


def _column(title, values):
    cells = [_cell(value) for value in values]
    width = max(len(cell) for cell in [title, *cells])
    pad = str.rjust if _is_numeric(values) else str.ljust
    return [pad(title, width), "-" * width, *(pad(cell, width) for cell in cells)]


def format_table(titles, rows):
    """Lay out rows, such as those of the statistics, in columns."""
    if any(len(row) != len(titles) for row in rows):
        raise FormatError("every row needs one value for each title")
    columns = [_column(title, [row[index] for row in rows]) for index, title in enumerate(titles)]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def wrap(text, width, first="", rest=""):
    lines = []
    prefix, words = first, []
    for word in text.split():
        if words and len(prefix + " ".join([*words, word])) > width:
            lines.append(prefix + " ".join(words))
            prefix, words = rest, []
        words.append(word)
    return [*lines, prefix + " ".join(words)]


def _reflow_paragraph(paragraph, width):
    lines = paragraph.split("\n")
    if any(line.startswith((" ", "\t")) for line in lines):
        return paragraph
    items = []
    for line in lines:
        if line.startswith("- ") or not items:
            items.append(line)
        else:
            items[-1] += " " + line
    wrapped = []
    for item in items:
        if item.startswith("- "):
            wrapped.extend(wrap(item[2:], width, "- ", "  "))
        else:
            wrapped.extend(wrap(item, width))
    return "\n".join(wrapped)


def reflow(text, width=72):
    """Fill the paragraphs and lists of a text to a width."""
    if width < 1:
        raise FormatError("width must be positive")
    return "\n\n".join(_reflow_paragraph(part, width) for part in text.split("\n\n"))


def _level(count, largest):
    if count == 0:
        return " "
    return LEVELS[(count * len(LEVELS) - 1) // largest]


def sparkline(counts):
    """Draw a list of counts as one character each."""
    if any(count < 0 for count in counts):
        raise FormatError("counts cannot be negative")
    largest = max(counts, default=0)
    return "".join(_level(count, largest) for count in counts)


def top(rows, limit):
    if limit is not None and limit < 0:
        raise FormatError("limit cannot be negative")
    return rows[:limit]
