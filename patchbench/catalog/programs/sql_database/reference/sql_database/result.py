"""What a statement hands back."""

from .datatypes import is_number, to_text
from .errors import ResultError


class Result:
    """The `columns` and `rows` of a statement, and the `rowcount` of rows it changed."""

    def __init__(self, columns=(), rows=(), rowcount=0):
        self.columns = list(columns)
        self.rows = list(rows)
        self.rowcount = rowcount

    def __iter__(self):
        return iter(self.rows)

    def __len__(self):
        return len(self.rows)

    def first(self):
        """The first row, or None if there are no rows."""
        return self.rows[0] if self.rows else None

    def one(self):
        """The only row."""
        if len(self.rows) != 1:
            raise ResultError(f"expected one row, got {len(self.rows)}")
        return self.rows[0]

    def scalar(self):
        """The only value of the only row."""
        if len(self.columns) != 1:
            raise ResultError(f"expected one column, got {len(self.columns)}")
        return self.one()[0]

    def column(self, which=0):
        """The values of one column, chosen by name or by position from 0."""
        if which in self.columns:
            which = self.columns.index(which)
        if which not in range(len(self.columns)):
            raise ResultError(f"no column {which!r}")
        return [row[which] for row in self.rows]

    def dicts(self):
        """The rows as dictionaries keyed by column name."""
        if len(set(self.columns)) < len(self.columns):
            raise ResultError("the column names are not distinct")
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def render(self, *, null="NULL", max_rows=None):
        """Lay the result out as a text table.

        `null` is shown for NULL. With `max_rows`, later rows are only counted.
        """
        shown = self.rows[:max_rows]
        cells = [[null if value is None else to_text(value) for value in row] for row in shown]
        widths = [
            max(len(line[position]) for line in [self.columns, *cells])
            for position in range(len(self.columns))
        ]
        lines = [_line(self.columns, self.columns, widths)]
        lines.append("-+-".join("-" * width for width in widths))
        for row, texts in zip(shown, cells, strict=True):
            lines.append(_line(row, texts, widths))
        hidden = len(self.rows) - len(shown)
        if hidden:
            lines.append(f"({hidden} more)")
        return "\n".join(lines)


def _line(values, texts, widths):
    padded = [
        text.rjust(width) if is_number(value) else text.ljust(width)
        for value, text, width in zip(values, texts, widths, strict=True)
    ]
    return " | ".join(padded).rstrip()
