"""Placing hunks: each goes where it says if it fits there, else in the only place it fits."""

from dataclasses import dataclass, replace
from functools import cached_property

from patchbench.edits.anchors import DEFINITION, Outline, Region
from patchbench.edits.diffs import Hunk
from patchbench.edits.text import BoundedSearch, quote, split_lines
from patchbench.edits.values import BadEdit


@dataclass
class File:
    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def exact(self) -> str:
        return _joined(self.lines)

    @cached_property
    def stripped(self) -> str:
        return _joined([line.rstrip() for line in self.lines])

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.lines)


@dataclass(frozen=True, slots=True)
class Change:
    """Lines `start` to `stop` of a file become `lines`."""

    start: int
    stop: int
    lines: list[str]
    label: str


def _joined(lines: list[str]) -> str:
    return "\n".join(["", *lines, ""])


def _find(lines: list[str], scope: list[File], finder: BoundedSearch) -> list[tuple[File, int]]:
    """Places where `lines` stand: exactly, or failing that apart from trailing whitespace."""
    for loosely in (False, True):
        needle = _joined([line.rstrip() for line in lines] if loosely else lines)
        texts = ((file, file.stripped if loosely else file.exact) for file in scope)
        places = [
            (file, text.count("\n", 0, at))
            for file, text in texts
            for at in finder.first_two(needle, text)
        ]
        if places:
            return places
    return []


def _find_in(lines: list[str], file: File, spans: list[Region], finder: BoundedSearch) -> list[int]:
    """Like `_find`, for places that start within one of `spans`, both ends included."""
    for tidy in (str, str.rstrip):
        needle, places = _joined(list(map(tidy, lines))), set()
        for low, high in spans:
            low = max(0, low)
            text = _joined(list(map(tidy, file.lines[low : high + len(lines)])))
            finder.spend(100 * (high - low))
            places |= {low + text.count("\n", 0, at) for at in finder.first_two(needle, text)}
        if places:
            return sorted(places)
    return []


def _stands_at(lines: list[str], file: File, at: int) -> bool:
    return at <= len(file.lines) and file.lines[at : at + len(lines)] == lines


def _places(
    hunk: Hunk, scope: list[File], finder: BoundedSearch, after: int
) -> list[tuple[File, int]]:
    """The places that fit, narrowed by the hunk's line number, its anchors, and its order."""
    old, start, file = hunk.old, hunk.start, scope[0]
    if len(scope) == 1 and not old and not file.lines:
        return [(file, 0)]
    if hunk.at_end:
        start = max(0, len(file.lines) - len(old))
    numbered = (
        start if len(scope) == 1 and start is not None and _stands_at(old, file, start) else None
    )
    if numbered is not None and (not old or not hunk.anchors):
        return [(file, numbered)]
    if not old:
        return []
    # The line that an anchor names may be among the context that comes before the change.
    lead = next((at for at, line in enumerate(hunk.lines) if line[0] != " "), 0)
    anchored, binding = [], False
    for candidate in scope if hunk.anchors else ():
        regions, are_definitions = candidate.outline.regions(hunk.anchors, finder)
        binding |= bool(regions) and are_definitions
        spans = [(low - lead, high) for low, high in regions]
        if numbered is not None and (not binding or any(a <= numbered <= b for a, b in spans)):
            return [(file, numbered)]
        anchored += [(candidate, at) for at in _find_in(old, candidate, spans, finder)]
        if len(anchored) > 1:
            # git names the definition before a hunk that starts with the next; others never do.
            inside = _find_in(old, candidate, [(a, b - lead - 1) for a, b in spans], finder)
            if len(scope) == 1 and inside:
                anchored = [(file, at) for at in inside]
    places = anchored or _find(old, scope, finder)
    names_itself = any(map(DEFINITION.match, old[: lead + 1]))
    if binding and places and not anchored and numbered is None and not names_itself:
        where = f"{places[0][0].path}:{places[0][1] + 1}"
        why = f"fits at {where}, but not in {quote(hunk.anchors[-1])}"
        raise _refusal(hunk, f"{why}. After @@, name the function or class that holds the lines")
    if len(places) > 1 and after and not anchored:
        later = _find_in(old, file, [(after - lead, len(file.lines))], finder)
        return [(file, at) for at in later] or places
    return places


