"""Roles, and the rules that say what they may do."""

from ..errors import AccessError
from ..toolkit.schemas import schema_of
from ..toolkit.sqltext import as_names, conjunction, disjunction, enclosed, fill_named
from .connection import Connection
from .masks import Mask

_ACTIONS = ("select", "insert", "update", "delete")


class Rule:
    """Something that a role may or may not do with some rows of a table."""

    def __init__(self, role, table, actions, where, columns=None):
        self.role = role
        self.table = table
        self.actions = list(_ACTIONS) if actions == "all" else as_names(actions)
        if any(action not in _ACTIONS for action in self.actions):
            raise ValueError(f"the actions are {_ACTIONS}")
        self.where = "TRUE" if where is None else enclosed(where)
        self.columns = columns

    def covers(self, columns):
        """Whether the rule lets these columns be written."""
        return self.columns is None or all(name in self.columns for name in columns)


class Policy:
    """The access rules of a database."""

    def __init__(self, db):
        self.db = db
        self._roles = {}
        self.grants = []
        self.denials = []
        self.masks = {}

    def add_role(self, name, *, includes=()):
        """Define a role."""
        if name in self._roles:
            raise AccessError(f"role {name} already exists")
        self._roles[name] = {name} | self._expanded(includes)

    def _expanded(self, roles):
        held = set()
        for role in as_names(roles):
            if role not in self._roles:
                raise AccessError(f"no role {role}")
            held |= self._roles[role]
        return held

    def _rule(self, role, table, actions, where, columns):
        self._expanded([role])
        schema = schema_of(self.db, table)
        if columns is not None:
            columns = as_names(columns)
            schema.positions(columns)
        return Rule(role, table, actions, where, columns)

    def allow(self, role, table, actions="select", *, where=None, columns=None):
        """Let a role work with rows of a table."""
        self.grants.append(self._rule(role, table, actions, where, columns))

    def deny(self, role, table, actions="all", *, where=None):
        """Keep a role from rows of a table, whatever else allows them."""
        self.denials.append(self._rule(role, table, actions, where, None))

    def revoke(self, role, table):
        """Take away what a role was allowed on a table."""
        kept = [rule for rule in self.grants if (rule.role, rule.table) != (role, table)]
        count = len(self.grants) - len(kept)
        self.grants = kept
        return count

    def mask(self, table, column, mask, *, unless=()):
        """Hide the values of a column."""
        hidden = Mask(mask)
        hidden.sql(schema_of(self.db, table).column(column))
        self._expanded(unless)
        self.masks[table, column] = hidden, as_names(unless)

    def connect(self, roles, /, **attributes):
        """A connection for a user."""
        return Connection(self.db, Rights(self, self._expanded(roles), attributes))


class Rights:
    """What a policy means for one user."""

    def __init__(self, policy, roles, attributes):
        self._policy = policy
        self._roles = roles
        self._attributes = attributes

    def _applying(self, rules, action, table):
        return [
            rule
            for rule in rules
            if rule.role in self._roles and rule.table == table and action in rule.actions
        ]

    def granted(self, action, table, columns=()):
        """The grants that let the user do something."""
        grants = self._applying(self._policy.grants, action, table)
        return [rule for rule in grants if rule.covers(columns)]

    def condition(self, action, table, columns=()):
        """SQL for the rows on which the user may do something."""
        grants = self.granted(action, table, columns)
        if not grants:
            raise AccessError(f"{action} on {table} is not allowed")
        denials = self._applying(self._policy.denials, action, table)
        tests = [disjunction(rule.where for rule in grants)]
        tests += [f"{rule.where} IS FALSE" for rule in denials]
        return fill_named(conjunction(tests), self._attributes)

    def masks(self, table):
        """The masks that the user sees a table through, by column."""
        return {
            column: mask
            for (name, column), (mask, exempt) in self._policy.masks.items()
            if name == table and self._roles.isdisjoint(exempt)
        }
