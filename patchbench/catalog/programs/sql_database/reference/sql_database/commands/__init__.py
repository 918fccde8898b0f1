"""Carries out parsed statements."""

from ..result import Result
from ..syntax import nodes
from . import alter, define, modify

_CHANGES = {nodes.Insert: modify.insert, nodes.Update: modify.update, nodes.Delete: modify.delete}
_DEFINITIONS = {
    nodes.CreateTable: define.create_table,
    nodes.CreateIndex: define.create_index,
    nodes.CreateView: define.create_view,
    nodes.Drop: define.drop,
    nodes.Alter: alter.alter_table,
}


def run_statement(statement, context):
    """Carry out a query, a change of rows or a change of the schema."""
    if isinstance(statement, nodes.Query):
        plan = context.plan(statement)
        return Result(plan.names, plan.run(()))
    if type(statement) in _CHANGES:
        return _CHANGES[type(statement)](statement, context)
    _DEFINITIONS[type(statement)](statement, context)
    define.verify_dependents(context)
    return Result()


def run_control(statement, journal):
    """Carry out a transaction command."""
    actions = {
        "begin": journal.begin,
        "commit": journal.commit,
        "rollback": journal.rollback,
        "savepoint": lambda: journal.savepoint(statement.savepoint),
        "release": lambda: journal.release(statement.savepoint),
        "rollback to": lambda: journal.rollback_to(statement.savepoint),
    }
    actions[statement.action]()
    return Result()
