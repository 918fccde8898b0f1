"""SEARCH/REPLACE blocks, in or out of fences, with the markers of aider, Cline or Roo."""

import re

from patchbench.models import PatchBenchAction, SearchReplace
from patchbench.prompts.markdown import (
    FENCE,
    LABEL_CHARS,
    PATH,
    lone_path,
    mentioned_path,
)

START = re.compile(r"([ \t]*+)(?:<{3,9}|-{3,9}) ?(?:SEARCH|ORIGINAL)>?\s*+")
DIVIDER = re.compile(r"={5,9}\s*+")
SHORT_DIVIDER = re.compile(r"={3,9}\s*+")
END = re.compile(r"[ \t]*+(?:>{3,9}|\+{3,9}) ?(?:REPLACE|UPDATED)>?\s*+(?:```\s*+|</\w++>\s*+)?")
LINE_HINTS = re.compile(r"(?::(?:start|end)_line: ?\d++\s*?\n)++-{5,9}\n")
OTHER_PATH = re.compile(r"[\s`*]*+(?:<path>)?([\w./-]+\.[a-z]{1,5})(?:</path>)?[\s`*:]*+")
TAG = re.compile(r"\s*+</?\w++>\s*+")

HOW = (
    "Write each change as a line with the path, then <<<<<<< SEARCH, the lines as they are, "
    "=======, the new lines, and >>>>>>> REPLACE."
)


def search_replace(text: str) -> PatchBenchAction | None:
    """The reply's blocks as one action, or None if it has none."""
    edits: dict[tuple[str | None, str, str], None] = {}  # A block that is said twice counts once.
    path = None
    lines = iter(text.split("\n"))
    for line in lines:
        if not (start := START.fullmatch(line)):
            path = _path_after(line, path)
            continue
        body = []
        for inner in lines:
            if END.fullmatch(inner):
                break
            body.append(inner.removeprefix(start[1]) + "\n")
        else:
            why = "The reply was cut off, or its last block lacks the line >>>>>>> REPLACE."
            return PatchBenchAction(no_action=why)
        dividers = _dividers(body, DIVIDER) or _dividers(body, SHORT_DIVIDER)
        if len(dividers) % 2 == 0 or any(START.fullmatch(inner) for inner in body):
            why = "A SEARCH/REPLACE block needs one line ======= and then one >>>>>>> REPLACE."
            return PatchBenchAction(no_action=why)
        # A heading's underline that is kept stands on both sides of the real divider.
        middle = dividers[len(dividers) // 2]
        search = "".join(body[:middle])
        search = search[hints.end() :] if (hints := LINE_HINTS.match(search)) else search
        edits[path, search, "".join(body[middle + 1 :])] = None
    if not edits:
        return None
    return PatchBenchAction(edits=[SearchReplace(path=p, search=s, replace=r) for p, s, r in edits])


def _dividers(body: list[str], divider: re.Pattern[str]) -> list[int]:
    return [at for at, line in enumerate(body) if divider.fullmatch(line)]


def _path_after(line: str, path: str | None) -> str | None:
    """A path holds for the blocks that follow, until other prose makes that doubtful."""
    if fence := FENCE.fullmatch(line):
        return named[0] if (named := PATH.search(fence[3][:LABEL_CHARS])) else path
    if not line.strip() or TAG.fullmatch(line):
        return path
    other = OTHER_PATH.fullmatch(line[:LABEL_CHARS])
    return lone_path(line) or mentioned_path(line) or (other[1] if other else None)
