"""Wrap, align and lay out plain text."""


def _check_width(width):
    if width < 1:
        raise ValueError("width must be at least 1")


def _cut(word, room):
    hyphen = word.rfind("-", 0, room)
    position = hyphen + 1 if hyphen > 0 else room
    return word[:position], word[position:]


def _take_line(pending, room):
    line = pending.pop()
    if len(line) > room:
        head, rest = _cut(line, room)
        pending.append(rest)
        return head
    while pending and len(line) + 1 + len(pending[-1]) <= room:
        line += " " + pending.pop()
    return line


def wrap(text, width, first_indent="", indent=""):
    """Break text greedily into lines of at most `width` columns, indents included.

    A word too long for a line of its own is cut after its last hyphen that fits,
    or else at the width. An indent that leaves no room raises ValueError.
    """
    if max(len(first_indent), len(indent)) >= width:
        raise ValueError("the width leaves no room for text")
    pending = text.split()
    pending.reverse()
    lines = []
    while pending:
        prefix = indent if lines else first_indent
        lines.append(prefix + _take_line(pending, width - len(prefix)))
    return lines


def _justify(line, width):
    words = line.split()
    gaps = len(words) - 1
    if gaps < 1:
        return line.ljust(width)
    spaces = width - sum(len(word) for word in words)
    each, extra = divmod(spaces, gaps)
    result = words[0]
    for index, word in enumerate(words[1:]):
        size = each + 1 if index < extra else each
        result += " " * size + word
    return result


def align(line, width, mode):
    """Strip a line and pad it to `width`: "left", "right", "center" or "justify"."""
    _check_width(width)
    if mode not in ("left", "right", "center", "justify"):
        raise ValueError(f"unknown mode {mode!r}")
    line = line.strip()
    slack = width - len(line)
    if slack < 0:
        return line
    if mode == "justify":
        return _justify(line, width)
    if mode == "right":
        before = slack
    elif mode == "center":
        before = slack // 2
    else:
        before = 0
    return " " * before + line + " " * (slack - before)


def paragraphs(text):
    """Split text at blank lines, and return each paragraph as one single-spaced string."""
    found = []
    words = []
    for line in text.splitlines():
        if line.strip():
            words.extend(line.split())
        elif words:
            found.append(" ".join(words))
            words = []
    if words:
        found.append(" ".join(words))
    return found


def _fill_paragraph(paragraph, width, mode):
    lines = wrap(paragraph, width)
    aligned = []
    for index, line in enumerate(lines):
        is_last = index == len(lines) - 1
        line_mode = "left" if is_last and mode == "justify" else mode
        aligned.append(align(line, width, line_mode).rstrip())
    return "\n".join(aligned)


def fill(text, width, mode="left"):
    """Wrap and align each paragraph, with an empty line between them.

    No line ends in a space, and a paragraph's last line is never justified.
    """
    _check_width(width)
    blocks = [_fill_paragraph(paragraph, width, mode) for paragraph in paragraphs(text)]
    return "\n\n".join(blocks)


def shorten(text, width, placeholder="..."):
    """Single-space text, and if it is too long, end it at a word with the placeholder."""
    _check_width(width)
    if len(placeholder) > width:
        raise ValueError("the placeholder is wider than the width")
    words = text.split()
    whole = " ".join(words)
    if len(whole) <= width:
        return whole
    room = width - len(placeholder)
    kept = ""
    for word in words:
        longer = f"{kept} {word}" if kept else word
        if len(longer) > room:
            break
        kept = longer
    return kept + placeholder


def numbered(items, width, start=1):
    """Return the lines of a numbered list, with right-aligned labels and hanging indents."""
    _check_width(width)
    labels = [f"{number}. " for number in range(start, start + len(items))]
    label_width = max((len(label) for label in labels), default=0)
    lines = []
    for label, item in zip(labels, items):
        padded = label.rjust(label_width)
        wrapped = wrap(item, width, padded, " " * label_width)
        if not wrapped:
            wrapped = [padded.rstrip()]
        lines.extend(wrapped)
    return lines


def columns(texts, width, gap=2):
    """Return lines showing the texts side by side, each `width` wide and `gap` apart."""
    _check_width(width)
    blocks = [wrap(text, width) for text in texts]
    height = max((len(block) for block in blocks), default=0)
    lines = []
    for row in range(height):
        cells = []
        for block in blocks:
            cell = block[row] if row < len(block) else ""
            cells.append(align(cell, width, "left"))
        lines.append((" " * gap).join(cells).rstrip())
    return lines
