"""Queries that are built step by step."""

from ..errors import BindError
from ..syntax.tokens import quote_name
from ..toolkit.schemas import require_count
from ..toolkit.sqltext import as_names, conjunction, name_list
from .lookups import condition_texts, none_of
from .terms import Statement, item_sql, order_sql, value_sql

_JOIN_KINDS = ("inner", "left", "right", "full")


class Builder(Statement):
    """A statement whose methods return changed copies."""

    _conditions = ()

    def _with(self, **changes):
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy

    def _clause(self, word, conditions):
        return f" {word} {conjunction(conditions)}" if conditions else ""


class Filtered(Builder):
    """A statement with a WHERE clause."""

    def where(self, *conditions, **lookups):
        """Keep only the rows that pass these tests."""
        return self._with(_conditions=(*self._conditions, *condition_texts(conditions, lookups)))

    def exclude(self, *conditions, **lookups):
        """Leave out the rows that pass any of these tests."""
        return self._with(_conditions=(*self._conditions, none_of(conditions, lookups)))


def _from_item(source, alias):
    if isinstance(source, str):
        return quote_name(source) + ("" if alias is None else f" AS {quote_name(alias)}")
    return f"({source.sql()}) AS {quote_name(alias or 'source')}"


def _join_condition(on, using):
    if (on is None) == (using is None):
        raise BindError("a join needs either on or using")
    return f"ON {value_sql(on)}" if using is None else f"USING ({name_list(as_names(using))})"


def _listing(word, entries):
    return f" {word} {', '.join(entries)}" if entries else ""


class Select(Filtered):
    """A query on a table, a view or another query."""

    _items = _groups = _having = _order = ()
    _distinct = False
    _limit = None
    _offset = 0

    def __init__(self, source, alias=None):
        self._source = _from_item(source, alias)

    def columns(self, *items, **named):
        """Add output columns."""
        texts = [item_sql(item) for item in items]
        texts += [f"{item_sql(item)} AS {quote_name(name)}" for name, item in named.items()]
        return self._with(_items=(*self._items, *texts))

    def distinct(self):
        """Drop repeated rows."""
        return self._with(_distinct=True)

    def join(self, source, alias=None, *, on=None, using=None, kind="inner"):
        """Add a source."""
        if kind not in _JOIN_KINDS:
            raise ValueError(f"no join of the kind {kind!r}")
        joined = f"{kind.upper()} JOIN {_from_item(source, alias)} {_join_condition(on, using)}"
        return self._with(_source=f"{self._source} {joined}")

    def group_by(self, *items):
        """Add grouping expressions."""
        return self._with(_groups=(*self._groups, *map(item_sql, items)))

    def having(self, *conditions):
        """Keep only some groups."""
        return self._with(_having=(*self._having, *map(value_sql, conditions)))

    def order_by(self, *terms):
        """Set the order."""
        return self._with(_order=tuple(map(order_sql, terms)))

    def take(self, count):
        """Keep only the first rows."""
        require_count("count", count, 0)
        return self._with(_limit=count if self._limit is None else min(count, self._limit))

    def skip(self, count):
        """Leave out the first rows."""
        require_count("count", count, 0)
        limit = None if self._limit is None else max(self._limit - count, 0)
        return self._with(_offset=self._offset + count, _limit=limit)

    def _combined(self, op, other, keep_all):
        combined = Select.__new__(Select)
        word = f"{op} ALL" if keep_all else op
        combined._source = f"(SELECT * FROM ({self.sql()}) AS a {word} ({other.sql()})) AS source"
        return combined

    def union(self, other, *, keep_all=False):
        """The rows of either query."""
        return self._combined("UNION", other, keep_all)

    def intersect(self, other, *, keep_all=False):
        """The rows of both queries."""
        return self._combined("INTERSECT", other, keep_all)

    def minus(self, other, *, keep_all=False):
        """The rows that the other query lacks."""
        return self._combined("EXCEPT", other, keep_all)

    def sql(self):
        """The query as text."""
        text = "SELECT DISTINCT " if self._distinct else "SELECT "
        text += f"{', '.join(self._items) or '*'} FROM {self._source}"
        text += self._clause("WHERE", self._conditions) + _listing("GROUP BY", self._groups)
        text += self._clause("HAVING", self._having) + _listing("ORDER BY", self._order)
        if self._limit is not None:
            text += f" LIMIT {self._limit}"
        return f"{text} OFFSET {self._offset}" if self._offset else text

    def rows(self, db):
        """Run the query and return its rows."""
        return self.run(db).rows

    def count(self, db):
        """The number of the query's rows."""
        return db.scalar(f"SELECT count(*) FROM ({self.sql()}) AS counted")
