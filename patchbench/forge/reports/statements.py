"""Which names a statement of an example needs and provides, and which statements it depends on."""

import ast
from collections.abc import Callable, Sequence

IMPORTS = ast.Import | ast.ImportFrom
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    if isinstance(statement, IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def used_by(statement: ast.AST) -> set[str]:
    nodes = list(ast.walk(statement))
    used = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Store)}
    used |= {ast.unparse(n.target) for n in nodes if isinstance(n, ast.AugAssign)}
    return used - {node.arg for node in nodes if isinstance(node, ast.arg)}


def needed_for(
    last: ast.stmt, before: Sequence[ast.stmt], may_change: Callable[[int], bool] = lambda _: False
) -> list[int]:
    """The positions of what defines its names, and of what `may_change` its objects."""
    imported = {name for each in before if isinstance(each, IMPORTS) for name in bound_by(each)}
    needed, kept = used_by(last), set[int]()
    while True:
        count, wanted = len(kept), used_by(last)
        for at in reversed(range(len(before))):
            statement = before[at]
            changes = may_change(at) and used_by(statement) & needed - imported
            if bound_by(statement) & wanted or changes or _is_star(statement):
                kept.add(at)
                if isinstance(statement, ast.Assign):  # An earlier value no longer matters.
                    wanted -= bound_by(statement)
                wanted |= used_by(statement)
                needed |= used_by(statement)
        if len(kept) == count:
            return sorted(kept)


def _is_star(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"
