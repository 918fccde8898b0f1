"""What changed between two versions of a document."""

from collections import namedtuple

from ..structure.access import document_of, model_of, whole
from ..structure.passages import locate
from .sequences import diff_words, marked_lines, runs, similarity


class Change(namedtuple("Change", "action kind section text")):
    """A passage that was added, removed, changed or moved."""


def _identity(located):
    return located.kind, located.text


def _change(action, located, text=None):
    return Change(action, located.kind, located.section.anchor, text or located.text)


def _gaps(old, new):
    stretches = runs([_identity(each) for each in old], [_identity(each) for each in new])
    return [
        ([old[index] for index in before], [new[index] for index in after])
        for same, before, after in stretches
        if not same
    ]


def _take_moved(gaps):
    moved = []
    arrivals = [located for _, added in gaps for located in added]
    for removed, _ in gaps:
        for located in list(removed):
            twins = [each for each in arrivals if _identity(each) == _identity(located)]
            if twins:
                removed.remove(located)
                arrivals.remove(twins[0])
                moved.append(twins[0])
    return moved


def _earlier_version(located, removed, threshold):
    for candidate in removed:
        score = similarity(candidate.text.split(), located.text.split())
        if candidate.kind == located.kind and score >= threshold:
            return candidate
    return None


def _gap_changes(removed, added, moved, threshold):
    changes = []
    for located in added:
        if located in moved:
            changes.append(_change("moved", located))
        elif earlier := _earlier_version(located, removed, threshold):
            removed.remove(earlier)
            changes.append(_change("changed", located, diff_words(earlier.text, located.text)))
        else:
            changes.append(_change("added", located))
    return [_change("removed", located) for located in removed] + changes


def compare(old, new, threshold=50):
    """The passages in which two documents differ."""
    whole("threshold", threshold, 0, 100)
    gaps = _gaps(locate(model_of(old)), locate(model_of(new)))
    moved = _take_moved(gaps)
    return [change for gap in gaps for change in _gap_changes(*gap, moved, threshold)]


def renumbered(old, new):
    """The labels whose numbers differ between two documents."""
    before = document_of(old).labels()
    return {
        label: (before[label], number)
        for label, number in document_of(new).labels().items()
        if label in before and before[label] != number
    }


def _hunks(lines, context):
    hunks = []
    for index, (sign, _) in enumerate(lines):
        if sign == " ":
            continue
        start, end = max(index - context, 0), index + context + 1
        if hunks and start <= hunks[-1][1]:
            start = hunks.pop()[0]
        hunks.append((start, end))
    return hunks


def _extent(lines, start, end, other):
    before = sum(sign != other for sign, _ in lines[:start])
    count = sum(sign != other for sign, _ in lines[start:end])
    return f"{before + 1 if count else before},{count}"


def diff_text(old, new, context=2, **options):
    """The lines in which the plain text of two documents differs."""
    texts = [document_of(each).text(**options).splitlines() for each in (old, new)]
    lines = marked_lines(*texts)
    output = []
    for start, end in _hunks(lines, whole("context", context, 0)):
        output.append(
            f"@@ -{_extent(lines, start, end, '+')} +{_extent(lines, start, end, '-')} @@"
        )
        output.extend((sign + line).rstrip(" ") for sign, line in lines[start:end])
    return output


def changed_pages(old, new, **options):
    """The pages of the new version that have to be printed again."""
    document = document_of(new)
    before = document_of(old).pages(**options)
    first = options.get("first_page", document.options()["first_page"])
    return [
        first + index
        for index, page in enumerate(document.pages(**options))
        if before[index : index + 1] != [page]
    ]
