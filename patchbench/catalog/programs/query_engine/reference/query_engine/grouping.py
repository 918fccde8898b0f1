"""Grouping and aggregate functions."""

from .rows import QueryError, bucket


def _average(values):
    return sum(values) / len(values)


def _median(values):
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return float(ordered[middle])
    return (ordered[middle - 1] + ordered[middle]) / 2


_COLLECTING = {"count": len, "count_distinct": lambda values: len(set(values)), "list": list}
_REDUCING = {"sum": sum, "min": min, "max": max, "avg": _average, "median": _median}


def _aggregate(function, column, rows):
    if function == "count" and column == "*":
        return len(rows)
    values = [row[column] for row in rows if row.get(column) is not None]
    if function in _COLLECTING:
        return _COLLECTING[function](values)
    return _REDUCING[function](values) if values else None


def group_rows(rows, columns, aggregates):
    """Return a row of key columns and aggregates per group; no columns means one group."""
    for function, _ in aggregates.values():
        if function not in _COLLECTING and function not in _REDUCING:
            raise QueryError(f"unknown aggregate {function!r}")
    groups = bucket(rows, columns)
    if not columns:
        groups.setdefault((), [])
    results = []
    for key, positions in groups.items():
        members = [rows[position] for position in positions]
        result = dict(zip(columns, key))
        for name, (function, column) in aggregates.items():
            result[name] = _aggregate(function, column, members)
        results.append(result)
    return results
