"""The chainable query object."""

from .conditions import compile_condition
from .grouping import group_rows
from .joins import join_rows
from .rows import QueryError, bucket, column_names, project, sort_rows


class Query:
    """An unchanging sequence of rows; every operation returns a new Query."""

    def __init__(self, rows):
        self._rows = [dict(row) for row in rows]

    def rows(self):
        """Return copies of the rows."""
        return [dict(row) for row in self._rows]

    def where(self, condition):
        """Keep the rows for which the condition is true, not false or unknown."""
        test = compile_condition(condition)
        return Query(row for row in self._rows if test(row))

    def select(self, *columns, **renamed):
        """Keep the given columns, and those given as new="old"; QueryError if there are none."""
        if not columns and not renamed:
            raise QueryError("select needs a column")
        selected = []
        for row in self._rows:
            result = project(row, columns)
            for new, old in renamed.items():
                result[new] = row.get(old)
            selected.append(result)
        return Query(selected)

    def order_by(self, *columns):
        """Sort stably by the columns ("-name" for descending), with None last."""
        return Query(sort_rows(self._rows, columns))

    def distinct(self):
        """Keep the first of each set of equal rows; a missing column equals None."""
        buckets = bucket(self._rows, column_names(self._rows))
        return Query(self._rows[positions[0]] for positions in buckets.values())

    def limit(self, count, offset=0):
        """Keep up to count rows after skipping offset; QueryError if either is negative."""
        if count < 0 or offset < 0:
            raise QueryError("count and offset must not be negative")
        return Query(self._rows[offset : offset + count])

    def join(self, other, left, right=None, how="inner"):
        """Join to another query where our column left equals its column right (or left)."""
        if right is None:
            right = left
        return Query(join_rows(self._rows, other.rows(), left, right, how))

    def group_by(self, *columns, **aggregates):
        """Give one row per distinct key, with each aggregate name=(function, column)."""
        return Query(group_rows(self._rows, columns, aggregates))
