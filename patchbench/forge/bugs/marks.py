"""Signs of tampering in a function that a reader would notice and ruff does not."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from patchbench.syntax import Function

_BRACKETED_NAME = re.compile(r"(?:[=,(\[]|\b(?:return|if|while|and|or|not|in))\s*\([\w.]+\)")
_FILLERS = {"append", "add", "extend", "update", "insert", "appendleft", "reverse", "sort"}
_LOOKS = {"get", "find", "index", "count", "copy", "keys", "values", "items"}
_FAILS = re.compile(r"(^|_)(fail|error|abort|exit|raise|die)($|_)")
_LITERALS = ast.Constant | ast.List | ast.Tuple | ast.Dict
_LESS, _MORE = {ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}

_Code = ast.AST | list[ast.stmt]


def marks_in(function: Function, text: str) -> Counter[str]:
    """How often each sign occurs. `text` is the function's source."""
    marks = Counter(mark for node in ast.walk(function) for mark in _at(node))
    marks["needless brackets"] = len(_BRACKETED_NAME.findall(text))
    marks["a variable that is never read"] = len(_never_read(function))
    marks["a value that is never read"] = _last_stores_unread(function)
    marks.update(mark for node in ast.walk(function) for mark in _nonsense(node))
    marks["needless brackets"] += sum(map(_has_needless_brackets, ast.walk(function)))
    marks["a pointless jump"] += sum(map(_ends_in_bare_return, ast.walk(function)))
    marks["a flag that is set to what it was"] = _one_sided_flags(function)
    marks["a property that reads itself"] = _reads_of_itself(function)
    return marks


def _at(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.If(body=body, orelse=[ast.If() as other]) if _same(node.test, other.test) or (
            _same(body, other.body)
        ):
            yield "two equal branches"
        case ast.If(body=body, orelse=other) | ast.IfExp(body=body, orelse=other):
            if _same(body, other):
                yield "two equal branches"
        case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right]):
            if _same(left, right):
                yield "two equal operands"
        case ast.BoolOp(values=parts) | ast.Tuple(elts=parts) | ast.Call(args=parts):
            pairs = combinations(parts, 2) if isinstance(node, ast.BoolOp) else pairwise(parts)
            if any(_same(a, b) and not isinstance(a, ast.Constant) for a, b in pairs):
                yield "two equal operands"
        case ast.For(body=body) | ast.While(body=body):
            if _ends_in(body, ast.Continue) or isinstance(body[-1], ast.Break):
                yield "a pointless jump"
        case ast.ListComp(elt=item, generators=[loop]) | ast.GeneratorExp(item, [loop]):
            if not loop.ifs and ast.unparse(item) == ast.unparse(loop.target):
                yield "a comprehension that does nothing"
        case ast.Pass():
            yield "an empty block"
    for block in (getattr(node, field, None) for field in ("body", "orelse")):
        statements = block if isinstance(block, list) else []
        for first, second in pairwise(statements):
            yield from _in_a_row(first, second)
        yield from _overwritten(statements)


def _nonsense(node: ast.AST) -> Iterator[str]:
    """What nobody would write, whatever they meant."""
    match node:
        case ast.BoolOp(ast.And(), [*_, last]) if isinstance(last, _LITERALS):
            yield "a default after `and`"
        case ast.BoolOp(ast.Or(), [first, second, *_]) if _looks_into(second, first):
            yield "a look into what is missing"
        case ast.Expr(ast.Call(ast.Attribute(attr=method))) if method in _LOOKS:
            yield "a result that is thrown away"
        case ast.BinOp(left, ast.Sub(), right) | ast.AugAssign(left, ast.Sub(), right):
            if any(map(_is_text, (left, right))):
                yield "a subtraction of text"
        case ast.Compare(ops=[first, second]):
            if {type(first), type(second)} & _LESS and {type(first), type(second)} & _MORE:
                yield "a range that points both ways"
        case (
            ast.Slice(lower=ast.Constant(0), upper=None)
            | ast.Slice(upper=ast.Constant(0))
            | ast.Slice(step=ast.Constant(0))
        ):
            yield "a slice of all or nothing"
        case ast.For(iter=ast.List([_] | [])) | ast.comprehension(iter=ast.List([_] | [])):
            yield "a loop over one item or none"
        case ast.Call(ast.Attribute(attr="split" | "rsplit"), [_, ast.Constant(0)]):
            yield "a split into one part"
        case ast.Assign(targets=[ast.Name()], value=ast.Name()):
            yield "a second name"
        case ast.For(iter=ast.Call(ast.Name("list"))) | ast.Call(ast.Name("list"), _, [_, *_]):
            yield "a list where something was sorted"
        case ast.Call(ast.Name("partial") | ast.Attribute(attr="partial"), [_], []):
            yield "a partial that binds nothing"
        case ast.If(
            ast.Compare(value, [ast.NotEq() | ast.NotIn()]),
            orelse=[ast.If(ast.Compare(again, [ast.Eq() | ast.In()]))],
        ) if _same(value, again):
            yield "a branch that cannot be reached"
        case ast.If(test, body, other) | ast.IfExp(test, body, other):
            yield from _used_as_none(test, body, other)


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.JoinedStr() | ast.Constant(str() | bytes()) | ast.Call(ast.Attribute(attr="join")):
            return True
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and _is_text(node.right)


