"""The description of a table. A schema in use is never changed, only replaced."""

from ..errors import BindError, SchemaError
from ..syntax.nodes import ColumnRef, Node, walk


def repeated(names):
    """The first name that occurs twice, or None."""
    for position, name in enumerate(names):
        if name in names[:position]:
            return name
    return None


class Column(Node):
    """A column. `first_serial` is where AUTOINCREMENT starts, or None without it."""

    __slots__ = ("name", "type", "not_null", "default", "first_serial")


class Key(Node):
    """An indexed list of columns. Only those from CREATE INDEX have a name."""

    __slots__ = ("name", "columns", "unique", "primary")

    def label(self):
        """How a query plan refers to the index."""
        if self.name is not None:
            return self.name
        return "PRIMARY KEY" if self.primary else f"UNIQUE ({', '.join(self.columns)})"


class Check(Node):
    """A CHECK constraint."""

    __slots__ = ("condition",)

    @property
    def columns(self):
        """The columns that the condition mentions, in order of first mention."""
        names = [node.name for node in walk(self.condition.tree) if isinstance(node, ColumnRef)]
        return list(dict.fromkeys(names))


class ForeignKey(Node):
    """A reference from some columns to a unique key of the table `parent`."""

    __slots__ = ("columns", "parent", "parent_columns", "on_delete", "on_update")


class Schema(Node):
    """A table's name, columns and constraints."""

    __slots__ = ("name", "columns", "keys", "checks", "foreign_keys")

    def names(self):
        """The column names, in order."""
        return [column.name for column in self.columns]

    def position(self, name):
        """Where a column is in each row."""
        names = self.names()
        if name not in names:
            raise BindError(f"table {self.name} has no column {name}")
        return names.index(name)

    def positions(self, names):
        """Where several different columns are in each row."""
        if repeated(names) is not None:
            raise BindError(f"column {repeated(names)} is listed twice")
        return [self.position(name) for name in names]

    def column(self, name):
        """The column with this name."""
        return self.columns[self.position(name)]

    def pick(self, row, names):
        """The values that a row has in some columns."""
        return tuple(row[self.position(name)] for name in names)

    def primary_key(self):
        """The columns of the primary key; there are none if the table has no such key."""
        return next((key.columns for key in self.keys if key.primary), [])

    def required(self, column):
        """Whether a column refuses NULL."""
        return column.not_null or column.name in self.primary_key()

    def unique_key(self, names):
        """The unique key over exactly these columns, in any order, or None."""
        for key in self.keys:
            if key.unique and sorted(key.columns) == sorted(names):
                return key
        return None

    def serial_position(self):
        """Where the AUTOINCREMENT column is, or None."""
        for position, column in enumerate(self.columns):
            if column.first_serial is not None:
                return position
        return None

    def including(self, elements):
        """A copy with more columns and constraints."""

        def of_kind(kind):
            return [element for element in elements if isinstance(element, kind)]

        return self.replace(
            columns=self.columns + of_kind(Column),
            keys=self.keys + of_kind(Key),
            checks=self.checks + of_kind(Check),
            foreign_keys=self.foreign_keys + of_kind(ForeignKey),
        )

    def validate(self):
        """Refuse a schema that contradicts itself."""
        if not self.columns:
            raise SchemaError(f"table {self.name} needs a column")
        if repeated(self.names()) is not None:
            raise SchemaError(f"column {repeated(self.names())} is defined twice")
        if sum(key.primary for key in self.keys) > 1:
            raise SchemaError(f"table {self.name} has two primary keys")
        for constraint in self.keys + self.foreign_keys:
            self.positions(constraint.columns)
        self._validate_serial()

    def _validate_serial(self):
        serials = [column for column in self.columns if column.first_serial is not None]
        if len(serials) > 1:
            raise SchemaError("only one column can be AUTOINCREMENT")
        for column in serials:
            if column.type.name != "integer" or column.default is not None:
                raise SchemaError("AUTOINCREMENT needs an INTEGER column without a default")
