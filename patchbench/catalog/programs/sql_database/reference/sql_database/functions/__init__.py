"""The scalar functions: their signatures, and those for numbers and NULLs."""

import math

from ..datatypes import in_range, is_number, parse_date, round_half_away, type_of
from ..errors import BindError, DataError
from ..operators import compare
from . import dates, text


class Function:
    """A scalar function.

    `kinds` names what each argument must be, and the last `optional` ones may be left out.
    With `variadic` the last kind may repeat. A `strict` function gives NULL for any NULL
    argument without being called.
    """

    def __init__(self, action, kinds, *, optional=0, variadic=False, strict=True):
        self.action = action
        self.kinds = kinds.split()
        self.optional = optional
        self.variadic = variadic
        self.strict = strict

    def check_count(self, name, count):
        """Refuse a call with too few or too many arguments."""
        too_few = count < len(self.kinds) - self.optional
        too_many = count > len(self.kinds) and not self.variadic
        if too_few or too_many:
            raise BindError(f"{name}() cannot take {count} arguments")

    def apply(self, name, values):
        """Call the function on evaluated arguments."""
        if self.strict and None in values:
            return None
        last = len(self.kinds) - 1
        arguments = [
            accept_argument(name, self.kinds[min(position, last)], value)
            for position, value in enumerate(values)
        ]
        outcome = self.action(*arguments)
        if type_of(outcome) is None:
            raise DataError(f"{name}() returned a value that SQL cannot hold")
        return in_range(outcome) if is_number(outcome) else outcome


def accept_argument(name, kind, value):
    """Return an argument as the kind that a function needs."""
    if kind == "date" and isinstance(value, str):
        return parse_date(value)
    if kind in ("any", type_of(value)) or (kind == "number" and is_number(value)):
        return value
    raise DataError(f"{name}() needs {kind}, not {type_of(value)}")


def _round(number, digits=0):
    if abs(digits) > 18:
        raise DataError("round() takes at most 18 digits")
    return round_half_away(number, digits)


def _sign(number):
    return (number > 0) - (number < 0)


def _power(base, exponent):
    try:
        return math.pow(base, exponent)
    except (ValueError, OverflowError):
        raise DataError(f"cannot raise {base} to the power {exponent}") from None


def _sqrt(number):
    if number < 0:
        raise DataError("a negative number has no square root")
    return math.sqrt(number)


def _clamp(number, low, high):
    if low > high:
        raise DataError("clamp() needs low <= high")
    return min(max(number, low), high)


def _bucket(number, low, high, count):
    if low >= high or count < 1:
        raise DataError("bucket() needs low < high and a positive count")
    if number < low:
        return 0
    if number >= high:
        return count + 1
    return int((number - low) * count // (high - low)) + 1


def _nullif(value, other):
    return None if compare("=", value, other) else value


def extreme(op, values):
    """The first value that no other beats under `op`, leaving NULLs aside."""
    best = None
    for value in values:
        if best is None or compare(op, value, best):
            best = value
    return best


def builtin_functions():
    """A fresh table of the built-in scalar functions by name."""
    lenient = {"variadic": True, "strict": False}
    return {
        "abs": Function(abs, "number"),
        "sign": Function(_sign, "number"),
        "floor": Function(math.floor, "number"),
        "ceil": Function(math.ceil, "number"),
        "round": Function(_round, "number integer", optional=1),
        "power": Function(_power, "number number"),
        "sqrt": Function(_sqrt, "number"),
        "clamp": Function(_clamp, "number number number"),
        "bucket": Function(_bucket, "number number number integer"),
        "nullif": Function(_nullif, "any any", strict=False),
        "typeof": Function(type_of, "any", strict=False),
        "greatest": Function(lambda *values: extreme(">", values), "any", **lenient),
        "least": Function(lambda *values: extreme("<", values), "any", **lenient),
        "concat": Function(text.concat, "any", **lenient),
        "concat_ws": Function(text.concat_ws, "any any", **lenient),
        "length": Function(len, "text"),
        "upper": Function(str.upper, "text"),
        "lower": Function(str.lower, "text"),
        "trim": Function(text.trim, "text text", optional=1),
        "ltrim": Function(text.ltrim, "text text", optional=1),
        "rtrim": Function(text.rtrim, "text text", optional=1),
        "substr": Function(text.substr, "text integer integer", optional=1),
        "instr": Function(text.instr, "text text"),
        "replace": Function(text.replace, "text text text"),
        "lpad": Function(text.lpad, "text integer text", optional=1),
        "rpad": Function(text.rpad, "text integer text", optional=1),
        "split_part": Function(text.split_part, "text text integer"),
        "initcap": Function(text.initcap, "text"),
        "format_number": Function(text.format_number, "number integer", optional=1),
        "make_date": Function(dates.make_date, "integer integer integer"),
        "date_part": Function(dates.date_part, "text date"),
        "date_trunc": Function(dates.date_trunc, "text date"),
        "date_add": Function(dates.date_add, "text integer date"),
        "date_diff": Function(dates.date_diff, "text date date"),
        "last_day": Function(dates.last_day, "date"),
        "format_date": Function(dates.format_date, "date text"),
    }