def _ends_in_bare_return(node: ast.AST) -> bool:
    last = node.body[-1] if isinstance(node, Function) else None
    while isinstance(last, ast.If) and not last.orelse:
        last = last.body[-1]
    return isinstance(last, ast.Return) and last.value is None


def _one_sided_flags(function: Function) -> int:
    """The names that are assigned more than once, and always the same truth value."""
    values = defaultdict(list)
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            values[ast.unparse(node.targets[0])].append(ast.unparse(node.value))
    return sum(len(all_) > 1 and {*all_} in ({"True"}, {"False"}) for all_ in values.values())


def _reads_of_itself(function: Function) -> int:
    if not any("property" in ast.unparse(each) for each in function.decorator_list):
        return 0
    fields = (node for node in ast.walk(function) if isinstance(node, ast.Attribute))
    return sum(ast.unparse(field) == f"self.{function.name}" for field in fields)


def _has_needless_brackets(node: ast.AST) -> bool:
    """As in `return (a + b)`, `(a * b) + c` and `a or (b or c)`.

    A node's span leaves out its own brackets.
    """
    match node:
        case ast.Return(ast.expr() as value) | ast.Assign(value=value):
            return node.lineno == node.end_lineno and node.end_col_offset != value.end_col_offset
        case ast.BinOp(ast.BinOp() as left, ast.Add() | ast.Sub()):
            return (node.lineno, node.col_offset) != (left.lineno, left.col_offset)
        case ast.BoolOp(operator, parts):
            return any(isinstance(p, ast.BoolOp) and _same(p.op, operator) for p in parts)
    return False


def _used_as_none(test: ast.expr, body: _Code, other: _Code) -> Iterator[str]:
    match test:
        case ast.Compare(value, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            branch = body if isinstance(operator, ast.Is) else other
            if any(_looks_into(each, value) for each in _listed(branch)[:1]):
                yield "a look into what is missing"


def _listed(code: _Code) -> Sequence[ast.AST]:
    return code if isinstance(code, list) else [code]


def _looks_into(code: ast.AST, value: ast.expr) -> bool:
    parts = (node for node in ast.walk(code) if isinstance(node, ast.Attribute | ast.Subscript))
    return any(_same(part.value, value) for part in parts)


def _overwritten(block: list[ast.stmt]) -> Iterator[str]:
    unread: set[str] = set()
    for statement in block:
        if not isinstance(statement, ast.Assign):
            unread = set()
            continue
        target, value = ast.unparse(statement.targets[0]), ast.unparse(statement.value)
        unread = {earlier for earlier in unread if earlier not in value}
        if target in unread:
            yield "a value that is overwritten at once"
        unread.add(target)


def _last_stores_unread(function: Function) -> int:
    """Assignments to a name that no later line reads. A loop may read it on its next turn."""
    reads = [n for n in ast.walk(function) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load]
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For | ast.While)]
    branches = [node for node in ast.walk(function) if isinstance(node, ast.If) and node.orelse]
    count = 0
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            around = [loop.lineno for loop in loops if _holds([loop], node)]
            first = min(around, default=(node.end_lineno or node.lineno) + 1)
            untaken = [] if around else [b.orelse for b in branches if _holds(b.body, node)]
            later = (read for read in reads if read.id == target.id and read.lineno >= first)
            count += all(any(_holds(block, read) for block in untaken) for read in later)
    return count


def _holds(block: Sequence[ast.stmt], node: ast.stmt | ast.expr) -> bool:
    return block[0].lineno <= node.lineno <= (block[-1].end_lineno or 0)


def _in_a_row(first: ast.AST, second: ast.AST) -> Iterator[str]:
    match first, second:
        case ast.If(body=[ast.Return() as early], orelse=[]), ast.Return() if _same(early, second):
            yield "two equal branches"
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))), _:
            if _FAILS.search(name):
                yield "a statement after one that raises"


def _ends_in(block: list[ast.stmt], kind: type) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _ends_in(last.body, kind) or _ends_in(last.orelse, kind)
    return isinstance(last, kind)


def _same(a: _Code, b: _Code) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return isinstance(a, ast.AST) and isinstance(b, ast.AST) and ast.dump(a) == ast.dump(b)


def _never_read(function: Function) -> set[str]:
    """Arguments and variables that are at most added to. ruff excuses some, as in an override."""
    nodes = list(ast.walk(function))
    filled = {
        node.value.func.value
        for node in nodes
        if isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and isinstance(node.value.func, ast.Attribute)
        and node.value.func.attr in _FILLERS
    }
    filled |= {
        part
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
        for part in ast.walk(node.value)
        if isinstance(part, ast.Name) and part.id == target.id
    }
    names = [node for node in nodes if isinstance(node, ast.Name)]
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound = arguments | {name.id for name in names if isinstance(name.ctx, ast.Store)}
    loads = [name for name in names if isinstance(name.ctx, ast.Load)]
    return bound - {name.id for name in loads if name not in filled or name.id in arguments}