def place(
    hunk: Hunk, scope: list[File], finder: BoundedSearch, after: int = 0
) -> tuple[File, Change]:
    """Where the hunk goes. Of several places, one at line `after` or later is preferred."""
    places = _places(hunk, scope, finder, after) if scope else []
    if not places:
        # Models pad a hunk with blank lines that the file does not have.
        kept = [at for at, line in enumerate(hunk.lines) if not line.isspace()]
        trimmed = replace(hunk, lines=hunk.lines[kept[0] : kept[-1] + 1]) if kept else hunk
        if trimmed.old and trimmed != hunk:
            hunk = replace(trimmed, start=None if hunk.start is None else hunk.start + kept[0])
            places = _places(hunk, scope, finder, after) if scope else []
    if not places:
        raise _refusal(hunk, _why_not(hunk, scope, finder))
    if len(places) > 1:
        first, second = (f"{file.path}:{at + 1}" for file, at in places[:2])
        why = (
            f"fits more than one place ({first} and {second}). Add context lines until it fits one"
        )
        raise _refusal(hunk, why)
    file, at = places[0]
    if _adds_what_is_there(hunk, file, at):
        raise _refusal(hunk, _reversed(file))
    return file, _change(hunk, file, at)


def _adds_what_is_there(hunk: Hunk, file: File, at: int) -> bool:
    """A reversed deletion at either end of a file still fits, and would double the lines."""
    old, new = hunk.old, hunk.new
    added = [line[1:] for line in hunk.lines if line[0] == "+"]
    if not old or len(old) + len(added) != len(new) or not "".join(added).strip():
        return False
    start = at - len(added) if hunk.lines[0][0] == "+" else at
    one_sided = (hunk.lines[0][0] == "+") != (hunk.lines[-1][0] == "+")
    return one_sided and start >= 0 and file.lines[start : start + len(new)] == new


def _change(hunk: Hunk, file: File, at: int) -> Change:
    """The hunk without its outer context, which a neighbouring hunk may share."""
    marked = [index for index, line in enumerate(hunk.lines) if line[0] != " "]
    if not marked:
        raise _refusal(hunk, "has no line that starts with + or -")
    start = stop = at + marked[0]
    lines = []
    for line in hunk.lines[marked[0] : marked[-1] + 1]:
        if line[0] != "-":
            lines.append(line[1:] if line[0] == "+" else file.lines[stop])
        stop += line[0] != "+"
    return Change(start, stop, lines, hunk.label)


def changed(file: File, changes: list[Change]) -> str:
    lines: list[str] = []
    last = Change(-1, 0, [], "")
    for change in sorted(changes, key=lambda change: (change.start, change.stop)):
        if change.start < last.stop or (change.start, change.stop) == (last.start, last.stop):
            raise BadEdit(
                f"{last.label} and {change.label} change the same place in {file.path}. Merge "
                "them. Nothing was changed."
            )
        lines += file.lines[last.stop : change.start] + change.lines
        last = change
    return "\n".join([*lines, *file.lines[last.stop :], ""])


def _refusal(hunk: Hunk, why: str) -> BadEdit:
    return BadEdit(f"{hunk.label} {why}. Nothing was changed.")


def _reversed(file: File) -> str:
    return f"is reversed or already applied: {file.path} has the lines that it would produce"


def _why_not(hunk: Hunk, scope: list[File], finder: BoundedSearch) -> str:
    if not hunk.old:
        return "has no context lines to say where it goes. Add some from the current file"
    if any(line[0] == "+" for line in hunk.lines) and (found := _find(hunk.new, scope, finder)):
        return _reversed(found[0][0])
    where = scope[0].path if len(scope) == 1 else "any source file"
    known = {line.rstrip() for file in scope for line in file.lines}
    for line in hunk.old:
        if line.rstrip() not in known:
            indented = line.strip() in {line.strip() for line in known}
            problem = "is indented differently there" if indented else "is not there"
            return f"does not fit {where}: the line {quote(line)} {problem}. Copy lines exactly"
    return (
        f"does not fit {where}: its context and removed lines are there, but not together in "
        "this order. Leave no line out, and check that the diff is not reversed"
    )
