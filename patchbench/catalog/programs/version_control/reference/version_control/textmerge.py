"""Three-way merging of texts."""

from .errors import FormatError
from .linediff import common_ends, matching_lines, split_lines

STYLES = ("merge", "diff3")
FAVORS = (None, "ours", "theirs", "union")


def check_favor(favor):
    if favor not in FAVORS:
        raise FormatError(f"cannot favor {favor!r}")


def _anchors(base, ours, theirs):
    in_theirs = dict(matching_lines(base, theirs))
    return [
        (index, our_index, in_theirs[index])
        for index, our_index in matching_lines(base, ours)
        if index in in_theirs
    ]


def _regions(base, ours, theirs):
    """Yield (base, ours, theirs) slices, cut at the lines that neither side touched."""
    base_at = our_at = their_at = 0
    for index, our_index, their_index in _anchors(base, ours, theirs):
        yield base[base_at:index], ours[our_at:our_index], theirs[their_at:their_index]
        shared = [base[index]]
        yield shared, shared, shared
        base_at, our_at, their_at = index + 1, our_index + 1, their_index + 1
    yield base[base_at:], ours[our_at:], theirs[their_at:]


def _terminated(lines):
    return [line if line.endswith("\n") else line + "\n" for line in lines]


def _markers(ours, theirs, base, labels):
    lines = [f"<<<<<<< {labels[0]}\n", *_terminated(ours)]
    if base is not None:
        lines += ["||||||| base\n", *_terminated(base)]
    return [*lines, "=======\n", *_terminated(theirs), f">>>>>>> {labels[1]}\n"]


def _narrowed(ours, theirs, combine):
    head, tail = common_ends(ours, theirs)
    our_end, their_end = len(ours) - tail, len(theirs) - tail
    return ours[:head] + combine(ours[head:our_end], theirs[head:their_end]) + ours[our_end:]


def _union(ours, theirs):
    return _terminated(ours) + theirs if theirs else ours


def _settle(base, ours, theirs, favor):
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    if favor == "union":
        return _narrowed(ours, theirs, _union)
    return {"ours": ours, "theirs": theirs}.get(favor)


def _conflict(base, ours, theirs, style, labels):
    if style == "diff3":
        return _markers(ours, theirs, base, labels)
    return _narrowed(ours, theirs, lambda left, right: _markers(left, right, None, labels))


def merge_text(base, ours, theirs, style="merge", favor=None, labels=("ours", "theirs")):
    """Merge two edits of `base`, and return the text and its number of conflicts.

    `style` "diff3" also shows the base in conflicts. `favor` settles conflicts with
    "ours", "theirs" or their "union". `labels` name the two sides in the markers.
    """
    if style not in STYLES:
        raise FormatError(f"unknown conflict style {style!r}")
    check_favor(favor)
    output = []
    conflicts = 0
    for region in _regions(split_lines(base), split_lines(ours), split_lines(theirs)):
        lines = _settle(*region, favor)
        if lines is None:
            conflicts += 1
            lines = _conflict(*region, style, labels)
        output.extend(lines)
    return "".join(output), conflicts


def conflict_lines(text):
    """Return the (first, last) line numbers of each complete conflict block in a text."""
    blocks = []
    opened = None
    divided = False
    for number, line in enumerate(split_lines(text), 1):
        if line.startswith("<<<<<<< "):
            opened, divided = number, False
        elif line.rstrip() == "=======":
            divided = True
        elif line.startswith(">>>>>>> ") and opened is not None and divided:
            blocks.append((opened, number))
            opened = None
    return blocks
