"""Results laid out as text."""

from ..datatypes import is_number, round_half_away
from ..errors import DataError
from ..operators import calculate, row_key
from ..toolkit.schemas import require_columns, require_count
from ..toolkit.sqltext import as_names
from .formats import Field, right_aligned


def _numbers(values):
    present = [value for value in values if value is not None]
    if not all(is_number(value) for value in present):
        raise DataError("the column must hold numbers")
    return present


def _sum(values):
    total = None
    for value in _numbers(values):
        total = value if total is None else calculate("+", total, value)
    return total


class Report:
    """A result with headings, formats and totals."""

    def __init__(self, result, *, headings=None, formats=None, totals=(), merge=(), null=""):
        headings, formats = headings or {}, formats or {}
        self._totals, self._merged = as_names(totals), as_names(merge)
        for names in (list(headings), list(formats), self._totals, self._merged):
            require_columns(result.columns, names)
        self._names = list(result.columns)
        self._rows = result.dicts()
        self._fields = {
            name: Field(headings.get(name, name), formats.get(name), null) for name in self._names
        }
        self._right = [right_aligned(result.column(name)) for name in self._names]

    def _repeats(self, previous, row):
        repeats = []
        for name in self._merged:
            if previous is None or row_key([previous[name]]) != row_key([row[name]]):
                break
            repeats.append(name)
        return repeats

    def _body(self):
        lines = []
        for previous, row in zip([None, *self._rows], self._rows, strict=False):
            blank = self._repeats(previous, row)
            fields = self._fields.items()
            lines.append(["" if name in blank else field.text(row[name]) for name, field in fields])
        return lines

    def _footer(self):
        line = [
            field.text(_sum(row[name] for row in self._rows)) if name in self._totals else ""
            for name, field in self._fields.items()
        ]
        if self._names[0] not in self._totals:
            line[0] = "Total"
        return line

    def cells(self):
        """All texts of the report, line by line."""
        lines = [[field.heading for field in self._fields.values()], *self._body()]
        return [*lines, self._footer()] if self._totals else lines

    def _padded(self, line, widths):
        return [
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(line, widths, self._right, strict=True)
        ]

    def text(self, *, gap=2):
        """The report as plain text."""
        space = " " * require_count("gap", gap, 1)
        cells = self.cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [space.join(self._padded(line, widths)) for line in cells]
        rule = space.join("-" * width for width in widths)
        if self._totals:
            lines.insert(-1, rule)
        lines.insert(1, rule)
        return "\n".join(line.rstrip() for line in lines)

    def markdown(self):
        """The report as a Markdown table."""
        lines = [[text.replace("|", "\\|") for text in line] for line in self.cells()]
        lines.insert(1, ["--:" if right else "---" for right in self._right])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _bar(value, peak, width):
    if not value:
        return ""
    length = max(int(round_half_away(abs(value) * width / peak)), 1)
    return ("#" if value > 0 else "-") * length


def bar_chart(result, label, value, *, width=20):
    """Lines of text that compare the numbers of a result."""
    require_count("width", width, 1)
    labels = [Field(label, None, "NULL").text(entry) for entry in result.column(label)]
    values = result.column(value)
    peak = max(map(abs, _numbers(values)), default=0)
    margin = max(map(len, labels), default=0)
    return [
        f"{text.ljust(margin)} |{_bar(number, peak, width)}"
        for text, number in zip(labels, values, strict=True)
    ]
