"""An edit and the current sources give new sources. Plain values; the text is never parsed."""

from collections.abc import Mapping

from patchbench.edits.hunks import apply_diff
from patchbench.edits.replacements import apply_replacements
from patchbench.edits.text import check_size, find_source, unfenced
from patchbench.edits.values import BadEdit, Diff, Edit, NoEdit, Replacement, Replacements, Rewrite
from patchbench.text import normalised, terminated

__all__ = ["BadEdit", "Diff", "Edit", "NoEdit", "Replacement", "Replacements", "Rewrite", "apply"]


def apply(edit: Edit, sources: Mapping[str, str]) -> dict[str, str]:
    """Return every source as it is after `edit`; one that does not change is the same object.

    Raises:
        BadEdit: if any part of the edit does not apply. `sources` is never modified.
    """
    match edit:
        case Rewrite(files):
            check_size("The edit", (part or "" for file in files.items() for part in file))
            written = _rewrite(files, sources)
        case Diff(text):
            check_size("The diff", [text])
            written = apply_diff(unfenced(normalised(text)), sources)
        case Replacements(items):
            check_size("The edit", (part for r in items for part in (r.search, r.replace)))
            written = apply_replacements(items, sources)
        case NoEdit(reason):
            raise BadEdit(reason or "The reply holds no action.")
    edited = dict(sources)
    for path, text in written.items():
        if terminated(text) != terminated(sources[path]):
            check_size(f"After the edit, {path}", [text])
            edited[path] = terminated(text)
    return edited


def _rewrite(files: Mapping[str | None, str], sources: Mapping[str, str]) -> dict[str, str]:
    if not files:
        raise BadEdit("The edit names no file. Give at least one path with its new text.")
    written: dict[str, str] = {}
    for name, text in files.items():
        path = find_source(name, sources)
        if path in written:
            raise BadEdit(f"The edit gives two texts for {path}. Give one.")
        written[path] = normalised(unfenced(normalised(text)))
    return written
