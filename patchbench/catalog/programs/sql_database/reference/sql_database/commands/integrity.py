"""Writes rows while keeping constraints true and carrying out foreign-key actions."""

from collections import deque

from ..engine.compiler import compile_constant, compile_expression
from ..engine.scope import Scope, table_slots
from ..errors import CheckError, ForeignKeyError, NotNullError, UniqueError
from ..operators import truth


def default_value(column, context):
    """The value of a column's DEFAULT, or NULL if it has none."""
    if column.default is None:
        return None
    return compile_constant(column.default.tree, context.detached())(())


def compile_checks(schema, context):
    """Pair each CHECK of a table with the function that evaluates it."""
    scope = Scope(context.detached(), table_slots(schema, None))
    return [(check, compile_expression(check.condition.tree, scope)) for check in schema.checks]


def overlay(row, positions, values):
    """A copy of a row with other values in some positions."""
    changed = list(row)
    for position, value in zip(positions, values, strict=True):
        changed[position] = value
    return tuple(changed)


class Writer:
    """The changes of one statement. Keys and references are verified by `finish`."""

    def __init__(self, context):
        self._context = context
        self._checks = {}
        self._written = []
        self._vacated = []
        self._pending = deque()
        self._followed = set()

    def new_row(self, table, given):
        """Complete a row from a dictionary of values by position, and validate it."""
        values = [
            given[position] if position in given else default_value(column, self._context)
            for position, column in enumerate(table.schema.columns)
        ]
        serial = table.schema.serial_position()
        if serial is not None and values[serial] is None:
            values[serial] = table.next_serial
        return self.conform(table, values)

    def conform(self, table, values):
        """Convert values to the columns' types and apply NOT NULL and CHECK."""
        schema = table.schema
        pairs = list(zip(schema.columns, values, strict=True))
        row = tuple(column.type.store(value) for column, value in pairs)
        for column, value in pairs:
            if value is None and schema.required(column):
                raise NotNullError(schema.name, [column.name])
        if table not in self._checks:
            self._checks[table] = compile_checks(schema, self._context)
        for check, evaluate in self._checks[table]:
            if truth(evaluate((row,))) is False:
                raise CheckError(schema.name, check.columns)
        return row

    def insert(self, table, row):
        """Store a validated row and return its number."""
        number = table.append(row)
        self._written.append((table, number))
        return number

    def change(self, table, changes):
        """Apply a dictionary of new values by row number, where None deletes the row."""
        transitions = []
        for number, values in changes.items():
            row = None if values is None else self.conform(table, values)
            transitions.append((table.rows[number], row))
            table.write(number, row)
            self._written.append((table, number))
        for child, reference in self._context.catalog.references_to(table.schema.name):
            self._pending.append((child, reference, _key_moves(table, reference, transitions)))

    def finish(self):
        """Carry out the foreign-key actions, then verify what the statement touched."""
        while self._pending:
            self._follow(*self._pending.popleft())
        for table, number in self._written:
            if number in table.rows:
                self._verify_keys(table, table.rows[number])
                self._verify_references(table, table.rows[number])
        for child, reference, key in self._vacated:
            if child.find(reference.columns, key):
                self._require_parent(child, reference, key)

    def _follow(self, child, reference, moves):
        changes = {}
        for old, new in moves:
            self._vacated.append((child, reference, old))
            action = reference.on_delete if new is None else reference.on_update
            if action == "no action":
                continue
            for number in child.find(reference.columns, old):
                if (reference, number, new is None) not in self._followed:
                    self._followed.add((reference, number, new is None))
                    changes[number] = self._react(child, reference, action, number, new)
        if changes:
            self.change(child, changes)

    def _react(self, child, reference, action, number, new_key):
        schema = child.schema
        if action == "restrict":
            raise ForeignKeyError(schema.name, reference.columns)
        if action == "set null":
            values = [None] * len(reference.columns)
        elif action == "set default":
            values = [
                default_value(schema.column(name), self._context) for name in reference.columns
            ]
        elif new_key is None:
            return None
        else:
            values = new_key
        return overlay(child.rows[number], schema.positions(reference.columns), values)

    def _verify_keys(self, table, row):
        schema = table.schema
        for key in schema.keys:
            if key.unique and len(table.find(key.columns, schema.pick(row, key.columns))) > 1:
                raise UniqueError(schema.name, key.columns)

    def _verify_references(self, table, row):
        for reference in table.schema.foreign_keys:
            key = table.schema.pick(row, reference.columns)
            if None not in key:
                self._require_parent(table, reference, key)

    def _require_parent(self, child, reference, key):
        parent = self._context.catalog.table(reference.parent)
        if not parent.find(reference.parent_columns, key):
            raise ForeignKeyError(child.schema.name, reference.columns)


def _key_moves(table, reference, transitions):
    """(old, new) for each referenced key that changed; new is None if its row is gone."""
    moves = []
    for before, after in transitions:
        old = table.schema.pick(before, reference.parent_columns)
        new = None if after is None else table.schema.pick(after, reference.parent_columns)
        if old != new:
            moves.append((old, new))
    return moves
