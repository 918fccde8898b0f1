"""The FROM clause: tables, nested queries and joins, with conditions pushed into them."""

from ..datatypes import family
from ..errors import BindError
from ..operators import compare
from ..storage.schema import repeated
from ..syntax import nodes
from .compiler import compile_filter
from .planner import Access, filter_note
from .scope import Plan, Scope, Slot, has_subquery, indented, named_slots, table_slots


class Source:
    """A producer of rows. Conditions are handed to `restrict` before `plan` is called."""

    def __init__(self, context, slots):
        self.scope = Scope(context, slots)
        self.width = len(slots)
        self.conditions = []

    def restrict(self, condition):
        """Keep only the rows for which the condition is true."""
        self.conditions.append(condition)

    def _finish(self, produce, lines):
        passes = compile_filter(self.conditions, self.scope)

        def run(outer):
            return [row for row in produce(outer) if passes((*outer, row))]

        return Plan(None, run, [lines[0] + filter_note(self.conditions), *lines[1:]])


class TableSource(Source):
    """A stored table."""

    def __init__(self, context, table, alias):
        super().__init__(context, table_slots(table.schema, alias))
        self._table = table

    def plan(self):
        """Compile the source with its conditions."""
        access = Access(self._table, self.conditions, self.scope)
        return Plan(None, access.rows, [access.describe()])


class QuerySource(Source):
    """The rows of a view, a common table or a query in parentheses."""

    def __init__(self, context, inner, alias):
        super().__init__(context, named_slots(inner.names, alias))
        self._inner = inner

    def plan(self):
        """Compile the source with its conditions."""
        return self._finish(self._inner.run, self._inner.lines)


class JoinSource(Source):
    """Two sources side by side, after the columns that USING merges."""

    def __init__(self, context, join, left, right):
        if left.scope.table_names() & right.scope.table_names():
            raise BindError("two FROM items have the same name")
        self._kind = join.kind
        self._left = left
        self._right = right
        self._keeps_left = join.kind in ("left", "full")
        self._keeps_right = join.kind in ("right", "full")
        names = _common_names(left, right) if join.natural else join.using
        self._merged = _merged_pairs(names, left, right)
        slots = named_slots(names, None)
        slots += _hiding(left.scope.slots, names) + _hiding(right.scope.slots, names)
        super().__init__(context, slots)
        self._hashed = [pair for pair in self._merged if self._hashable(*pair)]
        self._on = []
        for condition in nodes.conjuncts(join.on):
            self._add_join_condition(condition)

    def _side_of(self, condition):
        used = self.scope.slots_used(condition)
        if not used or has_subquery(condition):
            return None
        start = len(self._merged)
        middle = start + self._left.width
        if all(start <= index < middle for index in used):
            return self._left
        if all(index >= middle for index in used):
            return self._right
        return None

    def _hashable(self, left_index, right_index):
        left_type = self._left.scope.slots[left_index].type
        right_type = self._right.scope.slots[right_index].type
        return left_type is not None and family(left_type) == family(right_type)

    def _hash_pair(self, condition):
        if not isinstance(condition, nodes.Comparison) or condition.op != "=":
            return None
        sides = [condition.left, condition.right]
        if not all(isinstance(side, nodes.ColumnRef) for side in sides):
            return None
        for first, second in (sides, reversed(sides)):
            if self._side_of(first) is self._left and self._side_of(second) is self._right:
                pair = self._left.scope.find(first), self._right.scope.find(second)
                return pair if self._hashable(*pair) else None
        return None

    def _add_join_condition(self, condition):
        side = self._side_of(condition)
        if side is self._left and not self._keeps_left:
            side.restrict(condition)
        elif side is self._right and not self._keeps_right:
            side.restrict(condition)
        elif (pair := self._hash_pair(condition)) is not None:
            self._hashed.append(pair)
        else:
            self._on.append(condition)

    def restrict(self, condition):
        """Hand a condition down, unless its side may be filled up with NULLs."""
        side = self._side_of(condition)
        if self._kind == "inner":
            self._add_join_condition(condition)
        elif side is self._left and not self._keeps_right:
            side.restrict(condition)
        elif side is self._right and not self._keeps_left:
            side.restrict(condition)
        else:
            super().restrict(condition)

    def plan(self):
        """Compile the source with its conditions."""
        left, right = self._left.plan(), self._right.plan()
        passes = compile_filter(self._on, self.scope)

        def produce(outer):
            return self._join(left.run(outer), right.run(outer), lambda row: passes((*outer, row)))

        method = "HASH" if self._hashed else "LOOP"
        heading = f"{method} {self._kind.upper()} JOIN"
        return self._finish(produce, indented(heading, left.lines, right.lines))

    def _combine(self, left, right):
        merged = [right[j] if left[i] is None else left[i] for i, j in self._merged]
        return (*merged, *left, *right)

    def _buckets(self, right_rows):
        buckets = {}
        for number, row in enumerate(right_rows):
            key = tuple(row[j] for _, j in self._hashed)
            if None not in key:
                buckets.setdefault(key, []).append((number, row))
        return buckets

    def _partners(self, left, buckets, passes):
        compared = [pair for pair in self._merged if pair not in self._hashed]
        key = tuple(left[i] for i, _ in self._hashed)
        for number, right in buckets.get(key, []):
            row = self._combine(left, right)
            if all(compare("=", left[i], right[j]) for i, j in compared) and passes(row):
                yield number, row

    def _join(self, left_rows, right_rows, passes):
        buckets = self._buckets(right_rows)
        unmatched = dict(enumerate(right_rows))
        rows = []
        for left in left_rows:
            partners = list(self._partners(left, buckets, passes))
            for number, row in partners:
                unmatched.pop(number, None)
                rows.append(row)
            if not partners and self._keeps_left:
                rows.append(self._combine(left, (None,) * self._right.width))
        if self._keeps_right:
            blank = (None,) * self._left.width
            rows.extend(self._combine(blank, right) for right in unmatched.values())
        return rows


