"""Release numbers, their order, and constraints on them."""

import operator
import re
from functools import total_ordering

from ..errors import FormatError

NUMBER = r"(0|[1-9]\d*)"
VERSION = rf"{NUMBER}\.{NUMBER}\.{NUMBER}(?:-([a-z]+)\.{NUMBER})?"
LEVELS = ("major", "minor", "patch")
CLAUSE = r"(>=|<=|!=|[<>=^~])? *(\S+)"
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@total_ordering
class Version:
    """A release number such as 1.4.0 or 2.0.0-rc.1."""

    def __init__(self, text):
        match = re.fullmatch(VERSION, text)
        if match is None:
            raise FormatError(f"not a version: {text!r}")
        self.numbers = (int(match[1]), int(match[2]), int(match[3]))
        self.stage = match[4]
        self.serial = int(match[5] or 0)

    def __str__(self):
        text = ".".join(str(number) for number in self.numbers)
        return text if self.stage is None else f"{text}-{self.stage}.{self.serial}"

    def _key(self):
        return self.numbers, self.stage is None, self.stage or "", self.serial

    def __eq__(self, other):
        return isinstance(other, Version) and self._key() == other._key()

    def __lt__(self, other):
        return self._key() < other._key()

    def final(self):
        """Return the release that this version leads to."""
        return from_numbers(self.numbers)

    def bump(self, level):
        """Return the next release at a level."""
        if level not in LEVELS:
            raise FormatError(f"unknown level {level!r}")
        place = LEVELS.index(level)
        if self.stage is not None and not any(self.numbers[place + 1 :]):
            return self.final()
        return from_numbers((*self.numbers[:place], self.numbers[place] + 1))

    def preview(self, stage):
        """Return the next pre-release of the same numbers."""
        serial = self.serial + 1 if stage == self.stage else 1
        result = Version(f"{self.final()}-{stage}.{serial}")
        if self.stage is not None and result < self:
            raise FormatError(f"{stage} comes before {self.stage}")
        return result


def from_numbers(numbers):
    padded = (*numbers, 0, 0)[:3]
    return Version(".".join(str(number) for number in padded))


def as_version(value):
    return Version(str(value))


def tag_version(name, prefix):
    if not name.startswith(prefix):
        return None
    text = name[len(prefix) :]
    return Version(text) if re.fullmatch(VERSION, text) else None


def _operand(text):
    if re.fullmatch(r"\d+(\.\d+)?", text):
        numbers = [int(part) for part in text.split(".")]
        return from_numbers(numbers), len(numbers)
    return Version(text), 3


def _ceiling(version, place):
    return version.final().bump(LEVELS[place])


def _caret_place(version, given):
    for place in range(given):
        if version.numbers[place]:
            return place
    return given - 1


def _partial(sign, version, given):
    ceiling = _ceiling(version, given - 1)
    if sign == "=":
        return [(">=", version), ("<", ceiling)]
    if sign == ">":
        return [(">=", ceiling)]
    if sign == "<=":
        return [("<", ceiling)]
    if sign == "!=":
        raise FormatError("!= needs a whole version")
    return [(sign, version)]


def _clause(text):
    if text == "*":
        return []
    match = re.fullmatch(CLAUSE, text)
    if match is None:
        raise FormatError(f"not a constraint: {text!r}")
    sign = match[1] or "="
    version, given = _operand(match[2])
    if sign == "^":
        return [(">=", version), ("<", _ceiling(version, _caret_place(version, given)))]
    if sign == "~":
        return [(">=", version), ("<", _ceiling(version, min(given - 1, 1)))]
    return [(sign, version)] if given == 3 else _partial(sign, version, given)


def _admits(bounds, version):
    if version.stage is not None:
        previews = [bound.numbers for _, bound in bounds if bound.stage is not None]
        if version.numbers not in previews:
            return False
    return all(COMPARISONS[sign](version, bound) for sign, bound in bounds)


class Constraint:
    """A set of acceptable versions."""

    def __init__(self, text):
        self._choices = [
            [bound for clause in choice.split(",") for bound in _clause(clause.strip())]
            for choice in text.split("|")
        ]

    def allows(self, version):
        """Tell whether a version is acceptable."""
        return any(_admits(bounds, as_version(version)) for bounds in self._choices)

    def best(self, versions):
        """Pick the highest acceptable version."""
        allowed = [as_version(version) for version in versions if self.allows(version)]
        return str(max(allowed)) if allowed else None
