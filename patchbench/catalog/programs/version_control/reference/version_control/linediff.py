"""Line comparison and unified hunks for plain texts."""

import re
from typing import NamedTuple

from .errors import FormatError

NO_NEWLINE = "\\ No newline at end of file\n"


class Hunk(NamedTuple):
    """A run of (sign, line) pairs, and the zero-based lines at which it begins."""

    old_start: int
    new_start: int
    lines: list

    def side(self, sign):
        """The lines before ("-") or after ("+") the change."""
        return [line for mark, line in self.lines if mark in (" ", sign)]


def split_lines(text):
    """Split at line feeds only, and keep them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def comparable(lines, whitespace):
    if whitespace is None:
        return lines
    if whitespace == "trailing":
        return [line.rstrip() for line in lines]
    if whitespace == "change":
        return [re.sub(r"\s+", " ", line.rstrip()) for line in lines]
    if whitespace == "all":
        return ["".join(line.split()) for line in lines]
    raise FormatError(f"unknown whitespace mode {whitespace!r}")


def common_prefix(first, second):
    count = 0
    for left, right in zip(first, second, strict=False):
        if left != right:
            break
        count += 1
    return count


def common_ends(first, second):
    """How many lines agree at the start, and how many of the rest at the end."""
    head = common_prefix(first, second)
    return head, common_prefix(first[head:][::-1], second[head:][::-1])


def _length_table(old, new):
    table = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for row in reversed(range(len(old))):
        for column in reversed(range(len(new))):
            if old[row] == new[column]:
                table[row][column] = table[row + 1][column + 1] + 1
            else:
                table[row][column] = max(table[row + 1][column], table[row][column + 1])
    return table


def _longest_common(old, new):
    table = _length_table(old, new)
    pairs = []
    row = column = 0
    while row < len(old) and column < len(new):
        if old[row] == new[column]:
            pairs.append((row, column))
            row += 1
            column += 1
        elif table[row + 1][column] >= table[row][column + 1]:
            row += 1
        else:
            column += 1
    return pairs


def matching_lines(old, new):
    """The (old index, new index) of every line that the two lists share."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    pairs = [(index, index) for index in range(head)]
    for row, column in _longest_common(old[head:old_end], new[head:new_end]):
        pairs.append((head + row, head + column))
    pairs.extend((old_end + step, new_end + step) for step in range(tail))
    return pairs


def _gap(old_start, old_end, new_start, new_end):
    if old_start == old_end and new_start == new_end:
        return []
    if old_start == old_end:
        tag = "insert"
    elif new_start == new_end:
        tag = "delete"
    else:
        tag = "replace"
    return [(tag, old_start, old_end, new_start, new_end)]


def opcodes(old, new, whitespace=None):
    """Cover both lists with (tag, old start, old end, new start, new end) blocks."""
    blocks = []
    old_at = new_at = 0
    for row, column in matching_lines(comparable(old, whitespace), comparable(new, whitespace)):
        blocks.extend(_gap(old_at, row, new_at, column))
        old_at, new_at = row + 1, column + 1
        if blocks and blocks[-1][0] == "equal":
            _, row, _, column, _ = blocks.pop()
        blocks.append(("equal", row, old_at, column, new_at))
    return blocks + _gap(old_at, len(old), new_at, len(new))


def diff_lines(old, new, whitespace=None):
    """Compare two texts, as a list of (sign, line) with the signs " ", "-" and "+".

    `whitespace` may be "trailing", "change" or "all" to overlook such differences.
    """
    before, after = split_lines(old), split_lines(new)
    script = []
    for tag, old_start, old_end, new_start, new_end in opcodes(before, after, whitespace):
        if tag == "equal":
            script.extend((" ", line) for line in before[old_start:old_end])
        else:
            script.extend(("-", line) for line in before[old_start:old_end])
            script.extend(("+", line) for line in after[new_start:new_end])
    return script


def count_changes(old, new, whitespace=None):
    signs = [sign for sign, _ in diff_lines(old, new, whitespace)]
    return signs.count("+"), signs.count("-")


def _windows(script, context):
    windows = []
    for index, (sign, _) in enumerate(script):
        if sign == " ":
            continue
        start, end = max(index - context, 0), index + context + 1
        if windows and start <= windows[-1][1]:
            windows[-1][1] = end
        else:
            windows.append([start, end])
    return windows


def make_hunks(old, new, context, whitespace):
    script = diff_lines(old, new, whitespace)
    hunks = []
    for start, end in _windows(script, context):
        old_start = sum(sign != "+" for sign, _ in script[:start])
        new_start = sum(sign != "-" for sign, _ in script[:start])
        hunks.append(Hunk(old_start, new_start, script[start:end]))
    return hunks


def _span(start, count):
    if count == 0:
        return f"{start},0"
    return str(start + 1) if count == 1 else f"{start + 1},{count}"


def format_hunk(hunk):
    old = _span(hunk.old_start, len(hunk.side("-")))
    new = _span(hunk.new_start, len(hunk.side("+")))
    pieces = [f"@@ -{old} +{new} @@\n"]
    for sign, line in hunk.lines:
        pieces.append(sign + line)
        if not line.endswith("\n"):
            pieces.append("\n" + NO_NEWLINE)
    return "".join(pieces)


def unified_diff(old, new, context=3, whitespace=None):
    """Return the unified hunks between two texts, with `context` lines around changes."""
    if context < 0:
        raise FormatError("context cannot be negative")
    return "".join(format_hunk(hunk) for hunk in make_hunks(old, new, context, whitespace))


def word_diff(old, new):
    """Show the new text with `[-removed-]` and `{+added+}` words marked in place."""
    before, after = re.findall(r"\s+|\S+", old), re.findall(r"\s+|\S+", new)
    pieces = []
    for tag, old_start, old_end, new_start, new_end in opcodes(before, after):
        removed = "".join(before[old_start:old_end])
        added = "".join(after[new_start:new_end])
        if tag == "equal":
            pieces.append(added)
        if tag in ("delete", "replace"):
            pieces.append(f"[-{removed}-]")
        if tag in ("insert", "replace"):
            pieces.append(f"{{+{added}+}}")
    return "".join(pieces)