def _common_names(left, right):
    offered = [slot.name for slot in right.scope.slots]
    return [slot.name for slot in left.scope.slots if not slot.hidden and slot.name in offered]


def _merged_pairs(names, left, right):
    if repeated(names) is not None:
        raise BindError(f"cannot join on column {repeated(names)} twice")
    pairs = []
    for name in names:
        reference = nodes.ColumnRef(None, name)
        pair = left.scope.find(reference), right.scope.find(reference)
        if None in pair:
            raise BindError(f"column {name} must be on both sides of the join")
        pairs.append(pair)
    return pairs


def _hiding(slots, names):
    return [
        Slot(slot.table, slot.name, slot.type, slot.hidden or slot.name in names) for slot in slots
    ]


def plan_view(view, context):
    """Compile a stored view, which sees nothing of the query that uses it."""
    plan = context.detached().plan(view.definition.tree).renamed(view.columns)
    return Plan(plan.names, lambda outer: plan.run(()), indented(f"VIEW {view.name}", plan.lines))


def _named_source(reference, context):
    name = reference.name
    if name in context.common_tables:
        return QuerySource(context, context.common_tables[name], reference.alias)
    if name in context.catalog.views:
        plan = plan_view(context.catalog.views[name], context)
        return QuerySource(context, plan, reference.alias)
    return TableSource(context, context.catalog.table(name), reference.alias)


def build_source(item, context):
    """The source for a FROM item. With no item there is one row without columns."""
    if item is None:
        return QuerySource(context, Plan([], lambda outer: [()], ["CONSTANT"]), None)
    if isinstance(item, nodes.TableRef):
        return _named_source(item, context)
    if isinstance(item, nodes.Derived):
        plan = context.plan(item.query).renamed(item.columns)
        lines = indented(f"SUBQUERY {item.alias}", plan.lines)
        return QuerySource(context, Plan(plan.names, plan.run, lines), item.alias)
    left = build_source(item.left, context)
    right = build_source(item.right, context)
    return JoinSource(context, item, left, right)
