"""Compare lists of lines, and write, read and apply unified patches."""

import re

_HEADER = r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@"
_OPPOSITE = {"+": "-", "-": "+", " ": " "}


class PatchError(Exception):
    """A patch is malformed or does not fit."""


def _common_lengths(old, new):
    """Tabulate the longest common subsequence of old[i:] and new[j:]."""
    table = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            if old[i] == new[j]:
                table[i][j] = table[i + 1][j + 1] + 1
            else:
                table[i][j] = max(table[i + 1][j], table[i][j + 1])
    return table


def diff(old, new):
    """Return a shortest script of (tag, line), preferring to keep, then remove, then add."""
    table = _common_lengths(old, new)
    script = []
    i = j = 0
    while i < len(old) and j < len(new):
        if old[i] == new[j]:
            script.append((" ", old[i]))
            i += 1
            j += 1
        elif table[i + 1][j] >= table[i][j + 1]:
            script.append(("-", old[i]))
            i += 1
        else:
            script.append(("+", new[j]))
            j += 1
    script.extend(("-", line) for line in old[i:])
    script.extend(("+", line) for line in new[j:])
    return script


def similarity(old, new):
    """Return twice the kept lines over the total length, or 1.0 if both are empty."""
    total = len(old) + len(new)
    if total == 0:
        return 1.0
    return 2 * _common_lengths(old, new)[0][0] / total


def _sides(script):
    """Return the lines that a script expects and the lines that it leaves."""
    before = [line for tag, line in script if tag != "+"]
    after = [line for tag, line in script if tag != "-"]
    return before, after


def _windows(script, context):
    """List [start, end) around each change, joining windows that touch."""
    windows = []
    for index, (tag, _) in enumerate(script):
        if tag == " ":
            continue
        start = max(0, index - context)
        end = index + context + 1
        if windows and start <= windows[-1][1]:
            windows[-1][1] = end
        else:
            windows.append([start, end])
    return windows


def hunks(old, new, context=3):
    """Group the diff into (old_start, new_start, script), with starts counted from 0."""
    if context < 0:
        raise ValueError("context must not be negative")
    script = diff(old, new)
    patch = []
    for start, end in _windows(script, context):
        before, after = _sides(script[:start])
        patch.append((len(before), len(after), script[start:end]))
    return patch


def _format_range(start, count):
    if count == 0:
        return f"{start},0"
    if count == 1:
        return str(start + 1)
    return f"{start + 1},{count}"


def format_patch(patch):
    """Write hunks as unified diff text, without file headers."""
    lines = []
    for old_start, new_start, script in patch:
        before, after = _sides(script)
        old_range = _format_range(old_start, len(before))
        new_range = _format_range(new_start, len(after))
        lines.append(f"@@ -{old_range} +{new_range} @@")
        lines.extend(tag + line for tag, line in script)
    return "".join(line + "\n" for line in lines)


def _parse_range(start_text, count_text):
    count = 1 if count_text is None else int(count_text)
    start = int(start_text)
    return (start - 1 if count else start), count


def _parse_hunk(header, body):
    match = re.match(_HEADER, header)
    if match is None:
        raise PatchError(f"bad hunk header {header!r}")
    old_start, old_count = _parse_range(match[1], match[2])
    new_start, new_count = _parse_range(match[3], match[4])
    script = [(line[:1] or " ", line[1:]) for line in body]
    if any(tag not in _OPPOSITE for tag, _ in script):
        raise PatchError(f"unknown tag under {header!r}")
    before, after = _sides(script)
    if len(before) != old_count or len(after) != new_count:
        raise PatchError(f"wrong line count under {header!r}")
    return old_start, new_start, script


def parse_patch(text):
    """Read unified diff text into hunks, skipping any preamble; PatchError if malformed."""
    sections = []
    for line in text.splitlines():
        if line.startswith("@@"):
            sections.append((line, []))
        elif sections:
            sections[-1][1].append(line)
    return [_parse_hunk(header, body) for header, body in sections]


def invert(patch):
    """Return the patch that undoes this one, its lines in the same order."""
    return [
        (new_start, old_start, [(_OPPOSITE[tag], line) for tag, line in script])
        for old_start, new_start, script in patch
    ]


def stats(patch):
    """Return the numbers of lines (added, removed)."""
    tags = [tag for _, _, script in patch for tag, _ in script]
    return tags.count("+"), tags.count("-")


def _locate(lines, wanted, expected, floor, max_offset):
    """Find wanted nearest to expected, earlier first, and never before floor."""
    for offset in range(max_offset + 1):
        for start in (expected - offset, expected + offset):
            end = start + len(wanted)
            if start >= floor and end <= len(lines) and lines[start:end] == wanted:
                return start
    raise PatchError(f"no match near line {expected + 1}")


def apply(lines, patch, max_offset=0):
    """Return patched lines; each hunk may lie max_offset from where the last one suggests."""
    result = []
    position = 0
    drift = 0
    for old_start, _, script in patch:
        before, after = _sides(script)
        start = _locate(lines, before, old_start + drift, position, max_offset)
        drift = start - old_start
        result.extend(lines[position:start])
        result.extend(after)
        position = start + len(before)
    return result + lines[position:]
