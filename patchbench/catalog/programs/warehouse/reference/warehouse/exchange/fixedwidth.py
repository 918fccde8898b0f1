"""Files whose fields stand in set columns."""

import re

from .. import checks
from ..errors import Duplicate, InvalidInput


class _Text:
    def __init__(self, width):
        self.width = width

    def write(self, value):
        return " ".join(str(value).split())[: self.width].ljust(self.width)

    def read(self, text):
        return text.strip()


class _Number:
    def __init__(self, width):
        self.width = width

    def write(self, value):
        checks.whole(value, "number", 1 - 10 ** (self.width - 1), 10**self.width - 1)
        return f"{value:0{self.width}d}"

    def read(self, text):
        if not re.fullmatch(r"-?[0-9]+", text.strip()):
            raise InvalidInput(f"bad number: {text!r}")
        return int(text)


class _Date:
    width = 8

    def write(self, value):
        return checks.iso(checks.day(value)).replace("-", "")

    def read(self, text):
        return checks.iso(checks.day(f"{text[:4]}-{text[4:6]}-{text[6:]}"))


class _Flag:
    width = 1

    def write(self, value):
        return "Y" if value else "N"

    def read(self, text):
        return checks.choice(text.upper(), ("Y", "N"), "flag") == "Y"


def _field(spec):
    match = re.fullmatch(r"(\w+):(?:([AN])(\d+)|([DF]))", spec)
    if match is None:
        raise InvalidInput(f"bad field: {spec!r}")
    name, sized, width, plain = match.groups()
    if plain:
        return name, _Date() if plain == "D" else _Flag()
    kind = _Text if sized == "A" else _Number
    return name, kind(checks.positive(int(width), "width"))


class RecordLayout:
    """The columns of one kind of line."""

    def __init__(self, spec, tag=""):
        self._tag = tag
        self._fields = {}
        for name, field in map(_field, spec.split()):
            if name in self._fields:
                raise Duplicate(f"field {name} appears twice")
            self._fields[name] = field
        if not self._fields:
            raise InvalidInput("a layout needs a field")

    @property
    def width(self):
        """The characters in a line."""
        return len(self._tag) + sum(field.width for field in self._fields.values())

    def format(self, record):
        """Write one line."""
        parts = [self._tag]
        for name, field in self._fields.items():
            value = record.get(name)
            parts.append(" " * field.width if value is None else field.write(value))
        return "".join(parts)

    def parse(self, line):
        """Read one line."""
        if not line.startswith(self._tag):
            raise InvalidInput(f"the line does not start with {self._tag}")
        if len(line.rstrip()) > self.width:
            raise InvalidInput("the line is too long")
        record = {}
        start = len(self._tag)
        for name, field in self._fields.items():
            text = line[start : start + field.width]
            record[name] = field.read(text) if text.strip() else None
            start += field.width
        return record
