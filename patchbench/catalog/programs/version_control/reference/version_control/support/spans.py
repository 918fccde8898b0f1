"""Following runs of lines from one version of a file to another."""

from typing import NamedTuple

from ..changes import snapshot_renames
from ..errors import FormatError, PathError
from ..linediff import opcodes, split_lines
from ..paths import file_path
from ..revisions import snapshot_at


class Span(NamedTuple):
    """An inclusive run of lines in a file, counted from 1."""

    path: str
    first: int
    last: int


def file_lines(repo, snapshot, path):
    if path not in snapshot:
        raise PathError(f"there is no file {path!r}")
    return split_lines(repo.store.payload(snapshot[path]))


def make_span(repo, snapshot, path, lines):
    path = file_path(path)
    first, last = (lines, lines) if isinstance(lines, int) else lines
    if not 1 <= first <= last <= len(file_lines(repo, snapshot, path)):
        raise FormatError(f"lines {first} to {last} are not in {path!r}")
    return Span(path, first, last)


def span_lines(repo, snapshot, span):
    return file_lines(repo, snapshot, span.path)[span.first - 1 : span.last]


def later_path(repo, old, new, path):
    if path in new:
        return path
    return snapshot_renames(repo, old, new).get(path)


def _shift(blocks, span):
    for tag, old_start, old_end, new_start, _ in blocks:
        if tag == "equal" and old_start < span.first and span.last <= old_end:
            return new_start - old_start
    return None


def carry(repo, old, new, span, whitespace=None):
    path = later_path(repo, old, new, span.path)
    if path is None:
        return None
    before, after = file_lines(repo, old, span.path), file_lines(repo, new, path)
    shift = _shift(opcodes(before, after, whitespace), span)
    if shift is None:
        return None
    return Span(path, span.first + shift, span.last + shift)


def _overlap(block, start, end):
    tag, old_start, old_end, new_start, new_end = block
    if tag == "delete":
        return (old_start, old_end) if start < new_start < end else None
    low, high = max(start, new_start), min(end, new_end)
    if low >= high or tag == "insert":
        return None
    if tag == "replace":
        return old_start, old_end
    return old_start + low - new_start, old_start + high - new_start


def source_span(before, after, span, path):
    pieces = [_overlap(block, span.first - 1, span.last) for block in opcodes(before, after)]
    found = [piece for piece in pieces if piece is not None]
    if not found:
        return None
    return Span(path, found[0][0] + 1, found[-1][1])


def splice(lines, replacements):
    result = list(lines)
    for start, end, new in sorted(replacements, reverse=True):
        result[start:end] = new
    return "".join(result)


def track_lines(repo, path, lines, old, new="HEAD", whitespace=None):
    """Find where some lines of one revision are in another."""
    before = snapshot_at(repo, old)
    span = make_span(repo, before, path, lines)
    return carry(repo, before, snapshot_at(repo, new), span, whitespace)
