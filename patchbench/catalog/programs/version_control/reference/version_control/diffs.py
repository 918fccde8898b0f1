"""Patches and summaries between commits, the index and the working tree."""

from . import rules, staging, worktree
from .changes import compare, rename_threshold
from .dates import plural
from .errors import DirtyError, FormatError, PatchError, RevisionError
from .linediff import count_changes, unified_diff
from .patches import apply_hunks, parse_patch
from .paths import Selection, check_layout, file_path
from .revisions import merge_bases, resolve, snapshot_at


def _range_sides(repo, spec):
    left, dots, right = spec.partition("..." if "..." in spec else "..")
    left, right = left or "HEAD", right or "HEAD"
    if dots == "...":
        bases = merge_bases(repo, left, right)
        if not bases:
            raise RevisionError(f"{left} and {right} have no common ancestor")
        left = bases[0]
    return snapshot_at(repo, left), snapshot_at(repo, right)


def _snapshots(repo, old, new, staged):
    """The two sides of a comparison; None stands for the working tree."""
    if new is not None:
        return snapshot_at(repo, old or "HEAD"), snapshot_at(repo, new)
    if old is None:
        return (worktree.head_snapshot(repo), repo.index) if staged else (repo.index, None)
    if ".." in old:
        return _range_sides(repo, old)
    if old.endswith("^!"):
        oid = resolve(repo, old[:-2])
        return repo.store.parent_snapshot(oid), repo.store.snapshot(oid)
    return snapshot_at(repo, old), repo.index if staged else None


def _compared(repo, old, new, staged, paths, renames):
    """Yield each change with the file's text before and after."""
    first, second = _snapshots(repo, old, new, staged)
    selection = Selection(paths)
    before = selection.restrict(repo.store.texts(first))
    after = selection.restrict(
        worktree.working_texts(repo) if second is None else repo.store.texts(second)
    )
    for change in compare(before, after, rename_threshold(repo, renames)):
        yield change, before.get(change.old_path, ""), after.get(change.new_path, "")


def changes(repo, old=None, new=None, *, staged=False, paths=(), renames=None):
    """List the `Change` of every file that differs between two sides, chosen as in `diff`."""
    return [change for change, _, _ in _compared(repo, old, new, staged, paths, renames)]


def _header(change):
    old = "/dev/null" if change.old_path is None else f"a/{change.old_path}"
    new = "/dev/null" if change.new_path is None else f"b/{change.new_path}"
    return f"--- {old}\n+++ {new}\n"


def diff(
    repo, old=None, new=None, *, staged=False, paths=(), renames=None, context=None, whitespace=None
):
    """Return a unified patch: by default, of the working tree against the index.

    `old` and `new` are revisions, and `staged` puts the index on the new side. `paths`
    limits the files. `renames` and `context` override the settings, and `whitespace` is
    as in `diff_lines`.
    """
    context = repo.config.choose("diff.context", context)
    sections = []
    for change, before, after in _compared(repo, old, new, staged, paths, renames):
        if before != after and rules.diffs_as_binary(repo, change.path, before, after):
            body = "Binary files differ\n"
        else:
            body = unified_diff(before, after, context, whitespace)
        if body or change.kind != "M":
            sections.append(_header(change) + body)
    return "".join(sections)


def numstat(repo, old=None, new=None, *, staged=False, paths=(), renames=None):
    """List (name, lines added, lines removed) per file; the counts are None if binary."""
    rows = []
    for change, before, after in _compared(repo, old, new, staged, paths, renames):
        name = f"{change.old_path} => {change.new_path}" if change.kind == "R" else change.path
        if rules.diffs_as_binary(repo, change.path, before, after):
            rows.append((name, None, None))
        else:
            rows.append((name, *count_changes(before, after)))
    return rows


def _bar(sign, count, largest, width):
    if count and largest > width:
        count = max(count * width // largest, 1)
    return sign * count


def _totals(rows):
    added = sum(row[1] or 0 for row in rows)
    removed = sum(row[2] or 0 for row in rows)
    parts = [f"{plural(len(rows), 'file')} changed"]
    if added:
        parts.append(plural(added, "insertion"))
    if removed:
        parts.append(plural(removed, "deletion"))
    return ", ".join(parts)


def diffstat(repo, old=None, new=None, *, width=40, **options):
    """Draw `numstat` as lines with bars scaled to `width`, and a line of totals."""
    if width < 1:
        raise FormatError("width must be positive")
    rows = numstat(repo, old, new, **options)
    name_width = max((len(row[0]) for row in rows), default=0)
    largest = max((row[1] + row[2] for row in rows if row[1] is not None), default=0)
    lines = []
    for name, added, removed in rows:
        if added is None:
            detail = "binary"
        else:
            bars = _bar("+", added, largest, width) + _bar("-", removed, largest, width)
            detail = f"{added + removed:>{len(str(largest))}} {bars}".rstrip()
        lines.append(f"{name:<{name_width}} | {detail}")
    return [*lines, _totals(rows)]


def _take_source(texts, section):
    if section.old_path is None:
        return ""
    path = file_path(section.old_path)
    if path not in texts:
        raise PatchError(f"{path!r} does not exist")
    return texts.pop(path)


def _apply_section(texts, section, fuzz):
    text, placements = apply_hunks(_take_source(texts, section), section.hunks, fuzz)
    if section.new_path is None:
        if text:
            raise PatchError(f"{section.old_path!r} holds more than the patch deletes")
        return file_path(section.old_path), placements
    path = file_path(section.new_path)
    if path in texts:
        raise PatchError(f"{path!r} already exists")
    texts[path] = text
    return path, placements


def _write_texts(repo, before, after, stage):
    touched = [change.path for change in compare(before, after)]
    edited = set(touched).intersection(worktree.unstaged_paths(repo))
    if stage and edited:
        raise DirtyError(edited)
    for path in touched:
        if path in after:
            repo.files[path] = rules.to_working(repo, path, after[path])
        else:
            del repo.files[path]
    if stage:
        staging.stage(repo, touched)


def apply(repo, patch, *, fuzz=0, reverse=False, stage=False, check=False):
    """Apply a patch to the working tree, and return {path: [(offset, fuzz) per hunk]}.

    `fuzz` and `reverse` are as in `patch_text`. `stage` also stages the result, and
    `check` only tries the patch.
    """
    sections = parse_patch(patch)
    if reverse:
        sections = [section.reversed() for section in reversed(sections)]
    before = {path: worktree.working_text(repo, path) for path in repo.files}
    after = dict(before)
    report = {}
    for section in sections:
        path, placements = _apply_section(after, section, fuzz)
        report.setdefault(path, []).extend(placements)
    check_layout(after)
    if not check:
        _write_texts(repo, before, after, stage)
    return report
