"""Sort orders that are written as lists of column names."""

from ..operators import sort_entries
from ..syntax.tokens import quote_name
from .schemas import require_columns
from .sqltext import as_names, conjunction, disjunction, literal, matching


class SortColumn:
    """One column of an order."""

    def __init__(self, name, descending=False, nulls_first=False):
        self.name = name
        self.descending = descending
        self.nulls_first = nulls_first

    @classmethod
    def parse(cls, text):
        """Read a name that may have a leading minus."""
        return cls(text.removeprefix("-"), text.startswith("-"))

    def reversed(self):
        """The same column, sorted the other way round."""
        return SortColumn(self.name, not self.descending, not self.nulls_first)

    def sql(self):
        """The ORDER BY term."""
        return quote_name(self.name) + direction_sql(self.descending, self.nulls_first)

    def beyond(self, value):
        """The condition that the column sorts after a value."""
        name = quote_name(self.name)
        if value is None:
            return f"{name} IS NOT NULL" if self.nulls_first else "FALSE"
        condition = f"{name} {'<' if self.descending else '>'} {literal(value)}"
        return condition if self.nulls_first else f"{condition} OR {name} IS NULL"


def direction_sql(descending, nulls_first):
    """What follows the expression in an ORDER BY term."""
    return (" DESC" if descending else "") + (" NULLS FIRST" if nulls_first else "")


class Order:
    """Columns to sort by, the most important first."""

    def __init__(self, columns):
        self.columns = columns
        self.names = [column.name for column in columns]

    @classmethod
    def parse(cls, terms, available):
        """Read a caller's order, whose names must be among the available ones."""
        order = cls([SortColumn.parse(term) for term in as_names(terms)])
        require_columns(available, order.names)
        return order

    def completed(self, names):
        """This order, with its ties broken by some more columns."""
        extra = [SortColumn(name) for name in names if name not in self.names]
        return Order(self.columns + extra)

    def reversed(self):
        """The opposite order."""
        return Order([column.reversed() for column in self.columns])

    def sql(self):
        """The terms of ORDER BY."""
        return ", ".join(column.sql() for column in self.columns)

    def after(self, values):
        """The condition that a row sorts after one with these values."""
        alternatives = []
        for position, column in enumerate(self.columns):
            tied = matching(self.names[:position], values[:position])
            alternatives.append(conjunction([tied, column.beyond(values[position])]))
        return disjunction(alternatives)

    def sort(self, items, read=dict.get):
        """Sort items whose columns `read` can give."""
        entries = [([read(item, name) for name in self.names], item) for item in items]
        return [item for _, item in sort_entries(entries, self.columns)]


def ascending(keys, width):
    """Sort tuples of values as ORDER BY would."""
    order = Order([SortColumn(position) for position in range(width)])
    return order.sort(keys, lambda key, position: key[position])
