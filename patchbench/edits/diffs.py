"""Reading a unified diff, as git writes it and as models do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from patchbench.edits.text import quote, split_lines
from patchbench.edits.values import BadEdit

RANGES = re.compile(r"@@ ?-(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))?")
GIT_NAMES = re.compile(r'diff --git ("[^"]*+"|\S++) ("[^"]*+"|\S++)')
UPDATE_FILE = "*** Update File:"
SECTION_STARTS = ("diff -", "Index: ", UPDATE_FILE, "*** Begin Patch", "*** End ")
FILE_OPERATIONS = (
    *("new file mode", "deleted file mode", "old mode ", "rename from ", "copy from "),
    *("Binary files ", "GIT binary patch", "Only in "),
    *("*** Add File:", "*** Delete File:", "*** Move to:"),
)
MAIL_SIGNATURE = "-- "

Names = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Hunk:
    """Lines that each start with ' ', '-' or '+', and where the diff claims that they go."""

    label: str
    names: Names | None  # the old and new path, as written
    start: int | None  # index of the first old line
    lines: tuple[str, ...]

    @property
    def old(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "+"]

    @property
    def new(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "-"]


def parse(text: str) -> list[Hunk]:
    """The hunks that change something. Counts are a hint; a hunk runs until the next header."""
    hunks = [
        _hunk(number, names, header, body)
        for number, (names, header, body) in enumerate(_sections(split_lines(text)), 1)
        if any(line.startswith(("+", "-")) for line in body)
    ]
    if not hunks:
        raise BadEdit("The diff has no line that starts with + or -, so it changes nothing.")
    return hunks


def _sections(lines: list[str]) -> Iterator[tuple[Names | None, str, list[str]]]:
    has_markers = any(line.startswith("@@") for line in lines)
    names: Names | None = None
    header: str | None = None  # None between hunks
    body: list[str] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        if line.startswith(FILE_OPERATIONS):
            raise _only_text_changes(line)
        paired = _names_files(lines, at, header, body)
        if paired or line.startswith(("@@", *SECTION_STARTS)):
            if header is not None:
                yield names, header, body
            header, body = line if line.startswith("@@") else None, []
            if paired:
                at += 1
                names = _name(line[4:]), _name(lines[at][4:])
            elif line.startswith(UPDATE_FILE):
                names = (_name(line.removeprefix(UPDATE_FILE)),) * 2
            elif git := GIT_NAMES.match(line):
                names = _name(git[1]), _name(git[2])
        elif header is not None:
            body.append(line)
        elif line.startswith(("--- ", "+++ ")):
            names = (_name(line[4:]),) * 2
        elif not has_markers and line.strip() and not line.startswith(("index ", "====")):
            header, body = "", [line]
        elif names and line.startswith(("+", "-")):
            raise BadEdit(f"The line {quote(line)} is outside any hunk. Put a line @@ above it.")
        at += 1
    if header is not None:
        yield names, header, body


def _only_text_changes(line: str) -> BadEdit:
    return BadEdit(
        f"The diff says {quote(line)}, but it may only change the text of existing source files: "
        "none can be created, deleted or renamed."
    )


def _names_files(lines: list[str], at: int, header: str | None, body: list[str]) -> bool:
    """Whether two lines are a file's header, rather than `-- x` removed and `++ y` added."""
    pair = lines[at : at + 2]
    if [line[:4] for line in pair] != ["--- ", "+++ "]:
        return False
    if any(_name(line[4:]) == "/dev/null" for line in pair):
        raise _only_text_changes("\n".join(pair))
    if header is None:
        return True
    before_hunk = at + 2 < len(lines) and lines[at + 2].startswith("@@")
    if any(_name(line[4:]).endswith(".py") for line in pair):
        return before_hunk or not header
    return before_hunk and _counted(header, [*body, *pair]) != len(body) + 2


def _name(text: str) -> str:
    name = text.partition("\t")[0].strip()
    if len(name) > 1 and name[0] == name[-1] == '"':
        # git writes the bytes of a name that is not ASCII as octal escapes.
        raw = name[1:-1].encode(errors="replace")
        raw = re.sub(rb"\\([0-3][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), raw)
        return raw.decode(errors="replace")
    return name


def _counted(header: str, body: list[str]) -> int | None:
    """How many lines of `body` the header's counts cover, if they come out even anywhere."""
    if not (ranges := RANGES.match(header)):
        return None
    old, new = int(ranges[2] or 1), int(ranges[3] or 1)
    for length, line in enumerate(body, 1):
        old -= not line.startswith(("+", "\\"))
        new -= not line.startswith(("-", "\\"))
        if old == new == 0:
            return length
    return None


def _hunk(number: int, names: Names | None, header: str, body: list[str]) -> Hunk:
    counted = _counted(header, body)
    if counted is not None and _is_afterword(body[counted:]):
        body = body[:counted]
    else:
        while not body[-1]:
            body.pop()
    # A line with no mark is context that lost its space. It still has to match the file.
    lines = tuple(
        line if line.startswith((" ", "-", "+")) else " " + line
        for line in body
        if not line.startswith("\\ ")
    )
    start = None
    if ranges := RANGES.match(header):
        # A range of no lines names the line before it.
        inserts = all(line[0] == "+" for line in lines)
        if not inserts:
            start = max(0, int(ranges[1]) - 1)
        elif ranges[2] == "0":
            start = int(ranges[1])
    return Hunk(f"Hunk {number}" + (f" ({ranges[0]} @@)" if ranges else ""), names, start, lines)


def _is_afterword(lines: list[str]) -> bool:
    """Whether what follows a complete hunk is blank lines, prose or git's mail signature."""
    lines = [line for line in lines if line and not line.startswith("\\ ")]
    if len(lines) == 2 and lines[0] == MAIL_SIGNATURE and lines[1][0].isdigit():
        return True
    return not any(line.startswith((" ", "-", "+")) for line in lines)
