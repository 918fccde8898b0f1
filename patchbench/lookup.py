"""The `read` and `search` actions. A mistake is answered in the text, since an agent reads it."""

import difflib
import re
from collections.abc import Iterator, Mapping

from patchbench.edits.scope import relative
from patchbench.limits import LOOKUP_CHARS
from patchbench.text import normalised

RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")
ECHO_CHARS = 200
MATCH_CHARS = 200
NOTE_CHARS = 300  # kept free for saying what was cut, besides the path


def read(files: Mapping[str, str], target: str) -> str:
    """Show `path` or `path:first-last`, with line numbers."""
    target = target.strip()
    target = relative(target) if target.startswith("/") else target.removeprefix("./")
    path, span = target, ""
    if target not in files and ":" in target:
        path, _, span = target.rpartition(":")
    if path not in files:
        return _no_such_file(files, path)
    lines = normalised(files[path]).removesuffix("\n").split("\n")
    if not files[path]:
        return f"{path} is empty."
    first, last = 1, len(lines)
    if numbers := RANGE.fullmatch(span.replace(" ", "")):
        first = max(1, int(numbers[1]))
        last = min(last, int(numbers[3] or last) if numbers[2] else first)
    if (span and not numbers) or first > last:
        return (
            f"{_echo(span)} is not a range of lines in {path}, which has {len(lines)}. "
            f"Read, for example, {path}:1-{min(len(lines), 100)}"
        )
    return _numbered(path, lines, first, last)


def _numbered(path: str, lines: list[str], first: int, last: int) -> str:
    room = LOOKUP_CHARS - NOTE_CHARS - 2 * len(path)
    rows: list[str] = []
    notes = []
    for number in range(first, last + 1):
        row = f"{number:>{len(str(last))}}| {lines[number - 1]}"
        if len(row) >= room:
            if not rows:
                rows.append(row[:room])
                notes.append(f"[Line {number} is cut. Search for a text in it to see that part.]")
            break
        rows.append(row)
        room -= len(row) + 1
    reached = first + len(rows) - 1
    if reached < last:
        notes.append(f"[Cut here. For the rest, read {path}:{reached + 1}-{last}]")
    return "\n".join([f"{path}, lines {first}-{reached} of {len(lines)}:", *rows, *notes])


def _no_such_file(files: Mapping[str, str], path: str) -> str:
    asked = path[:ECHO_CHARS]
    inside = sorted(p for p in files if p.startswith(asked.rstrip("/") + "/") or asked in ("", "."))
    if inside:
        return _listed(f"{_echo(path)} is a folder. Read one of its files:", inside, "files")
    name = asked.rpartition("/")[2]
    same_name = sorted(p for p in files if p.rpartition("/")[2] == name)
    nearest = dict.fromkeys([*same_name, *difflib.get_close_matches(asked, files, 5, cutoff=0.3)])
    paths = list(nearest or sorted(files))[:5]
    return _listed(f"There is no file {_echo(path)} to read. The nearest paths:", paths, "paths")


def search(files: Mapping[str, str], literal: str) -> str:
    """Show each line on which `literal` starts, as `path:number: text`."""
    literal = normalised(literal)
    if not literal:
        return "The search text is empty. Give a literal string, such as a function's name."
    rows = [row for path in sorted(files) for row in _matches(path, files[path], literal)]
    if not rows:
        return f"No file contains {_echo(literal)}. The search is literal and case-sensitive."
    count = "1 line matches" if len(rows) == 1 else f"{len(rows)} lines match"
    advice = "matching lines. Search for a longer text, or read a file"
    return _listed(f"{count} {_echo(literal)}:", rows, advice)


def _matches(path: str, text: str, literal: str) -> Iterator[str]:
    text = normalised(text)
    number, start = 1, 0
    while (at := text.find(literal, start)) >= 0:
        number += text.count("\n", start, at)
        begin = text.rfind("\n", 0, at) + 1
        end = len(text) if (newline := text.find("\n", at)) < 0 else newline
        left = begin if end - begin <= MATCH_CHARS else max(begin, at - MATCH_CHARS // 4)
        right = min(end, left + MATCH_CHARS)
        shown = "[cut] " * (left > begin) + text[left:right] + " [cut]" * (right < end)
        yield f"{path}:{number}: {shown}"
        # Going on after the whole match keeps a long, self-overlapping literal linear.
        start = max(end + 1, at + len(literal))
        number += text.count("\n", at, start)


def _listed(title: str, rows: list[str], more: str) -> str:
    room = LOOKUP_CHARS - NOTE_CHARS - len(title)
    for shown, row in enumerate(rows):
        room -= len(row) + 1
        if room < 0:
            return "\n".join([title, *rows[:shown], f"[Cut: {len(rows) - shown} more {more}.]"])
    return "\n".join([title, *rows])


def _echo(text: str) -> str:
    return repr(text[:ECHO_CHARS]) + ("..." if len(text) > ECHO_CHARS else "")
