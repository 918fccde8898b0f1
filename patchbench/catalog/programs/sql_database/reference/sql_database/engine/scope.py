"""Name binding: what the names in an expression stand for."""

from ..datatypes import DataType, type_of
from ..errors import BindError
from ..syntax import nodes


class Context:
    """What a statement can see apart from columns.

    `settings` has the database's catalog, functions and options, and the query compiler.
    `parent` is the scope of the enclosing query, if there is one.
    """

    def __init__(self, settings, parameters, common_tables=None, parent=None):
        self.settings = settings
        self.catalog = settings.catalog
        self.parameters = parameters
        self.common_tables = common_tables or {}
        self.parent = parent
        self.level = 0 if parent is None else parent.level + 1

    def defining(self, name, plan):
        """This context with one more common table."""
        tables = {**self.common_tables, name: plan}
        return Context(self.settings, self.parameters, tables, self.parent)

    def inside(self, scope):
        """The context of a subquery that occurs in a scope."""
        return Context(self.settings, self.parameters, self.common_tables, scope)

    def detached(self):
        """A context for a stored definition, which sees nothing of the statement."""
        return Context(self.settings, {})

    def plan(self, query):
        """Compile a query."""
        return self.settings.compile_query(query, self)


class Plan:
    """A compiled query: its column `names`, `run(outer)` and the `lines` that explain it."""

    def __init__(self, names, run, lines):
        self.names = names
        self.run = run
        self.lines = lines

    def renamed(self, names):
        """The same plan under other column names; None keeps the present ones."""
        if names is None:
            return self
        if len(names) != len(self.names):
            raise BindError(f"{len(names)} names were given for {len(self.names)} columns")
        return Plan(names, self.run, self.lines)


def indented(heading, *blocks):
    """Plan lines for a step and its inputs."""
    return [heading] + ["  " + line for block in blocks for line in block]


class Slot(nodes.Node):
    """A column in scope. A `hidden` one answers only to its qualified name."""

    __slots__ = ("table", "name", "type", "hidden")

    def matches(self, reference):
        """Whether a column reference can mean this slot."""
        if reference.name != self.name:
            return False
        return not self.hidden if reference.table is None else reference.table == self.table


def table_slots(schema, alias):
    """The slots for the columns of a stored table."""
    return [Slot(alias, column.name, column.type.name, False) for column in schema.columns]


def named_slots(names, alias):
    """The slots for the columns of a query, whose types are not declared."""
    return [Slot(alias, name, None, False) for name in names]


class Scope:
    """The columns that expressions can name, and where their values are in a row.

    `computed` maps the signatures of expressions that the row already holds to their positions.
    The rows of a `grouped` scope hold nothing else.
    """

    def __init__(self, context, slots, computed=None, grouped=False):
        self.context = context
        self.level = context.level
        self.slots = slots
        self.computed = computed or {}
        self.grouped = grouped

    def find(self, reference):
        """The slot number of a column of this very scope, or None."""
        found = [index for index, slot in enumerate(self.slots) if slot.matches(reference)]
        if len(found) > 1:
            raise BindError(f"column {reference.name} is ambiguous")
        return found[0] if found else None

    def resolve(self, reference):
        """The innermost scope that has a column, and the slot number there."""
        index = self.find(reference)
        if index is not None:
            return self, index
        shadowed = reference.table is not None and reference.table in self.table_names()
        if self.context.parent is None or shadowed:
            raise BindError(f"no column {reference.name}")
        return self.context.parent.resolve(reference)

    def table_names(self):
        """The names that can qualify a column here."""
        return {slot.table for slot in self.slots} - {None}

    def position(self, index):
        """Where a slot's value is in this scope's rows."""
        if not self.grouped:
            return index
        position = self.computed.get(("column", self.level, index))
        if position is None:
            raise BindError(f"column {self.slots[index].name} is neither grouped nor aggregated")
        return position

    def slots_used(self, expr):
        """The numbers of this scope's slots that an expression reads outside subqueries."""
        found = [self.find(node) for node in nodes.walk(expr) if isinstance(node, nodes.ColumnRef)]
        return [index for index in found if index is not None]

    def signature(self, item):
        """A value that is equal for two spellings of the same expression."""
        if isinstance(item, nodes.ColumnRef):
            scope, index = self.resolve(item)
            return "column", scope.level, index
        if isinstance(item, nodes.Position):
            return "column", self.level, item.index
        if isinstance(item, nodes.Literal):
            return type_of(item.value), item.value
        if isinstance(item, DataType):
            return str(item)
        if isinstance(item, (list, tuple)):
            return tuple(self.signature(element) for element in item)
        if isinstance(item, nodes.Node) and not isinstance(item, nodes.Query):
            return type(item).__name__, self.signature(item.parts())
        return item

    def unique(self, exprs):
        """The different expressions among some, by signature."""
        return {self.signature(expr): expr for expr in exprs}

    def extended(self, signatures):
        """The scope of this one's rows with some computed values added at the end."""
        width = len(self.computed) if self.grouped else len(self.slots)
        computed = dict(self.computed)
        for offset, signature in enumerate(signatures):
            computed[signature] = width + offset
        return Scope(self.context, self.slots, computed, self.grouped)


def has_subquery(expr):
    """Whether a query occurs anywhere in an expression."""
    return any(isinstance(node, nodes.Query) for node in nodes.walk(expr))
