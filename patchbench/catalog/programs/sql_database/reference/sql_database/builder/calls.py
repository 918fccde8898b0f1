"""Function calls, windows and CASE for the query builder."""

from ..syntax.tokens import quote_name
from ..toolkit.sqltext import conjunction
from .terms import Term, item_sql, order_sql, value_sql


def _several(entries):
    return list(entries) if isinstance(entries, (list, tuple)) else [entries]


def _edge_sql(offset, open_side):
    if offset is None:
        return f"UNBOUNDED {open_side}"
    if offset == 0:
        return "CURRENT ROW"
    return f"{abs(offset)} {'PRECEDING' if offset < 0 else 'FOLLOWING'}"


def _frame_sql(rows):
    start, end = rows
    return f"ROWS BETWEEN {_edge_sql(start, 'PRECEDING')} AND {_edge_sql(end, 'FOLLOWING')}"


def _order_clause(terms):
    return f" ORDER BY {', '.join(map(order_sql, terms))}" if terms else ""


def _window_sql(partition_by, order_by, rows):
    text = ""
    if partition_by:
        text = f"PARTITION BY {', '.join(map(item_sql, partition_by))}"
    text += _order_clause(order_by)
    if rows is not None:
        text += " " + _frame_sql(rows)
    return text


class Call(Term):
    """A call of a function."""

    def __init__(self, head, conditions=()):
        self._head = head
        self._conditions = conditions
        suffix = f" FILTER (WHERE {conjunction(conditions)})" if conditions else ""
        super().__init__(head + suffix)

    def filter(self, condition):
        """The aggregate over only some rows."""
        return Call(self._head, (*self._conditions, value_sql(condition)))

    def over(self, *, partition_by=(), order_by=(), rows=None):
        """The call as a window function."""
        window = _window_sql(_several(partition_by), _several(order_by), rows)
        return Term(f"{self.text} OVER ({window})")


def fn(name, *arguments, distinct=False, order_by=()):
    """A call of a scalar, aggregate or window function."""
    name = name.lower()
    inside = ", ".join(map(value_sql, arguments))
    if name == "count" and not arguments:
        inside = "*"
    if distinct:
        inside = "DISTINCT " + inside
    return Call(f"{quote_name(name)}({inside}{_order_clause(_several(order_by))})")


def case(*branches, otherwise=None):
    """A choice among results."""
    if not branches:
        return Term(value_sql(otherwise))
    tests = " ".join(
        f"WHEN {value_sql(condition)} THEN {value_sql(result)}" for condition, result in branches
    )
    return Term(f"CASE {tests} ELSE {value_sql(otherwise)} END")


def exists(query):
    """The test whether a query has a row."""
    return Term(f"(EXISTS ({query.sql()}))")
