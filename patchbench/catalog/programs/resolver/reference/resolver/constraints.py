"""Constraints on versions, and requirements on packages."""

import operator

from .versions import Version

OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


def _caret_position(version):
    for position, number in enumerate(version.numbers):
        if number != 0:
            return position
    return version.written - 1


def _parse_clause(clause):
    if clause.startswith(("^", "~")):
        low = Version(clause[1:])
        if clause.startswith("^"):
            position = _caret_position(low)
        else:
            position = 1 if low.written > 1 else 0
        return [(">=", low), ("<", low.bumped(position))]
    for symbol in OPERATORS:
        if clause.startswith(symbol):
            return [(symbol, Version(clause[len(symbol) :]))]
    return [("==", Version(clause))]


class Constraint:
    """Comma-separated clauses that must all hold."""

    def __init__(self, text):
        self._bounds = []
        if text.strip() not in ("", "*"):
            for clause in text.split(","):
                self._bounds.extend(_parse_clause(clause.strip()))

    def allows(self, version):
        """Say whether a Version fits; a pre-release needs a clause naming one of its release."""
        if version.tag:
            invited = [bound.numbers for _, bound in self._bounds if bound.tag]
            if version.numbers not in invited:
                return False
        return all(OPERATORS[symbol](version.key, bound.key) for symbol, bound in self._bounds)


def satisfies(version, constraint):
    """Say whether the version text meets the constraint text."""
    return Constraint(constraint).allows(Version(version))


def parse_requirement(text):
    """Split "Name >=1" into the lower-cased name and its Constraint."""
    words = text.split(None, 1)
    if not words or not all(char.isalnum() or char in "_-" for char in words[0]):
        raise ValueError(f"bad requirement {text!r}")
    return words[0].lower(), Constraint(words[1] if len(words) > 1 else "")
