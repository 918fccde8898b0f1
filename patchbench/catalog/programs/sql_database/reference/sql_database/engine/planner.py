"""Chooses how to find the rows of one table that satisfy some conditions."""

from ..datatypes import family, parse_date, type_of
from ..syntax import nodes
from .compiler import compile_constant, compile_filter
from .scope import has_subquery

_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Bound:
    """A condition of the form `column op value`, where the value is the same for every row."""

    def __init__(self, condition, slot, op, value):
        self.condition = condition
        self.slot = slot
        self.op = op
        self._value = value

    def value(self, outer):
        """The value to look for in the index."""
        value = self._value(outer)
        if self.slot.type == "date" and isinstance(value, str):
            return parse_date(value)
        return value


def _as_bound(condition, scope):
    if not isinstance(condition, nodes.Comparison) or condition.op not in _MIRRORED:
        return None
    readings = [
        (condition.left, condition.op, condition.right),
        (condition.right, _MIRRORED[condition.op], condition.left),
    ]
    for column, op, value in readings:
        index = scope.find(column) if isinstance(column, nodes.ColumnRef) else None
        if index is not None and not scope.slots_used(value) and not has_subquery(value):
            return Bound(condition, scope.slots[index], op, compile_constant(value, scope.context))
    return None


class Search:
    """The use of an index: equalities on its first columns, then limits on the next one."""

    def __init__(self, index, bounds):
        self.index = index
        self.equalities = []
        self.limits = []
        for name in index.key.columns:
            on_column = [bound for bound in bounds if bound.slot.name == name]
            equality = next((bound for bound in on_column if bound.op == "="), None)
            if equality is None:
                self.limits = on_column
                break
            self.equalities.append(equality)
        self.bounds = self.equalities + self.limits

    def merit(self):
        """Larger for a search that is likely to find fewer rows."""
        key = self.index.key
        single_row = key.unique and len(self.equalities) == len(key.columns)
        return single_row, len(self.equalities), bool(self.limits)

    def numbers(self, outer):
        """The matching row numbers, or None if a value's type does not suit the index."""
        values = [bound.value(outer) for bound in self.bounds]
        if None in values:
            return []
        for bound, value in zip(self.bounds, values, strict=True):
            if family(type_of(value)) != family(bound.slot.type):
                return None
        split = len(self.equalities)
        limits = zip((bound.op for bound in self.limits), values[split:], strict=True)
        return self.index.search(values[:split], list(limits))


def _best_search(table, conditions, scope):
    candidates = [_as_bound(condition, scope) for condition in conditions]
    bounds = [bound for bound in candidates if bound is not None]
    searches = [Search(index, bounds) for index in table.indexes]
    return max((search for search in searches if search.bounds), key=Search.merit, default=None)


def filter_note(conditions):
    """The suffix of a plan line for the conditions that the step tests row by row."""
    return f" FILTER {len(conditions)}" if conditions else ""


class Access:
    """The way to the rows of a table for which all the conditions are true."""

    def __init__(self, table, conditions, scope):
        self._table = table
        self._search = _best_search(table, conditions, scope)
        served = [] if self._search is None else [bound.condition for bound in self._search.bounds]
        self._remaining = [condition for condition in conditions if condition not in served]
        self._passes_all = compile_filter(conditions, scope)
        self._passes_remaining = compile_filter(self._remaining, scope)

    def numbers(self, outer):
        """The numbers of the matching rows, in table order."""
        numbers = None if self._search is None else self._search.numbers(outer)
        passes = self._passes_remaining
        if numbers is None:
            numbers, passes = self._table.scan(), self._passes_all
        return [number for number in numbers if passes((*outer, self._table.rows[number]))]

    def rows(self, outer):
        """The matching rows, in table order."""
        return [self._table.rows[number] for number in self.numbers(outer)]

    def describe(self):
        """The plan line."""
        name = self._table.schema.name
        if self._search is None:
            step = f"SCAN {name}"
        else:
            step = f"SEARCH {name} USING {self._search.index.key.label()}"
        return step + filter_note(self._remaining)
