"""Turns expressions into functions of an `env`."""

from .. import operators
from ..errors import BindError, DataError
from ..syntax import nodes
from .scope import Scope


def compile_expression(expr, scope):
    """Bind an expression's names and return the function that evaluates it."""
    if scope.computed:
        position = scope.computed.get(scope.signature(expr))
        if position is not None:
            return _reader(scope.level, position)
    return _COMPILERS[type(expr)](expr, scope)


def compile_row(exprs, scope):
    """Compile several expressions into one function that returns a tuple."""
    parts = _compile_each(exprs, scope)
    return lambda env: tuple(part(env) for part in parts)


def compile_filter(conditions, scope):
    """Compile conditions into a test of whether all of them are true."""
    parts = _compile_each(conditions, scope)
    return lambda env: all(operators.truth(part(env)) for part in parts)


def compile_constant(expr, context):
    """Compile an expression that has no row of its own into a function of `outer`."""
    evaluate = compile_expression(expr, Scope(context, []))
    return lambda outer: evaluate((*outer, ()))


def _compile_each(exprs, scope):
    return [compile_expression(expr, scope) for expr in exprs]


def _reader(level, position):
    return lambda env: env[level][position]


def _literal(expr, scope):
    return lambda env: expr.value


def _parameter(expr, scope):
    value = scope.context.parameters[expr.key]
    return lambda env: value


def _current_date(expr, scope):
    settings = scope.context.settings

    def evaluate(env):
        if settings.today is None:
            raise DataError("the database was not told today's date")
        return settings.today

    return evaluate


def _column(expr, scope):
    owner, index = scope.resolve(expr)
    return _reader(owner.level, owner.position(index))


def _position(expr, scope):
    return _reader(scope.level, scope.position(expr.index))


def _not(expr, scope):
    operand = compile_expression(expr.operand, scope)
    return lambda env: operators.negate(operand(env))


def _minus(expr, scope):
    operand = compile_expression(expr.operand, scope)
    return lambda env: operators.calculate("-", 0, operand(env))


def _logical(expr, scope):
    operands = _compile_each(expr.operands, scope)
    combine = operators.all_of if expr.op == "and" else operators.any_of
    return lambda env: combine(operand(env) for operand in operands)


def _arithmetic(expr, scope):
    sides = compile_row([expr.left, expr.right], scope)
    return lambda env: operators.calculate(expr.op, *sides(env))


def _comparison(expr, scope):
    sides = compile_row([expr.left, expr.right], scope)
    return lambda env: operators.compare(expr.op, *sides(env))


def _distinct(expr, scope):
    sides = compile_row([expr.left, expr.right], scope)
    return lambda env: operators.is_distinct(*sides(env))


def _in_list(expr, scope):
    operand = compile_expression(expr.operand, scope)
    options = _compile_each(expr.options, scope)

    def evaluate(env):
        value = operand(env)
        return operators.any_of(operators.compare("=", value, option(env)) for option in options)

    return evaluate


def _like(expr, scope):
    sides = compile_row([expr.operand, expr.pattern], scope)
    return lambda env: operators.like(*sides(env), expr.escape, expr.ignore_case)


def _case(expr, scope):
    branches = [_compile_each(branch, scope) for branch in expr.branches]
    otherwise = compile_expression(expr.otherwise, scope)

    def evaluate(env):
        for condition, result in branches:
            if operators.truth(condition(env)):
                return result(env)
        return otherwise(env)

    return evaluate


def _cast(expr, scope):
    operand = compile_expression(expr.operand, scope)
    return lambda env: expr.type.cast(operand(env))


def _single_column(query, scope):
    plan = scope.context.inside(scope).plan(query)
    if len(plan.names) != 1:
        raise BindError("this subquery must have exactly one column")
    return lambda env: [row[0] for row in plan.run(env)]


def _subquery(expr, scope):
    column = _single_column(expr.query, scope)

    def evaluate(env):
        values = column(env)
        if len(values) > 1:
            raise DataError("a subquery used as a value gave several rows")
        return values[0] if values else None

    return evaluate


def _exists(expr, scope):
    plan = scope.context.inside(scope).plan(expr.query)
    return lambda env: bool(plan.run(env))


def _quantified(expr, scope):
    operand = compile_expression(expr.operand, scope)
    column = _single_column(expr.query, scope)
    combine = operators.all_of if expr.every else operators.any_of

    def evaluate(env):
        value = operand(env)
        return combine(operators.compare(expr.op, value, other) for other in column(env))

    return evaluate


def has_aggregate_options(call):
    """Whether a call uses syntax that only aggregates allow."""
    return call.distinct or bool(call.order_by) or call.filter is not None


def _coalesce(call, scope):
    if not call.args:
        raise BindError("coalesce() needs an argument")
    options = _compile_each(call.args, scope)

    def evaluate(env):
        values = (option(env) for option in options)
        return next((value for value in values if value is not None), None)

    return evaluate


def _call(call, scope):
    if call.window is not None or has_aggregate_options(call):
        raise BindError(f"{call.name}() cannot be used like this here")
    if call.name == "coalesce":
        return _coalesce(call, scope)
    function = scope.context.settings.functions.get(call.name)
    if function is None:
        raise BindError(f"no scalar function {call.name}()")
    function.check_count(call.name, len(call.args))
    arguments = compile_row(call.args, scope)
    return lambda env: function.apply(call.name, arguments(env))


_COMPILERS = {
    nodes.Literal: _literal,
    nodes.Parameter: _parameter,
    nodes.CurrentDate: _current_date,
    nodes.ColumnRef: _column,
    nodes.Position: _position,
    nodes.Not: _not,
    nodes.Minus: _minus,
    nodes.Logical: _logical,
    nodes.Arithmetic: _arithmetic,
    nodes.Comparison: _comparison,
    nodes.Distinct: _distinct,
    nodes.InList: _in_list,
    nodes.Like: _like,
    nodes.Case: _case,
    nodes.Cast: _cast,
    nodes.Subquery: _subquery,
    nodes.Exists: _exists,
    nodes.Quantified: _quantified,
    nodes.Call: _call,
}
