"""Turning rows into columns and back."""

from ..datatypes import to_text
from ..errors import ResultError
from ..operators import distinct, row_key
from ..result import Result
from ..storage.schema import repeated
from ..toolkit.measures import Grouping
from ..toolkit.schemas import require_columns, source_columns
from ..toolkit.sqltext import as_names, conjunction, disjunction, matching, source_sql


def _heading(value):
    return "NULL" if value is None else to_text(value)


def _checked_result(columns, rows):
    if repeated(columns) is not None:
        raise ResultError(f"two columns would be named {repeated(columns)}")
    return Result(columns, rows)


class _Cells:
    def __init__(self, grouping, across, values, fill):
        self._grouping = grouping
        self._across = across
        self._values = values
        self._fill = fill

    def lines(self, by, with_total):
        cells = self._grouping.lookup([*by, self._across])
        lines = []
        for *key, total in self._grouping.rows(by):
            line = key + [self._cell(cells, [*key, value]) for value in self._values]
            lines.append((*line, total) if with_total else tuple(line))
        return lines

    def _cell(self, cells, key):
        return cells.get(row_key(key), (self._fill,))[0]


def _limited_to(across, values, where):
    test = disjunction(matching([across], [value]) for value in values)
    return test if where is None else conjunction([where + "\n", test])


def pivot(db, source, by, across, measure, *, values=None, fill=None, totals=False, where=None):
    """A measure in a grid of groups."""
    by = as_names(by)
    if not by:
        raise ValueError("a pivot needs a column to group by")
    if values is not None:
        values = distinct(values, key=lambda value: row_key([value]))
        where = _limited_to(across, values, where)
    grouping = Grouping(db, source, {"": measure}, where)
    require_columns(grouping.available, [*by, across])
    if values is None:
        values = [row[0] for row in grouping.rows([across])]
    cells = _Cells(grouping, across, values, fill)
    columns = by + [_heading(value) for value in values]
    rows = cells.lines(by, totals)
    if totals:
        columns.append("total")
        rows.append(("total", *[None] * (len(by) - 1), *cells.lines([], True)[0]))
    return _checked_result(columns, rows)


def unpivot(db, source, keep, *, columns=None, names=("name", "value"), keep_nulls=False):
    """A row for each cell of some columns."""
    keep = as_names(keep)
    available = source_columns(db, source)
    if columns is None:
        columns = [name for name in available if name not in keep]
    columns = as_names(columns)
    require_columns(available, keep + columns)
    rows = [
        (*(row[name] for name in keep), column, row[column])
        for row in db.execute(f"SELECT * FROM {source_sql(source)}").dicts()
        for column in columns
        if keep_nulls or row[column] is not None
    ]
    return _checked_result([*keep, *names], rows)


def _rolled(levels, prefix, depth):
    rows = []
    if len(prefix) < depth:
        for row in levels[len(prefix) + 1]:
            if row_key(row[: len(prefix)]) == row_key(prefix):
                rows += _rolled(levels, row[: len(prefix) + 1], depth)
    own = next(row for row in levels[len(prefix)] if row_key(row[: len(prefix)]) == row_key(prefix))
    padding = [None] * (depth - len(prefix))
    return [*rows, (*prefix, *padding, *own[len(prefix) :], len(padding))]


def rollup(db, source, by, measures, *, where=None):
    """Measures for groups, with subtotals and a grand total."""
    by = as_names(by)
    grouping = Grouping(db, source, measures, where)
    columns = [*grouping.headings(by), "level"]
    levels = [grouping.rows(by[:count]) for count in range(len(by) + 1)]
    return _checked_result(columns, _rolled(levels, (), len(by)))
