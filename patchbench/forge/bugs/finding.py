"""Lists every bug that could be planted in a project."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.disagreements import disagreements
from patchbench.forge.bugs.features import missing_features
from patchbench.forge.bugs.kinds import KINDS
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import ParsedFile, Splice
from patchbench.forge.bugs.state import wrong_state

_USUAL_WIDTHS = (79, 88, 100, 120)
_LINES_A_COMMENT_COVERS = 3


def slips(codebase: Codebase) -> Iterator[Mutation]:
    for function in codebase.functions:
        for node in function.scope.nodes:
            for kind in KINDS:
                for edit in kind(node, function.scope):
                    yield function.mutation(kind.__name__, edit)


# Where two of these make the same edit, the earlier one names its kind.
FAMILIES: tuple[Callable[[Codebase], Iterator[Mutation]], ...] = (
    missing_features,
    disagreements,
    wrong_state,
    slips,
)


def find_mutations(codebase: Codebase) -> list[Mutation]:
    """Every distinct edit, whether or not it would stand out."""
    found: dict[tuple[str, Splice], Mutation] = {}
    for family in FAMILIES:
        for mutation in family(codebase):
            edit, text = mutation.edit, codebase.files[mutation.path].text
            if text[edit.start : edit.end] != edit.text:
                found.setdefault((mutation.path, edit), mutation)
    return list(found.values())


def blends_in(mutation: Mutation, codebase: Codebase) -> bool:
    """Whether it keeps to the file's width, and away from comments that it could contradict."""
    return all(
        _fits(codebase.files[part.path].text, part.edit)
        and (mutation.request or not _is_explained(codebase.files[part.path], part.edit))
        for part in mutation.parts
    )


@lru_cache(maxsize=8)
def _width(text: str) -> int:
    longest = max(map(len, text.split("\n")))
    return next((width for width in _USUAL_WIDTHS if width >= longest), _USUAL_WIDTHS[-1])


def _fits(text: str, edit: Splice) -> bool:
    before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
    after = text[edit.end : text.find("\n", edit.end)]
    grows = len(edit.text) > edit.end - edit.start
    return not grows or max(map(len, (before + edit.text + after).split("\n"))) <= _width(text)


def _is_explained(file: ParsedFile, edit: Splice) -> bool:
    """Whether a comment stays on its lines, just above them, or at the top of their block."""
    first, last = file.line_at(edit.start), file.line_at(max(edit.start, edit.end - 1))
    lines = [*range(first, last + 1)] if edit.text or file.text[edit.end - 1] != "\n" else []

    def text_of(line: int) -> str:
        return file.text[file.line_starts[line - 1] : file.line_starts[line]].strip()

    for line in range(first - 1, max(0, first - 1 - _LINES_A_COMMENT_COVERS), -1):
        if not text_of(line):
            break
        lines.append(line)
    if text_of(last).endswith(":"):
        lines.append(last + 1)
    return not file.comment_lines.isdisjoint(lines)
