"""Search and replace, where each search must match exactly one place."""

from collections.abc import Mapping, Sequence

from patchbench.edits.text import BoundedSearch, find_source, quote
from patchbench.edits.values import BadEdit, Replacement
from patchbench.text import normalised, terminated


def apply_replacements(items: Sequence[Replacement], sources: Mapping[str, str]) -> dict[str, str]:
    """Return the new text of each file that `items` touch."""
    if not items:
        raise BadEdit("The list of edits is empty. Give at least one search with its replacement.")
    texts = {path: terminated(text) for path, text in sources.items()}
    written = {}
    finder = BoundedSearch()
    for number, item in enumerate(items, 1):
        scope = list(texts) if item.path is None else [find_source(item.path, sources)]
        search = normalised(item.search)
        places = [(path, at) for path in scope for at in finder.first_two(search, texts[path])]
        if len(places) != 1:
            why = _why_not(search, places, {path: texts[path] for path in scope})
            raise BadEdit(f"Edit {number} of {len(items)} {why} Nothing was changed.")
        path, at = places[0]
        text = texts[path]
        written[path] = texts[path] = (
            text[:at] + normalised(item.replace) + text[at + len(search) :]
        )
    return written


def _why_not(search: str, places: Sequence[tuple[str, int]], texts: Mapping[str, str]) -> str:
    if not search:
        return "has an empty search text. Copy the lines to replace from the file."
    if places:
        first, second = (f"{p}:" + str(texts[p].count("\n", 0, at) + 1) for p, at in places[:2])
        return (
            f"matches more than one place ({first} and {second}). Add neighbouring lines to the "
            "search text until it matches only one."
        )
    where = next(iter(texts)) if len(texts) == 1 else "any source file"
    squeezed = "".join(search.split())
    if any(squeezed in "".join(text.split()) for text in texts.values()):
        return f"matches in {where} only if whitespace is ignored. Copy the indentation exactly."
    return f"matches nothing in {where}: {quote(search)}. Copy the text from the current file."
