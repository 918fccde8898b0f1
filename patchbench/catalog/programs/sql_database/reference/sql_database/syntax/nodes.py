"""The nodes of the syntax tree."""


class Node:
    """A record whose constructor takes one argument for each slot."""

    __slots__ = ()

    def __init__(self, *values):
        for name, value in zip(self.__slots__, values, strict=True):
            setattr(self, name, value)

    def parts(self):
        """The values of the slots, in order."""
        return [getattr(self, name) for name in self.__slots__]

    def replace(self, **changes):
        """A copy with some slots changed."""
        return type(self)(*(changes.get(name, getattr(self, name)) for name in self.__slots__))


def walk(item):
    """Yield every node in a tree or a list of trees, without entering nested queries."""
    if isinstance(item, (list, tuple)):
        for element in item:
            yield from walk(element)
    elif isinstance(item, Node):
        yield item
        if not isinstance(item, Query):
            yield from walk(item.parts())


def conjuncts(condition):
    """Split a condition, which may be None, at its top-level ANDs."""
    if condition is None:
        return []
    if isinstance(condition, Logical) and condition.op == "and":
        return [part for operand in condition.operands for part in conjuncts(operand)]
    return [condition]


class Literal(Node):
    """A constant."""

    __slots__ = ("value",)


class Parameter(Node):
    """A placeholder, keyed by its name or by its position from 0."""

    __slots__ = ("key",)


class CurrentDate(Node):
    """CURRENT_DATE."""

    __slots__ = ()


class ColumnRef(Node):
    """A column name; `table` is None when it is not qualified."""

    __slots__ = ("table", "name")


class Position(Node):
    """A column of the FROM clause by number, as `*` expands to."""

    __slots__ = ("index",)


class Not(Node):
    """Logical negation."""

    __slots__ = ("operand",)


class Minus(Node):
    """Arithmetic negation."""

    __slots__ = ("operand",)


class Logical(Node):
    """A chain of ANDs or of ORs."""

    __slots__ = ("op", "operands")


class Arithmetic(Node):
    """An arithmetic operator or `||`."""

    __slots__ = ("op", "left", "right")


class Comparison(Node):
    """One of the six comparison operators."""

    __slots__ = ("op", "left", "right")


class Distinct(Node):
    """IS DISTINCT FROM, which also stands for the other IS tests."""

    __slots__ = ("left", "right")


class InList(Node):
    """IN with a list of expressions."""

    __slots__ = ("operand", "options")


class Quantified(Node):
    """A comparison with ALL (`every`) or ANY of a query's values."""

    __slots__ = ("op", "operand", "every", "query")


class Like(Node):
    """LIKE or ILIKE."""

    __slots__ = ("operand", "pattern", "escape", "ignore_case")


class Case(Node):
    """CASE, as (condition, result) branches."""

    __slots__ = ("branches", "otherwise")


class Cast(Node):
    """CAST."""

    __slots__ = ("operand", "type")


class Subquery(Node):
    """A query used as a value."""

    __slots__ = ("query",)


class Exists(Node):
    """EXISTS."""

    __slots__ = ("query",)


class Call(Node):
    """A call of a scalar, aggregate or window function."""

    __slots__ = ("name", "args", "star", "distinct", "order_by", "filter", "window")


class Window(Node):
    """The contents of OVER (...)."""

    __slots__ = ("partition_by", "order_by", "frame")


class Frame(Node):
    """A window frame. Its ends are signed offsets, or None when unbounded."""

    __slots__ = ("unit", "start", "end")


class OrderTerm(Node):
    """One term of ORDER BY."""

    __slots__ = ("expr", "descending", "nulls_first")


class Item(Node):
    """An expression in a select list."""

    __slots__ = ("expr", "alias", "text")


class Star(Node):
    """`*` or `table.*` in a select list."""

    __slots__ = ("table",)


class TableRef(Node):
    """A table, view or common table in FROM."""

    __slots__ = ("name", "alias")


class Derived(Node):
    """A query in FROM."""

    __slots__ = ("query", "alias", "columns")


class Join(Node):
    """A join of two FROM items."""

    __slots__ = ("kind", "left", "right", "on", "using", "natural")


class Select(Node):
    """SELECT, without its ordering and limits."""

    __slots__ = ("distinct", "items", "source", "where", "group_by", "having")


class Values(Node):
    """VALUES used as a query."""

    __slots__ = ("rows",)


class SetOperation(Node):
    """UNION, INTERSECT or EXCEPT."""

    __slots__ = ("op", "keep_all", "left", "right")


class CommonTable(Node):
    """One entry of WITH."""

    __slots__ = ("name", "columns", "query", "recursive")


class Query(Node):
    """A whole query."""

    __slots__ = ("common_tables", "body", "order_by", "limit", "offset")


class Fragment(Node):
    """An expression or query that the schema keeps, with its source text."""

    __slots__ = ("tree", "text")


class Insert(Node):
    """INSERT. `source` is a query or a list of rows, in which None means DEFAULT."""

    __slots__ = ("table", "columns", "source", "conflict", "returning")


class Conflict(Node):
    """ON CONFLICT. There are no assignments for DO NOTHING."""

    __slots__ = ("columns", "assignments", "where")


class Update(Node):
    """UPDATE. An assignment is (column, expression), with None for DEFAULT."""

    __slots__ = ("table", "assignments", "where", "returning")


class Delete(Node):
    """DELETE."""

    __slots__ = ("table", "where", "returning")


class CreateTable(Node):
    """CREATE TABLE, from either columns and constraints or a query."""

    __slots__ = ("name", "if_missing", "elements", "query")


class CreateIndex(Node):
    """CREATE INDEX."""

    __slots__ = ("name", "if_missing", "table", "columns", "unique")


class CreateView(Node):
    """CREATE VIEW."""

    __slots__ = ("name", "if_missing", "columns", "definition")


class Drop(Node):
    """DROP TABLE, VIEW or INDEX."""

    __slots__ = ("kind", "name", "if_exists")


class Alter(Node):
    """ALTER TABLE. What `argument` holds depends on the action."""

    __slots__ = ("table", "action", "column", "argument")


class Control(Node):
    """A transaction command."""

    __slots__ = ("action", "savepoint")
