"""The grammar of CREATE, DROP and ALTER."""

from ..storage.schema import Check, Column, ForeignKey, Key
from . import nodes
from .queries import QueryParser

_ACTIONS = ("cascade", "restrict", "set null", "set default", "no action")


class DefinitionParser(QueryParser):
    """Reads the statements that change the schema, each after its first keyword."""

    def create(self):
        """Read CREATE TABLE, VIEW or INDEX."""
        kind = self.expect("table", "view", "index", "unique index")
        if_missing = self.accept("if", "not", "exists")
        name = self.name()
        if kind == "table":
            return self._create_table(name, if_missing)
        if kind == "view":
            columns = self.optional_names()
            self.expect("as")
            return nodes.CreateView(name, if_missing, columns, self._fragment(self.query))
        self.expect("on")
        table = self.name()
        columns = self.enclosed_list(self.name)
        return nodes.CreateIndex(name, if_missing, table, columns, kind == "unique index")

    def drop(self):
        """Read DROP TABLE, VIEW or INDEX."""
        kind = self.expect("table", "view", "index")
        if_exists = self.accept("if", "exists")
        return nodes.Drop(kind, self.name(), if_exists)

    def alter(self):
        """Read ALTER TABLE."""
        self.expect("table")
        table = self.name()
        if self.accept("rename", "to"):
            return nodes.Alter(table, "rename table", None, self.name())
        verb = self.expect("add", "drop", "rename", "alter")
        self.accept("column")
        if verb == "add":
            return nodes.Alter(table, "add column", None, self._column())
        column = self.name()
        if verb == "drop":
            return nodes.Alter(table, "drop column", column, None)
        if verb == "rename":
            self.expect("to")
            return nodes.Alter(table, "rename column", column, self.name())
        return nodes.Alter(table, "change column", column, self._column_change())

    def _column_change(self):
        if self.accept("type"):
            return {"type": self.data_type()}
        if self.accept("set", "default"):
            return {"default": self._fragment(self.operand)}
        if self.accept("drop", "default"):
            return {"default": None}
        return {"not_null": self.expect("set not null", "drop not null") == "set not null"}

    def _fragment(self, read):
        before = len(self.placeholders)
        tree, text = self.with_text(read)
        if len(self.placeholders) > before:
            raise self.error("a definition cannot hold placeholders")
        return nodes.Fragment(tree, text)

    def _create_table(self, name, if_missing):
        if self.accept("as"):
            return nodes.CreateTable(name, if_missing, None, self.query())
        groups = self.enclosed_list(lambda: self._table_constraint() or self._column())
        elements = [element for group in groups for element in group]
        return nodes.CreateTable(name, if_missing, elements, None)

    def _table_constraint(self):
        kind = self.choose("primary key", "unique", "check", "foreign key")
        if kind is None:
            return []
        if kind == "check":
            return [self._check()]
        columns = self.enclosed_list(self.name)
        if kind == "foreign key":
            self.expect("references")
            return [self._reference(columns)]
        return [Key(None, columns, True, kind == "primary key")]

    def _column(self):
        """A column, followed by the constraints that were written beside it."""
        column = Column(self.name(), self.data_type(), False, None, None)
        elements = [column]
        while True:
            if self._column_option(column):
                continue
            constraint = self._column_constraint(column.name)
            if constraint is None:
                return elements
            elements.append(constraint)

    def _column_option(self, column):
        if self.accept("not", "null"):
            column.not_null = True
        elif self.accept("default"):
            column.default = self._fragment(self.operand)
        elif self.accept("autoincrement"):
            column.first_serial = self.enclosed(self.integer) if self.at("(") else 1
        else:
            return False
        return True

    def _column_constraint(self, name):
        if self.accept("primary", "key"):
            return Key(None, [name], True, True)
        if self.accept("unique"):
            return Key(None, [name], True, False)
        if self.accept("check"):
            return self._check()
        if self.accept("references"):
            return self._reference([name])
        return None

    def _check(self):
        return Check(self.enclosed(lambda: self._fragment(self.expression)))

    def _reference(self, columns):
        parent = self.name()
        parent_columns = self.optional_names()
        actions = {"delete": "no action", "update": "no action"}
        while self.accept("on"):
            event = self.expect("delete", "update")
            actions[event] = self.expect(*_ACTIONS)
        return ForeignKey(columns, parent, parent_columns, actions["delete"], actions["update"])
