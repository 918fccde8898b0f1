"""Runs one user's statements, rewritten to reach only what the user may see."""

from ..engine.compiler import compile_filter
from ..engine.scope import Scope, table_slots
from ..errors import AccessError
from ..result import Result
from ..syntax import nodes
from ..syntax.statements import parse_statement
from ..syntax.tokens import quote_name
from ..toolkit.schemas import catalog_of, context_of, run_tree, schema_of, table_names
from ..toolkit.sqltext import conjunction, parse_expression
from .masks import masked_items


class Rewriter:
    """Replaces each table in a syntax tree by a query for its visible part."""

    def __init__(self, db, rights):
        self._db = db
        self._rights = rights
        self._count = 0

    def rewrite(self, item, common=None):
        """A copy of a tree. `common` gives the new names of the common tables in sight."""
        common = common or {}
        if isinstance(item, (list, tuple)):
            return type(item)(self.rewrite(element, common) for element in item)
        if isinstance(item, nodes.Query):
            return self._query(item, common)
        if isinstance(item, nodes.TableRef):
            return self._source(item, common)
        if isinstance(item, nodes.Node):
            return type(item)(*self.rewrite(item.parts(), common))
        return item

    def _fresh_name(self):
        while True:
            self._count += 1
            name = f"common {self._count}"
            if catalog_of(self._db).kind_of(name) is None:
                return name

    def _query(self, query, common):
        tables = []
        own = {}
        for table in query.common_tables:
            name = own.get(table.name) or self._fresh_name()
            own[table.name] = name
            after = {**common, table.name: name}
            body = self.rewrite(table.query, after if table.recursive else common)
            tables.append(table.replace(name=name, query=body))
            common = after
        return nodes.Query(tables, *self.rewrite(query.parts()[1:], common))

    def _source(self, reference, common):
        if reference.name in common:
            return reference.replace(name=common[reference.name])
        view = catalog_of(self._db).views.get(reference.name)
        if view is not None:
            return nodes.Derived(self.rewrite(view.definition.tree), reference.alias, view.columns)
        return nodes.Derived(self._visible(reference.name), reference.alias, None)

    def _visible(self, table):
        items = masked_items(schema_of(self._db, table), self._rights.masks(table))
        condition = self._rights.condition("select", table)
        return parse_statement(f"SELECT {items} FROM {quote_name(table)} WHERE {condition}")[0]


def mentioned_names(item):
    """The column names in a tree, nested queries included, with None for a `*`."""
    names = []
    for node in nodes.walk(item):
        if isinstance(node, nodes.ColumnRef):
            names.append(node.name)
        elif isinstance(node, nodes.Star):
            names.append(None)
        elif isinstance(node, nodes.Query):
            names += [name for name in mentioned_names(node.parts()) if name is not None]
    return names


def guarded(condition, where):
    """A condition that looks at `where`, which may be None, only on rows that pass another."""
    if where is None:
        return condition
    return nodes.Case([(condition, where)], nodes.Literal(False))


_ACTIONS = {nodes.Insert: "insert", nodes.Update: "update", nodes.Delete: "delete"}


def _written_columns(statement, schema):
    if isinstance(statement, nodes.Insert):
        return schema.names() if statement.columns is None else statement.columns
    if isinstance(statement, nodes.Update):
        return [name for name, _ in statement.assignments]
    return []


def _reading_parts(statement):
    if isinstance(statement, nodes.Insert):
        return [statement.returning]
    assignments = statement.assignments if isinstance(statement, nodes.Update) else []
    return [assignments, statement.where, statement.returning]


class Connection:
    """A database as one user may see and change it."""

    def __init__(self, db, rights):
        self._db = db
        self._rights = rights

    def can(self, action, table):
        """Whether the user has any grant for an action on a table."""
        return bool(self._rights.granted(action, table))

    def tables(self):
        """The tables that the user may read."""
        return sorted(name for name in table_names(self._db) if self.can("select", name))

    def execute(self, sql, parameters=()):
        """Run one statement within the user's rights."""
        statement, keys = parse_statement(sql)
        if not isinstance(statement, (nodes.Query, *_ACTIONS)):
            raise AccessError("a connection can only read and change rows")
        rewritten = Rewriter(self._db, self._rights).rewrite(statement)
        if isinstance(statement, nodes.Query):
            return run_tree(self._db, rewritten, keys, parameters)
        self._protect_masked(statement)
        with self._db.transaction():
            return self._write(rewritten, keys, parameters)

    def query(self, sql, parameters=()):
        """Run one statement and return its rows."""
        return self.execute(sql, parameters).rows

    def scalar(self, sql, parameters=()):
        """Run one statement and return its only value."""
        return self.execute(sql, parameters).scalar()

    def _protect_masked(self, statement):
        masked = self._rights.masks(statement.table)
        names = mentioned_names(_reading_parts(statement))
        if masked and any(name is None or name in masked for name in names):
            raise AccessError("a change cannot read a masked column")

    def _write(self, statement, keys, parameters):
        action = _ACTIONS[type(statement)]
        schema = schema_of(self._db, statement.table)
        allowed = self._rights.condition(action, schema.name, _written_columns(statement, schema))
        if action != "insert":
            reach = conjunction([self._rights.condition("select", schema.name), allowed])
            statement = statement.replace(where=guarded(parse_expression(reach), statement.where))
        elif statement.conflict is not None and statement.conflict.assignments:
            raise AccessError("a connection cannot update on a conflict")
        if action == "delete":
            return run_tree(self._db, statement, keys, parameters)
        return self._checked_write(statement, schema, allowed, keys, parameters)

    def _checked_write(self, statement, schema, allowed, keys, parameters):
        extended = statement.replace(returning=[nodes.Star(None), *statement.returning])
        result = run_tree(self._db, extended, keys, parameters)
        width = len(schema.columns)
        scope = Scope(context_of(self._db), table_slots(schema, schema.name))
        passes = compile_filter([parse_expression(allowed)], scope)
        if not all(passes((row[:width],)) for row in result.rows):
            raise AccessError(f"a row of {schema.name} would be outside the user's rights")
        rows = [row[width:] for row in result.rows] if statement.returning else []
        return Result(result.columns[width:], rows, result.rowcount)
