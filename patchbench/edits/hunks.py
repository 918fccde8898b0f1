"""Placing hunks: each goes where it says if it fits there, else in the only place it fits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from patchbench.edits.diffs import Hunk, Names, parse
from patchbench.edits.text import BoundedSearch, find_source, quote, split_lines
from patchbench.edits.values import BadEdit

BACKUP_SUFFIXES = (".orig", ".old", ".new", ".bak")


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


@dataclass(frozen=True, slots=True)
class Change:
    """Lines `start` to `stop` of a file become `lines`."""

    start: int
    stop: int
    lines: list[str]
    label: str


def apply_diff(text: str, sources: Mapping[str, str]) -> dict[str, str]:
    """Return the new text of each file that the diff touches."""
    files = {path: File(path, source) for path, source in sources.items()}
    scopes: dict[Names | None, list[File]] = {None: list(files.values())}
    changes: dict[str, list[Change]] = {}
    finder = BoundedSearch()
    for hunk in parse(text):
        if hunk.names and hunk.names not in scopes:
            scopes[hunk.names] = [files[_target(hunk.names, sources)]]
        file, change = _place(hunk, scopes[hunk.names], finder)
        changes.setdefault(file.path, []).append(change)
    return {path: _changed(files[path], made) for path, made in changes.items()}


def _target(names: Names, sources: Mapping[str, str]) -> str:
    old, new = (
        name.rpartition(".")[0] if name.endswith(BACKUP_SUFFIXES) else name for name in names
    )
    (old_top, _, old_rest), (new_top, _, new_rest) = old.partition("/"), new.partition("/")
    tops = {old_top, new_top}
    # Two folders around one path, as in a/ and b/, or the output of `diff -ru before after`.
    if old_rest and old_rest == new_rest and len(tops) == 2 and not tops & {"", ".."}:
        return find_source(new_rest, sources)
    old, new = (n[2:] if n not in sources and n[:2] in ("a/", "b/") else n for n in (old, new))
    if find_source(old, sources) != find_source(new, sources):
        raise BadEdit(f"The diff renames {old} to {new}. Name the same file after --- and +++.")
    return find_source(new, sources)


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


def _places(hunk: Hunk, scope: list[File], finder: BoundedSearch) -> list[tuple[File, int]]:
    old, start = hunk.old, hunk.start
    if len(scope) == 1:
        lines = scope[0].lines
        if not old and not lines:
            return [(scope[0], 0)]
        if start is not None and start <= len(lines) and lines[start : start + len(old)] == old:
            return [(scope[0], start)]
    return _find(old, scope, finder) if old else []


def _place(hunk: Hunk, scope: list[File], finder: BoundedSearch) -> tuple[File, Change]:
    places = _places(hunk, scope, finder)
    if not places:
        # Models pad a hunk with blank lines that the file does not have.
        kept = [at for at, line in enumerate(hunk.lines) if not line.isspace()]
        trimmed = replace(hunk, lines=hunk.lines[kept[0] : kept[-1] + 1]) if kept else hunk
        if trimmed.old and trimmed != hunk:
            hunk = replace(trimmed, start=None if hunk.start is None else hunk.start + kept[0])
            places = _places(hunk, scope, finder)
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


def _changed(file: File, changes: list[Change]) -> str:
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
