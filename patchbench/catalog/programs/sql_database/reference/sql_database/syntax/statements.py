"""The grammar of whole statements and scripts."""

from . import nodes
from .definitions import DefinitionParser


class StatementParser(DefinitionParser):
    """Reads any statement."""

    def statement(self):
        """Read one statement and return it with the keys of its placeholders."""
        self.placeholders = []
        readers = {
            "insert into": self._insert,
            "update": self._update,
            "delete from": self._delete,
            "create": self.create,
            "drop": self.drop,
            "alter": self.alter,
            "begin": lambda: self._control("begin"),
            "commit": lambda: self._control("commit"),
            "rollback": self._rollback,
            "savepoint": lambda: nodes.Control("savepoint", self.name()),
            "release": lambda: self._to_savepoint("release"),
        }
        read = readers.get(self.choose(*readers), self.query)
        return read(), self.placeholders

    def finished(self):
        """Skip semicolons and tell whether the text has ended."""
        while self.at(";"):
            self.advance()
        return self.peek().kind == "end"

    def _control(self, action):
        self.accept("transaction")
        return nodes.Control(action, None)

    def _rollback(self):
        if self.accept("to"):
            return self._to_savepoint("rollback to")
        return self._control("rollback")

    def _to_savepoint(self, action):
        self.accept("savepoint")
        return nodes.Control(action, self.name())

    def _insert(self):
        table = self.name()
        if self.accept("default", "values"):
            columns, source = [], [[]]
        else:
            columns = None if self.at_subquery() else self.optional_names()
            source = self._insert_source()
        conflict = self._conflict() if self.accept("on", "conflict") else None
        return nodes.Insert(table, columns, source, conflict, self._returning())

    def _insert_source(self):
        if self.accept("values"):
            return self.separated(lambda: self.enclosed_list(self._value))
        return self.query()

    def _value(self):
        return None if self.accept("default") else self.expression()

    def _conflict(self):
        columns = self.optional_names()
        if self.accept("do", "nothing"):
            return nodes.Conflict(columns, [], None)
        if columns is None:
            raise self.error("expected conflict columns or DO NOTHING")
        self.expect("do update")
        return nodes.Conflict(columns, self._assignments(), self.clause("where"))

    def _assignments(self):
        self.expect("set")
        return self.separated(self._assignment)

    def _assignment(self):
        column = self.name()
        self.expect("=")
        return column, self._value()

    def _update(self):
        table = self.name()
        assignments = self._assignments()
        return nodes.Update(table, assignments, self.clause("where"), self._returning())

    def _delete(self):
        return nodes.Delete(self.name(), self.clause("where"), self._returning())

    def _returning(self):
        return self.select_list() if self.accept("returning") else []


def parse_statement(text):
    """Parse exactly one statement into (tree, placeholder keys)."""
    parser = StatementParser(text)
    parsed = parser.statement()
    if not parser.finished():
        raise parser.error("expected the end of the statement")
    return parsed


def parse_script(text):
    """Parse statements with semicolons between them into (tree, placeholder keys) pairs."""
    parser = StatementParser(text)
    statements = []
    while not parser.finished():
        statements.append(parser.statement())
        if parser.peek().kind != "end":
            parser.expect(";")
    return statements
