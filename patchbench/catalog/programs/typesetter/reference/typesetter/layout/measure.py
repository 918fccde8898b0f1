"""Widths in character cells, and the invisible marks that follow nodes onto pages."""

import unicodedata

from ..nodes import NBSP, SOFT_HYPHEN

_FIRST_MARK = 0xF0000


def mark(node):
    """A character without width that stands for a numbered node."""
    return "" if node.serial is None else chr(_FIRST_MARK + node.serial)


def serials_in(lines):
    """The serial numbers of the nodes marked in these lines, in order."""
    return [ord(char) - _FIRST_MARK for line in lines for char in line if is_mark(char)]


def is_mark(char):
    """Whether the character stands for a node."""
    return ord(char) >= _FIRST_MARK


def finish(line):
    """A laid-out line as it is printed."""
    visible = "".join(char for char in line if not is_mark(char) and char != SOFT_HYPHEN)
    return visible.replace(NBSP, " ").rstrip(" ")


def _char_width(char):
    if is_mark(char) or char == SOFT_HYPHEN or unicodedata.combining(char):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def display_width(text):
    """The number of columns that the text takes on a fixed-width device."""
    if text.isascii():
        return len(text)
    return sum(_char_width(char) for char in text)


def widest(lines):
    """The width of the widest line, or 0 when there is none."""
    return max((display_width(line) for line in lines), default=0)


def align_line(text, width, align):
    """Indent text so that it is centred or flush right; other alignments leave it alone."""
    spare = width - display_width(text)
    if align == "right":
        return " " * spare + text
    if align == "center":
        return " " * (spare // 2) + text
    return text


def pad(text, width):
    """Fill text with spaces up to `width`."""
    return text + " " * (width - display_width(text))


def cut(text, width):
    """Split text after as many characters as fit in `width`, but at least one."""
    used = 0
    for index, char in enumerate(text):
        size = _char_width(char)
        if used and size and used + size > width:
            return text[:index], text[index:]
        used += size
    return text, ""


def shorten(text, width):
    """Text that fits in `width`, ending in an ellipsis if some was lost."""
    if display_width(text) <= width:
        return text
    head, _ = cut(text, width - 1)
    return head.rstrip(" ") + "…" if display_width(head) < width else ""
