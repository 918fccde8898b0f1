"""Hash joins."""

from .rows import QueryError, bucket, column_names, project


def _output_names(left_columns, right_columns, shared_key):
    names = {}
    for name in right_columns:
        clashes = name in left_columns and name != shared_key
        names[name] = name + "_right" if clashes else name
    return names


def join_rows(left_rows, right_rows, left_key, right_key, how):
    """Return the inner, left or full join, in left order, with unmatched right rows last."""
    if how not in ("inner", "left", "full"):
        raise QueryError(f"unknown join {how!r}")
    left_columns = column_names(left_rows)
    shared_key = left_key if left_key == right_key else None
    names = _output_names(left_columns, column_names(right_rows), shared_key)
    columns = left_columns + list(names.values())
    renamed = [{names[name]: value for name, value in row.items()} for row in right_rows]
    index = bucket(right_rows, [right_key])
    index.pop((None,), None)

    joined = []
    matched = set()
    for row in left_rows:
        positions = index.get((row.get(left_key),), [])
        matched.update(positions)
        for position in positions:
            joined.append({**row, **renamed[position]})
        if not positions and how != "inner":
            joined.append(row)
    if how == "full":
        joined.extend(row for position, row in enumerate(renamed) if position not in matched)
    return [project(row, columns) for row in joined]
