"""Reading unified patches and fitting their hunks into texts."""

import re

from .errors import PatchError
from .linediff import Hunk, split_lines

HUNK_HEADER = r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@"
OPPOSITE = {" ": " ", "+": "-", "-": "+"}


class FilePatch:
    """The hunks for one file. A path is None on the side where the file does not exist."""

    def __init__(self, old_path, new_path, hunks):
        self.old_path = old_path
        self.new_path = new_path
        self.hunks = hunks

    def reversed(self):
        return FilePatch(self.new_path, self.old_path, [_flip(hunk) for hunk in self.hunks])


def _flip(hunk):
    lines = [(OPPOSITE[sign], line) for sign, line in hunk.lines]
    return Hunk(hunk.new_start, hunk.old_start, lines)


def _read_span(start, count):
    size = 1 if count is None else int(count)
    return (int(start) - 1 if size else int(start)), size


class _Reader:
    def __init__(self, text):
        self.lines = split_lines(text)
        self.at = 0

    def more(self):
        return self.at < len(self.lines)

    def sees(self, prefix):
        return self.more() and self.lines[self.at].startswith(prefix)

    def take(self):
        if not self.more():
            raise PatchError("the patch ends too early")
        self.at += 1
        return self.lines[self.at - 1]

    def body_line(self):
        raw = self.take()
        sign, line = (" ", raw) if raw == "\n" else (raw[0], raw[1:])
        if sign not in OPPOSITE:
            raise PatchError(f"unexpected line in a hunk: {raw!r}")
        if self.sees("\\"):
            self.take()
            line = line.removesuffix("\n")
        return sign, line

    def hunk(self):
        match = re.match(HUNK_HEADER, self.take())
        if match is None:
            raise PatchError("malformed hunk header")
        old_start, old_left = _read_span(match[1], match[2])
        new_start, new_left = _read_span(match[3], match[4])
        lines = []
        while old_left > 0 or new_left > 0:
            sign, line = self.body_line()
            lines.append((sign, line))
            if sign != "+":
                old_left -= 1
            if sign != "-":
                new_left -= 1
        if old_left or new_left:
            raise PatchError("a hunk is longer than its header says")
        return Hunk(old_start, new_start, lines)

    def hunks(self):
        found = []
        while self.sees("@@"):
            found.append(self.hunk())
        return found

    def path(self, marker, prefix):
        if not self.sees(marker):
            raise PatchError(f"expected a line starting with {marker!r}")
        name = self.take()[len(marker) :].rstrip("\n").partition("\t")[0]
        return None if name == "/dev/null" else name.removeprefix(prefix)

    def file(self):
        old_path = self.path("--- ", "a/")
        new_path = self.path("+++ ", "b/")
        if old_path is None and new_path is None:
            raise PatchError("a patch names no file")
        if self.sees("Binary files differ"):
            raise PatchError("binary changes cannot be applied")
        return FilePatch(old_path, new_path, self.hunks())


def parse_patch(text):
    """Read the file sections of a patch, passing over any prose around them."""
    reader = _Reader(text)
    sections = []
    while reader.more():
        if reader.sees("--- "):
            sections.append(reader.file())
        else:
            reader.take()
    if not sections:
        raise PatchError("no file sections found")
    return sections


def _context_run(lines):
    count = 0
    while count < len(lines) and lines[count][0] == " ":
        count += 1
    return count


def _loosen(hunk, fuzz):
    head = min(fuzz, _context_run(hunk.lines))
    tail = min(fuzz, _context_run(hunk.lines[::-1]))
    lines = hunk.lines[head : len(hunk.lines) - tail]
    return Hunk(hunk.old_start + head, hunk.new_start + head, lines)


def _nearest(lines, wanted, expected, floor):
    places = [
        start
        for start in range(floor, len(lines) - len(wanted) + 1)
        if lines[start : start + len(wanted)] == wanted
    ]
    return min(places, key=lambda start: abs(start - expected), default=None)


def _place(lines, hunk, drift, floor, fuzz):
    for level in range(fuzz + 1):
        trimmed = _loosen(hunk, level)
        start = _nearest(lines, trimmed.side("-"), trimmed.old_start + drift, floor)
        if start is not None:
            return trimmed, start, level
    raise PatchError(f"the hunk at line {hunk.old_start + 1} does not fit")


def apply_hunks(text, hunks, fuzz):
    """Return the patched text and the (offset, fuzz) that each hunk needed."""
    lines = split_lines(text)
    output = []
    placements = []
    done = drift = 0
    for hunk in hunks:
        trimmed, start, level = _place(lines, hunk, drift, done, fuzz)
        drift = start - trimmed.old_start
        output.extend(lines[done:start])
        output.extend(trimmed.side("+"))
        done = start + len(trimmed.side("-"))
        placements.append((drift, level))
    return "".join(output + lines[done:]), placements


def patch_text(text, patch, fuzz=0, reverse=False):
    """Apply bare hunks, as `unified_diff` writes them, to a text.

    `fuzz` is how many context lines may be overlooked at each end of a hunk, and
    `reverse` undoes the patch.
    """
    reader = _Reader(patch)
    hunks = reader.hunks()
    if reader.more():
        raise PatchError("expected only hunks")
    if reverse:
        hunks = [_flip(hunk) for hunk in hunks]
    return apply_hunks(text, hunks, fuzz)[0]
