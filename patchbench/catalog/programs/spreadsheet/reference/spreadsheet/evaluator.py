"""Works out the value of a formula's tree."""

from operator import add, eq, ge, gt, le, lt, mul, ne, sub, truediv

_ERRORS = ("#DIV/0!", "#NAME?", "#VALUE!")
_ARITHMETIC = {"+": add, "-": sub, "*": mul, "/": truediv}
_COMPARISONS = {"=": eq, "<>": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_AGGREGATES = {"SUM": sum, "MIN": min, "MAX": max, "COUNT": len}


class _Failure(Exception):
    pass


def _read(name, values):
    value = values.get(name)
    if value in _ERRORS:
        raise _Failure(value)
    return value


def _numbers(arguments, values):
    numbers = []
    for argument in arguments:
        if argument[0] == "range":
            cells = [_read(name, values) for name in argument[1]]
            numbers.extend(cell for cell in cells if isinstance(cell, (int, float)))
        else:
            numbers.append(_compute(argument, values))
    return numbers


def _call(function, arguments, values):
    if function == "IF":
        if len(arguments) != 3:
            raise _Failure("#VALUE!")
        test, if_true, if_false = arguments
        return _compute(if_true if _compute(test, values) else if_false, values)
    if function != "AVERAGE" and function not in _AGGREGATES:
        raise _Failure("#NAME?")
    numbers = _numbers(arguments, values)
    if function == "AVERAGE":
        return sum(numbers) / len(numbers)
    return _AGGREGATES[function](numbers) if numbers else 0


def _compute(tree, values):
    kind = tree[0]
    if kind == "number":
        return tree[1]
    if kind == "call":
        return _call(tree[1], tree[2], values)
    if kind == "binary":
        left, right = _compute(tree[2], values), _compute(tree[3], values)
        if tree[1] in _COMPARISONS:
            return int(_COMPARISONS[tree[1]](left, right))
        return _ARITHMETIC[tree[1]](left, right)
    if kind == "range":
        raise _Failure("#VALUE!")
    value = _read(tree[1], values)
    if isinstance(value, str):
        raise _Failure("#VALUE!")
    return 0 if value is None else value


def evaluate(tree, values):
    """Return a tree's number, or its first error's code, given cell values by name."""
    try:
        return _compute(tree, values)
    except ZeroDivisionError:
        return "#DIV/0!"
    except _Failure as failure:
        return failure.args[0]
