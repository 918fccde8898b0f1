"""Reads the rows of the tables that tests loop over, or are parametrised with."""

import ast
from collections.abc import Iterator, Mapping, Sequence

Known = Mapping[str, ast.expr]  # what names were last assigned


def rows_of(table: ast.expr, known: Known) -> Sequence[ast.expr]:
    """Nothing unless they are spelt out, there or where a name got its value."""
    match resolved := _resolved(table, known):
        case ast.List(rows) | ast.Tuple(rows) | ast.Set(rows):
            return [row for row in rows if not isinstance(row, ast.Starred)]
        case ast.Dict(keys):
            return [key for key in keys if key]
        case ast.Call(ast.Name("list" | "tuple" | "sorted"), [inner]):
            return rows_of(inner, known if table is resolved else {})  # `a = list(a)` is a loop
        case ast.Call(ast.Attribute(owner, "items" | "values" as view), []):
            if isinstance(mapping := _resolved(owner, known), ast.Dict):
                pairs = ((k, v) for k, v in zip(mapping.keys, mapping.values, strict=True) if k)
                return [ast.Tuple([k, v], ast.Load()) if view == "items" else v for k, v in pairs]
    return []


def _resolved(value: ast.expr, known: Known) -> ast.expr:
    return known.get(value.id, value) if isinstance(value, ast.Name) else value


def assigned(statements: Sequence[ast.stmt]) -> dict[str, ast.expr]:
    return dict(pair for statement in statements for pair in _assigned(statement))


def _assigned(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            yield name, value


def assignments(target: ast.expr, row: ast.expr) -> Iterator[ast.stmt]:
    """One for each name, as far as the row can be taken apart."""
    names, values = _parts(target), _parts(row)
    if names and len(names) == len(values):
        for name, value in zip(names, values, strict=True):
            yield from assignments(name, value)
    else:
        yield assignment(ast.unparse(target), row)


def assignment(target: str, value: ast.expr) -> ast.stmt:
    return ast.parse(f"{target} = ({ast.unparse(value)})").body[0]


def _parts(node: ast.expr) -> Sequence[ast.expr]:
    parts = node.elts if isinstance(node, ast.Tuple | ast.List) else []
    return [] if any(isinstance(part, ast.Starred) for part in parts) else parts
