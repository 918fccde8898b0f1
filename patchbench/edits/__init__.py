"""An edit and the current files give new files. Plain values; the code is never parsed."""

from collections.abc import Mapping

from patchbench.edits.excerpts import refuse_excerpt, refuse_misplaced
from patchbench.edits.parts import apply_diff
from patchbench.edits.replacements import apply_replacements
from patchbench.edits.scope import Scope, check_folders
from patchbench.edits.text import check_size, quote, unfenced
from patchbench.edits.values import BadEdit, Diff, Edit, NoEdit, Replacement, Replacements, Rewrite
from patchbench.limits import ADDED_FILES, PATCH_BYTES, PROJECT_BYTES
from patchbench.text import normalised, terminated

__all__ = [
    "BadEdit",
    "Diff",
    "Edit",
    "NoEdit",
    "Replacement",
    "Replacements",
    "Rewrite",
    "Scope",
    "apply",
    "changes_from",
]


def apply(edit: Edit, sources: Mapping[str, str]) -> dict[str, str]:
    """Return every source as it is after `edit`; one that does not change is the same object.

    Raises:
        BadEdit: if any part of the edit does not apply, or would add or remove a file. `sources`
            is never modified.
    """
    scope = Scope(sources, sources, lambda path: path not in sources)
    changes, ignored = changes_from(edit, scope)
    texts = {path: text for path, text in changes.items() if text is not None}
    if refused := [*ignored, *changes.keys() - texts.keys()]:
        problem = f"{quote(refused[0])} is not a source file whose text changes. {scope.rule}"
        raise scope.refusal(problem, refused[0])
    return {**sources, **texts}


def changes_from(edit: Edit, scope: Scope) -> tuple[dict[str, str | None], list[str]]:
    """The files that `edit` changes, with None for a removal, and the paths that a diff left out.

    Raises:
        BadEdit: if any part of the edit does not apply.
    """
    written: Mapping[str, str | None]
    ignored: set[str] = set()
    match edit:
        case Rewrite(files):
            check_size("The edit", (part or "" for file in files.items() for part in file))
            written = _rewrite(edit, scope)
        case Diff(text):
            check_size("The diff", [text])
            written, ignored = apply_diff(text, scope)
        case Replacements(items):
            check_size("The edit", (part for r in items for part in (r.search, r.replace)))
            written = apply_replacements(items, scope)
        case NoEdit(reason):
            raise BadEdit(reason or "The reply holds no action.")
    written = {path: text for path, text in written.items() if not scope.is_litter(path)}
    if not written:
        listed = ", ".join(map(quote, sorted(ignored)[:5])) or "caches and backups"
        problem = f"Nothing is left without {listed}, which is not a source or not a change of text"
        raise scope.refusal(f"{problem}. {scope.rule}", ignored=ignored)
    changes: dict[str, str | None] = {}
    for path, new in written.items():
        old = scope.files.get(path)
        if (new and terminated(new)) != (old and terminated(old)):
            # A file that the project itself has over the limit can still be edited.
            limit = PROJECT_BYTES if len(old or "") > PATCH_BYTES else PATCH_BYTES
            check_size(f"After the edit, {path}", [new or ""], limit)
            changes[path] = new and terminated(new)
    check_folders(changes, scope.files)
    return changes, sorted(ignored)


def _rewrite(edit: Rewrite, scope: Scope) -> dict[str, str | None]:
    if not edit.files:
        raise BadEdit("The edit names no file. Give at least one path with its new text.")
    written: dict[str, str | None] = {}
    for name, text in edit.files.items():
        path = scope.writable(name)
        if path in written:
            raise BadEdit(f"The edit gives two texts for {path}. Give one.")
        if text is not None:
            text = normalised(text)
            if not path.endswith(".md"):
                text = normalised(unfenced(text))
            if edit.maybe_excerpt and path in scope.files:
                refuse_excerpt(path, text, scope.files)
        written[path] = text
    if scope.is_graded and (added := written.keys() - scope.files.keys()):
        untouched = {path: scope.files[path] for path in scope.sources if path not in written}
        for path in sorted(added)[:ADDED_FILES]:
            refuse_misplaced(path, written[path] or "", untouched)
    return written
