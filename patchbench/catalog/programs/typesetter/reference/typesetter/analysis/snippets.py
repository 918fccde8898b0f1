"""Showing matches in their surroundings."""

import re

from ..layout.measure import align_line, display_width
from ..structure.access import model_of, whole
from ..structure.passages import locate
from .queries import parse_query
from .words import tokens

ELLIPSIS = "…"


def merge_spans(spans):
    """Offsets in order, with those that overlap made one."""
    merged = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def find_spans(query, text):
    """Where a parsed query matches a text, or None."""
    spans = query.spans(tokens(text))
    return None if spans is None else merge_spans(spans)


def _marked(text, spans, marks, start, end):
    opening, closing = marks
    parts = []
    for first, last in spans:
        if first >= start and last <= end:
            parts += [text[start:first], opening, text[first:last], closing]
            start = last
    return "".join(parts) + text[start:end]


def _window(text, span, context):
    words = [match.span() for match in re.finditer(r"\S+", text)]
    touched = [index for index, word in enumerate(words) if word[0] < span[1] and word[1] > span[0]]
    first = max(touched[0] - context, 0)
    last = min(touched[-1] + context, len(words) - 1)
    return words[first][0], words[last][1]


def _best_window(text, spans, context):
    windows = [_window(text, span, context) for span in spans or [(0, 1)]]
    return max(
        windows,
        key=lambda window: sum(window[0] <= start and end <= window[1] for start, end in spans),
    )


def snippet(text, spans, context, marks):
    """The stretch of a text that shows its matches best."""
    start, end = _best_window(text, spans, context)
    before = ELLIPSIS if start else ""
    after = ELLIPSIS if end < len(text) else ""
    return before + _marked(text, spans, marks, start, end) + after


def highlight(text, query, marks=("[", "]")):
    """Plain text with the matches of a query marked."""
    spans = find_spans(parse_query(query), text) or []
    return _marked(text, spans, marks, 0, len(text))


def _fitting(chars, width):
    kept = []
    for char in chars:
        width -= display_width(char)
        if width < 0:
            break
        kept.append(char)
    return "".join(kept)


def _concordance_line(text, span, margin):
    start, end = span
    before = _fitting(reversed(text[:start]), margin)[::-1]
    line = align_line(before, margin, "right") + text[start:end] + _fitting(text[end:], margin)
    return line.rstrip(" ")


def concordance(document, query, margin=20):
    """Every match of a query on a line of its own, one below the other."""
    whole("margin", margin, 0)
    parsed = parse_query(query)
    lines = []
    for located in locate(model_of(document)):
        text = " ".join(located.text.split())
        lines.extend(
            _concordance_line(text, span, margin) for span in find_spans(parsed, text) or ()
        )
    return lines
