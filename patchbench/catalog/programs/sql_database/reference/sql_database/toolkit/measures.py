"""Aggregates that are named by short texts, for summaries and reports."""

import re

from ..errors import BindError
from ..functions.aggregates import AGGREGATES
from ..operators import row_key
from ..storage.schema import repeated
from ..syntax.tokens import quote_name
from .ordering import ascending
from .schemas import require_columns, source_columns
from .sqltext import enclosed, name_list, source_sql

_MEASURE = re.compile(r"(\w+)(?::(distinct:)?(.+))?", re.DOTALL)
_NEED_SECOND_ARGUMENT = ("percentile", "string_agg")


class Measure:
    """An aggregate of one column, or the count of rows."""

    def __init__(self, text, available):
        match = _MEASURE.fullmatch(text)
        if match is None:
            raise ValueError(f"{text!r} is not a measure")
        self.function, distinct, self.column = match.groups()
        self._distinct = distinct is not None
        if self.function not in AGGREGATES or self.function in _NEED_SECOND_ARGUMENT:
            raise ValueError(f"{self.function} cannot be a measure")
        if self.column is not None:
            require_columns(available, [self.column])
        elif self.function != "count":
            raise ValueError(f"{self.function} needs a column")

    def sql(self):
        """The aggregate call."""
        if self.column is None:
            return "count(*)"
        prefix = "DISTINCT " if self._distinct else ""
        return f"{self.function}({prefix}{quote_name(self.column)})"

    def type_name(self, schema):
        """The SQL type of the measure's values over a stored table."""
        if self.function == "count":
            return "INTEGER"
        if self.function in ("avg", "median", "variance", "stddev"):
            return "REAL"
        return str(schema.column(self.column).type)


class Grouping:
    """Named measures over a source, ready to be computed for any groups."""

    def __init__(self, db, source, measures, where=None):
        if not measures:
            raise ValueError("there must be at least one measure")
        self._db = db
        self._source = source_sql(source)
        self._where = "TRUE" if where is None else enclosed(where)
        self.available = source_columns(db, source)
        self.measures = {name: Measure(text, self.available) for name, text in measures.items()}

    def headings(self, by):
        """The names of the grouping columns and the measures."""
        require_columns(self.available, by)
        names = [*by, *self.measures]
        if repeated(names) is not None:
            raise BindError(f"{repeated(names)} is both a column and a measure")
        return names

    def rows(self, by, only="TRUE"):
        """A sorted row for each group: its values, then its measures."""
        items = [*map(quote_name, by), *(measure.sql() for measure in self.measures.values())]
        sql = f"SELECT {', '.join(items)} FROM {self._source} WHERE {self._where} AND ({only})"
        if by:
            sql += f" GROUP BY {name_list(by)}"
        return ascending(self._db.query(sql), len(by))

    def lookup(self, by):
        """The measures of each group, under the key of its values."""
        return {row_key(row[: len(by)]): row[len(by) :] for row in self.rows(by)}
