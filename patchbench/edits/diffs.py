"""Reading a diff: as git and `diff -u` write it, as models do, and in Codex's patch format."""

import re
from dataclasses import dataclass, field

from patchbench.edits.diff_names import NOTHING, git_names, header_name, unquoted
from patchbench.edits.text import quote, unfenced
from patchbench.edits.values import BadEdit
from patchbench.text import terminated, uncoloured

RANGES = re.compile(r"@@ ?-(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))?")
ANCHOR = re.compile(r"@@++(?: ?-\d[-+,\d ]*+(?:@@)?|[ .…]*+@@)?(.*)")
COMMIT = re.compile(r"From [0-9a-f]{40,64} |commit [0-9a-f]{40}|Subject: ")
CODEX_FILE = re.compile(r"\*\*\* (Update|Add|Delete) File:(.*)")
GIT_HEADER = re.compile(r"(new file|deleted file|old|new) mode (\d+)|(rename|copy) (from|to) (.+)")
NOT_TEXT = re.compile(
    r"GIT binary patch|Binary files (?=.*differ$)(?:(.+?) and (.+) )?differ$"
    r"|(?:index \S+|.* mode) 1[26]0000$"
)
ONLY_IN = re.compile(r"Only in [^/:]++/?([^:]*+): (.+)")
HUNK_ENDS = ("diff -", "Index: ", "*** Begin Patch", "*** End ")
MAIL_SIGNATURE = "-- "


@dataclass(frozen=True, slots=True)
class Hunk:
    """Lines that each start with ' ', '-' or '+', and where the diff claims that they go."""

    label: str
    start: int | None  # index of the first old line
    lines: tuple[str, ...]
    anchors: tuple[str, ...] = ()  # what follows @@: the class or function around it
    at_end: bool = False

    @property
    def old(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "+"]

    @property
    def new(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "-"]


@dataclass(slots=True)
class Part:
    """What a diff says of one file. Names are as written, and None where it gives none."""

    names: tuple[str, str] | None = None  # before and after; NOTHING where there is no file
    style: str = "plain"  # or "git", or "codex"
    moved: dict[str, str] = field(default_factory=dict)  # "from" and "to" of a rename or a copy
    is_copy: bool = False
    is_new: bool = False
    is_removed: bool = False
    is_text: bool = True
    changes_mode: bool = False
    starts_commit: bool = False
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def says_anything(self) -> bool:
        whole_file = self.moved or self.is_new or self.is_removed
        return bool(self.hunks or whole_file or self.changes_mode or not self.is_text)


