"""Reading and writing the rows of a table by primary key."""

from ..syntax.tokens import quote_name
from .schemas import key_columns, pick, schema_of, stored_key, stored_values
from .sqltext import enclosed, literal, matching, name_list


class KeyedTable:
    """A table with a primary key, whose rows are dictionaries."""

    def __init__(self, db, name):
        self.db = db
        self.name = name
        self._sql_name = quote_name(name)
        self.key_names = key_columns(self.schema)

    @property
    def schema(self):
        """The table's present description."""
        return schema_of(self.db, self.name)

    def key_of(self, row):
        """The key of a row."""
        return pick(row, self.key_names)

    def normal_key(self, key):
        """A caller's key in the form that `key_of` gives."""
        return stored_key(self.schema, key)

    def _where(self, key):
        return matching(self.key_names, key)

    def select(self, condition):
        """The rows for which an SQL condition is true."""
        return self.db.execute(f"SELECT * FROM {self._sql_name} WHERE {condition}").dicts()

    def get(self, key):
        """The row with a key, or None."""
        rows = self.select(self._where(key))
        return rows[0] if rows else None

    def having(self, names, values):
        """The rows that a reference with these values would match."""
        if None in values:
            return []
        return self.select(matching(names, values))

    def snapshot(self, where=None):
        """A copy of the rows by key, in the table's order."""
        rows = self.select("TRUE" if where is None else enclosed(where))
        return {self.key_of(row): row for row in rows}

    def insert(self, values):
        """Add a row and return it as stored."""
        source = "DEFAULT VALUES"
        if values:
            source = f"({name_list(values)}) VALUES ({', '.join(map(literal, values.values()))})"
        sql = f"INSERT INTO {self._sql_name} {source} RETURNING *"
        return self.db.execute(sql).dicts()[0]

    def update(self, key, values):
        """Change some columns of a row."""
        assignments = ", ".join(
            f"{quote_name(name)} = {literal(value)}" for name, value in values.items()
        )
        self.db.execute(f"UPDATE {self._sql_name} SET {assignments} WHERE {self._where(key)}")

    def delete(self, key):
        """Remove a row, if it is there."""
        self.db.execute(f"DELETE FROM {self._sql_name} WHERE {self._where(key)}")

    def converted(self, values):
        """Values by column, in the columns' types."""
        for value in values.values():
            literal(value)
        return stored_values(self.schema, values)


class Watcher:
    """Remembers a table's rows, to tell later what they were."""

    def __init__(self, table, where=None):
        self.table = table
        self._where = where
        self.seen = {}

    def look(self):
        """The rows as they are now."""
        return self.table.snapshot(self._where)

    def advance(self):
        """The rows as last seen and as they are now, which become the ones last seen."""
        before, self.seen = self.seen, self.look()
        return before, self.seen
