"""Positions in the source, and the problems reported at them."""

from collections import namedtuple

from .errors import SettingsError

MAIN = "<main>"
SEVERITIES = ("info", "warning", "error")
CODES = {
    "syntax": "error",
    "duplicate-label": "error",
    "unknown-label": "error",
    "unknown-citation": "error",
    "unclosed-markup": "warning",
    "short-row": "warning",
    "user-warning": "warning",
    "heading-jump": "warning",
    "empty-section": "warning",
    "duplicate-heading": "warning",
    "repeated-word": "warning",
    "dangling-see": "warning",
    "missing-bibliography": "warning",
    "wide-verbatim": "warning",
    "unused-label": "info",
    "single-item": "info",
    "long-sentence": "info",
}


class Position(namedtuple("Position", "source line column")):
    """A place in a named source; lines and columns count from 1."""

    def shifted(self, columns):
        """The place that many columns further right."""
        return Position(self.source, self.line, self.column + columns)

    def __str__(self):
        return f"{self.source}:{self.line}:{self.column}"


class Diagnostic(namedtuple("Diagnostic", "source line column severity code message")):
    """One problem found in a document."""

    def __str__(self):
        place = Position(self.source, self.line, self.column)
        return f"{place}: {self.severity}: {self.message} [{self.code}]"


class Reporter:
    """Collects diagnostics while a document is processed."""

    def __init__(self):
        self._found = []

    def report(self, code, position, message):
        """Record a problem, once however often its line is expanded."""
        diagnostic = Diagnostic(*position, CODES[code], code, message)
        if diagnostic not in self._found:
            self._found.append(diagnostic)

    def results(self):
        """Everything recorded, in the order of the sources."""
        return sorted(self._found, key=_reading_order)


def _reading_order(item):
    return (item.source != MAIN, item.source, item.line, item.column, item.code)


def select(diagnostics, level, ignore):
    """Keep the diagnostics of at least `level` whose code is not in `ignore`."""
    if level not in SEVERITIES:
        raise SettingsError(f"unknown severity {level!r}")
    for code in ignore:
        if code not in CODES:
            raise SettingsError(f"unknown diagnostic code {code!r}")
    wanted = SEVERITIES[SEVERITIES.index(level) :]
    return [item for item in diagnostics if item.severity in wanted and item.code not in ignore]
