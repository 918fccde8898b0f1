"""Expressions as Python objects."""

from ..errors import BindError
from ..syntax.tokens import quote_name
from ..toolkit.ordering import direction_sql
from ..toolkit.sqltext import dotted, enclosed, fill, literal


class Statement:
    """Something that can be written as SQL and run."""

    def run(self, db):
        """Run the statement and return its Result."""
        return db.execute(self.sql())


class Aliased:
    """An item of a select list with its name."""

    def __init__(self, text, alias):
        self.text = f"{text} AS {quote_name(alias)}"


class Sorted:
    """A term of ORDER BY."""

    def __init__(self, text, descending, nulls_first):
        self.text = text + direction_sql(descending, nulls_first)


def _infix(op):
    return lambda self, other: Term(f"({self.text} {op} {value_sql(other)})")


def _reflected(op):
    return lambda self, other: Term(f"({value_sql(other)} {op} {self.text})")


class Term:
    """An SQL expression. Python's operators combine it with others."""

    def __init__(self, text):
        self.text = text

    __add__, __radd__ = _infix("+"), _reflected("+")
    __sub__, __rsub__ = _infix("-"), _reflected("-")
    __mul__, __rmul__ = _infix("*"), _reflected("*")
    __truediv__, __rtruediv__ = _infix("/"), _reflected("/")
    __mod__, __rmod__ = _infix("%"), _reflected("%")
    __lt__, __le__ = _infix("<"), _infix("<=")
    __gt__, __ge__ = _infix(">"), _infix(">=")
    __and__, __or__ = _infix("AND"), _infix("OR")

    def __eq__(self, other):
        if other is None:
            return Term(f"({self.text} IS NULL)")
        return Term(f"({self.text} = {value_sql(other)})")

    def __ne__(self, other):
        return ~(self == other)

    def __invert__(self):
        return Term(f"(NOT {self.text})")

    def __neg__(self):
        return Term(f"(-{self.text})")

    def __bool__(self):
        raise TypeError("combine conditions with &, | and ~")

    def between(self, low, high):
        """The test for a range."""
        return (self >= low) & (self <= high)

    def is_in(self, options):
        """The test for being one of some values, or one of a query's."""
        if isinstance(options, Statement):
            return Term(f"({self.text} IN ({options.sql()}))")
        texts = [value_sql(option) for option in options]
        return Term(f"({self.text} IN ({', '.join(texts)}))" if texts else "FALSE")

    def like(self, pattern, *, ignore_case=False, escape=None):
        """The test for a pattern."""
        word = "ILIKE" if ignore_case else "LIKE"
        suffix = "" if escape is None else f" ESCAPE {literal(escape)}"
        return Term(f"({self.text} {word} {value_sql(pattern)}{suffix})")

    def cast(self, type_name):
        """The value in another type."""
        return Term(enclosed(f"CAST({self.text} AS {type_name})"))

    def named(self, alias):
        """The expression as an output column."""
        return Aliased(self.text, alias)

    def asc(self, *, nulls_first=False):
        """An ascending sort on the expression."""
        return Sorted(self.text, False, nulls_first)

    def desc(self, *, nulls_first=False):
        """A descending sort on the expression."""
        return Sorted(self.text, True, nulls_first)


def value_sql(value):
    """SQL for an operand."""
    if isinstance(value, Term):
        return value.text
    return f"({value.sql()})" if isinstance(value, Statement) else literal(value)


def item_sql(item):
    """SQL for an entry of a list of columns."""
    if isinstance(item, str):
        return dotted(item)
    if not isinstance(item, (Term, Aliased)):
        raise BindError(f"{item!r} is neither a name nor an expression")
    return item.text


def order_sql(term):
    """SQL for an entry of a sort order."""
    if isinstance(term, str) and term.startswith("-"):
        term = col(term[1:]).desc()
    return term.text if isinstance(term, Sorted) else item_sql(term)


def col(name):
    """A column."""
    return Term(dotted(name))


def val(value):
    """A value, or a query that gives one."""
    return Term(value_sql(value))


def raw(text, *values):
    """An expression written in SQL."""
    return Term(enclosed(fill(text, values)))
