"""INSERT, UPDATE and DELETE for the query builder."""

from ..errors import BindError
from ..syntax.tokens import quote_name
from ..toolkit.sqltext import as_names, name_list
from .selects import Builder, Filtered
from .terms import item_sql, value_sql


def _assignments(values):
    return ", ".join(f"{quote_name(name)} = {text}" for name, text in values.items())


def _texts(values):
    return {name: value_sql(value) for name, value in values.items()}


class Write(Builder):
    """A statement that changes the rows of a table."""

    _returned = ()

    def __init__(self, table):
        self._table = quote_name(table)

    def returning(self, *items):
        """Add columns to the result."""
        return self._with(_returned=(*self._returned, *map(item_sql, items)))

    def sql(self):
        """The statement as text."""
        suffix = f" RETURNING {', '.join(self._returned)}" if self._returned else ""
        return self._body() + suffix


class Insert(Write):
    """Adds rows to a table."""

    _rows = ()
    _query = None
    _conflict = None

    def values(self, *rows, **row):
        """Add rows."""
        added = [*rows, row] if row else rows
        return self._with(_rows=(*self._rows, *map(_texts, added)))

    def from_query(self, columns, query):
        """Take the rows from a query."""
        return self._with(_query=(as_names(columns), query.sql()))

    def skip_conflicts(self):
        """Leave out rows whose key is taken."""
        return self._with(_conflict=(None, {}))

    def upsert(self, key, **values):
        """Update the stored row when a key is taken."""
        return self._with(_conflict=(as_names(key), _texts(values)))

    def _source(self):
        if (self._query is None) == (not self._rows):
            raise BindError("an insert needs either values or a query")
        if self._query is not None:
            return self._query
        names = list(dict.fromkeys(name for row in self._rows for name in row))
        if not names:
            raise BindError("an insert needs a column")
        rows = [", ".join(row.get(name, "DEFAULT") for name in names) for row in self._rows]
        return names, "VALUES " + ", ".join(f"({row})" for row in rows)

    def _conflict_sql(self, names):
        if self._conflict is None:
            return ""
        key, values = self._conflict
        if key is None:
            return " ON CONFLICT DO NOTHING"
        values = values or {
            name: f"excluded.{quote_name(name)}" for name in names if name not in key
        }
        action = f"UPDATE SET {_assignments(values)}" if values else "NOTHING"
        return f" ON CONFLICT ({name_list(key)}) DO {action}"

    def _body(self):
        names, source = self._source()
        return f"INSERT INTO {self._table} ({name_list(names)}) {source}{self._conflict_sql(names)}"


class Update(Write, Filtered):
    """Changes rows of a table."""

    def __init__(self, table):
        super().__init__(table)
        self._values = {}

    def set(self, **values):
        """Give columns new values."""
        return self._with(_values={**self._values, **_texts(values)})

    def reset(self, *columns):
        """Give columns their defaults."""
        return self._with(_values={**self._values, **dict.fromkeys(columns, "DEFAULT")})

    def _body(self):
        if not self._values:
            raise BindError("an update needs a column to set")
        where = self._clause("WHERE", self._conditions)
        return f"UPDATE {self._table} SET {_assignments(self._values)}{where}"


class Delete(Write, Filtered):
    """Removes rows from a table."""

    def _body(self):
        return f"DELETE FROM {self._table}{self._clause('WHERE', self._conditions)}"