def parse(text: str) -> list[Part]:
    """The parts that change something. Counts are a hint; a hunk runs until the next header."""
    if re.search(r"(?m)^\x1b\[", text):
        text = uncoloured(text)
    # Like git, this leaves a lone carriage return inside its line: captured output has many.
    text = unfenced(re.sub(r"\r++\n", "\n", text.removeprefix("\ufeff")))
    parts = [p for p in _Reader(terminated(text).split("\n")[:-1]).read() if p.says_anything]
    if not parts:
        raise BadEdit("The diff has no line that starts with + or -, so it changes nothing.")
    return parts


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._has_markers = any(line.startswith("@@") for line in lines)
        self._has_git = any(line.startswith("diff --git ") for line in lines)
        self._of_folders = any(re.match(r"diff .*-\w*r", line[:80]) for line in lines)
        self._parts = [Part()]
        self._headers: list[str] = []  # the open hunk's @@ lines; none between hunks
        self._body: list[str] = []
        self._hunks = 0
        self._in_message = self._is_mail = False

    def read(self) -> list[Part]:
        lines = iter(enumerate(self._lines))
        for at, line in lines:
            if self._in_message and self._has_git and not line.startswith("diff --git "):
                continue
            if self._names_files(at):
                self._name_files(line[4:], next(lines)[1][4:])
            elif not self._in_message or line.startswith("diff --git "):
                self._read_line(line)
        self._close_hunk()
        return self._parts

    def _read_line(self, line: str) -> None:
        part = self._parts[-1]
        if line.startswith("@@"):
            stacked = [] if "".join(self._body).strip() else self._headers
            self._close_hunk()
            self._headers = [*stacked[-8:], line]
        elif codex := CODEX_FILE.match(line):
            name = codex[2].strip()
            flags = {"is_new": codex[1] == "Add", "is_removed": codex[1] == "Delete"}
            self._open(Part((name, name), "codex", **flags))  # type: ignore[arg-type]
            self._headers = [""]
        elif line.startswith("*** Move to:") and part.names:
            part.moved = {"from": part.names[0], "to": line.partition(":")[2].strip()}
        elif line.startswith("diff --git "):
            self._open(Part(git_names(line.removeprefix("diff --git ")), "git"))
        elif line.startswith(HUNK_ENDS):
            self._close_hunk(at_end=line.startswith("*** End of File"))
        elif COMMIT.match(line) and (line[0] != "S" or not self._headers):
            self._close_hunk()
            self._in_message = self._is_mail = True
        elif self._of_folders and (only := ONLY_IN.fullmatch(line)):
            # The diff says that this file came or went, but does not hold it.
            self._open(Part((f"{only[1]}/{only[2]}".lstrip("/"),) * 2, is_text=False))
        elif line[:1] not in " +-" and (binary := NOT_TEXT.match(line)):
            if binary[1] and (part.style != "git" or part.hunks or self._headers):
                self._open(Part((unquoted(binary[1]), unquoted(binary[2]))))
            self._parts[-1].is_text = False
            self._read_git_header(line)
        elif self._headers:
            self._body.append(line)
        elif part.is_text and not self._read_git_header(line):
            self._read_outside_hunk(line)

    def _read_git_header(self, line: str) -> bool:
        part = self._parts[-1]
        if not (part.names and (header := GIT_HEADER.fullmatch(line))):
            return False
        part.is_new |= header[1] == "new file"
        part.is_removed |= header[1] == "deleted file"
        part.changes_mode |= header[1] == "new"
        if header[3]:
            part.is_copy = header[3] == "copy"
            part.moved[header[4]] = unquoted(header[5])
        return True

    def _read_outside_hunk(self, line: str) -> None:
        if line.startswith(("--- ", "+++ ")):
            self._name_files(line[4:], line[4:])
        elif line == MAIL_SIGNATURE and self._is_mail:
            self._in_message = True
        elif self._has_markers:
            if self._parts[-1].names and line.startswith(("+", "-")):
                raise BadEdit(
                    f"The line {quote(line)} is outside any hunk. Put a line @@ above it."
                )
        elif line.strip() and not line.startswith(("index ", "====", "similarity ", "dissimil")):
            self._headers, self._body = [""], [line]

    def _open(self, part: Part) -> None:
        self._close_hunk()
        part.starts_commit, self._in_message = self._in_message, False
        self._parts.append(part)

    def _name_files(self, old: str, new: str) -> None:
        self._close_hunk()
        part, names = self._parts[-1], (header_name(old), header_name(new))
        # After `diff --git`, these two lines only repeat its names.
        repeats = part.names and all(
            n == NOTHING or n.rpartition("/")[2] == own.rpartition("/")[2] or part.moved
            for n, own in zip(names, part.names, strict=True)
        )
        if part.style != "git" or part.hunks or not repeats:
            self._open(part := Part(names))
        part.is_new |= names[0] == NOTHING
        part.is_removed |= names[1] == NOTHING or _is_dated_as_absent(new)

    def _names_files(self, at: int) -> bool:
        """Whether two lines are a file's header, rather than `-- x` removed and `++ y` added."""
        pair = self._lines[at : at + 2]
        if [line[:4] for line in pair] != ["--- ", "+++ "]:
            return False
        names = [header_name(line[4:]) for line in pair]
        if not self._headers or NOTHING in names:
            return True
        before_hunk = "".join(self._lines[at + 2 : at + 3]).startswith("@@")
        if any(name.endswith(".py") for name in names):
            return before_hunk or not self._headers[-1]
        body = [*self._body, *pair]
        return before_hunk and _counted(self._headers[-1], body) != len(body)

    def _close_hunk(self, at_end: bool = False) -> None:
        headers, body = self._headers, self._body
        self._headers, self._body = [], []
        self._hunks += bool(body)
        counted = _counted(headers[-1], body) if headers else None
        if counted is not None and _is_afterword(body[counted:], self._is_mail):
            body = body[:counted]
        else:
            while body and not body[-1]:
                body.pop()
        if any(line.startswith(("+", "-")) for line in body):
            self._parts[-1].hunks.append(_hunk(self._hunks, headers, body, at_end))


def _is_dated_as_absent(header: str) -> bool:
    """`diff -N` dates a file that is not there at the start of Unix time."""
    return header.partition("\t")[2].startswith(("1970-01-01 ", "1969-12-31 "))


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


def _is_afterword(lines: list[str], is_mail: bool) -> bool:
    """Whether what follows a complete hunk is blank lines, prose or git's mail signature."""
    lines = [line for line in lines if line and not line.startswith("\\ ")]
    if MAIL_SIGNATURE in lines and (is_mail or lines[-1][0].isdigit()):
        lines = lines[: lines.index(MAIL_SIGNATURE)]
    return not any(line.startswith((" ", "-", "+")) for line in lines)


def _hunk(number: int, headers: list[str], body: list[str], at_end: bool) -> Hunk:
    # A line with no mark is context that lost its space. It still has to match the file.
    lines = tuple(
        line if line.startswith((" ", "-", "+")) else " " + line
        for line in body
        if not line.startswith("\\ ")
    )
    start = None
    if ranges := RANGES.match(headers[-1]):
        # A range of no lines names the line before it.
        if any(line[0] != "+" for line in lines):
            start = max(0, int(ranges[1]) - 1)
        elif ranges[2] == "0":
            start = int(ranges[1])
    named = (found[1].strip("@ \t") for found in map(ANCHOR.match, headers) if found)
    label = f"Hunk {number}" + (f" ({ranges[0]} @@)" if ranges else "")
    return Hunk(label, start, lines, tuple(filter(None, named)), at_end)
