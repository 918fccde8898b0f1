"""Operations on plain lists of rows."""


class QueryError(Exception):
    """A query was put together wrongly."""


def column_names(rows):
    """Return every column that any row has, in order of first appearance."""
    return list(dict.fromkeys(name for row in rows for name in row))


def project(row, columns):
    """Return a row with exactly these columns, None where the row lacks one."""
    return {name: row.get(name) for name in columns}


def bucket(rows, columns):
    """Return {tuple of the columns' values: positions of the rows with them}."""
    buckets = {}
    for position, row in enumerate(rows):
        key = tuple(row.get(name) for name in columns)
        buckets.setdefault(key, []).append(position)
    return buckets


def sort_rows(rows, columns):
    """Sort stably by columns; a leading "-" means descending, and None is always last."""
    for column in reversed(columns):
        descending = column.startswith("-")
        name = column[1:] if descending else column
        known = [row for row in rows if row.get(name) is not None]
        unknown = [row for row in rows if row.get(name) is None]
        rows = sorted(known, key=lambda row: row[name], reverse=descending) + unknown
    return rows
