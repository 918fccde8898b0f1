"""SEARCH/REPLACE blocks, in or out of fences."""

import re

from patchbench.models import PatchBenchAction, SearchReplace
from patchbench.prompts.markdown import FENCE, PATH, lone_path, mentioned_path

START = re.compile(r"([ \t]*+)<{5,9} ?SEARCH>?\s*+")
DIVIDER = re.compile(r"={5,9}\s*+")
END = re.compile(r"[ \t]*+>{5,9} ?REPLACE\s*+")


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
        dividers = [at for at, inner in enumerate(body) if DIVIDER.fullmatch(inner)]
        if len(dividers) % 2 == 0 or any(START.fullmatch(inner) for inner in body):
            why = "A SEARCH/REPLACE block needs one line ======= and then one >>>>>>> REPLACE."
            return PatchBenchAction(no_action=why)
        # A heading's underline that is kept stands on both sides of the real divider.
        middle = dividers[len(dividers) // 2]
        edits[path, "".join(body[:middle]), "".join(body[middle + 1 :])] = None
    if not edits:
        return None
    return PatchBenchAction(edits=[SearchReplace(path=p, search=s, replace=r) for p, s, r in edits])


def _path_after(line: str, path: str | None) -> str | None:
    """A path holds for the blocks that follow, until other prose makes that doubtful."""
    if fence := FENCE.fullmatch(line):
        return named[0] if (named := PATH.search(fence[3][:400])) else path
    return lone_path(line) or mentioned_path(line) if line.strip() else path
