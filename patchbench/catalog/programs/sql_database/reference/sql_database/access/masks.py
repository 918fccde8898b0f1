"""Ways to hide a value while keeping some of its use."""

import re

from ..builder.calls import case, fn
from ..builder.terms import Term, val
from ..errors import SchemaError
from ..syntax.tokens import quote_name

_COUNTED = re.compile(r"(first|last|step):([1-9][0-9]*)")


def _stars(count):
    return fn("rpad", "", count, "*")


def _first(term, count):
    length = fn("length", term)
    return case(
        (length > count, fn("rpad", fn("substr", term, 1, count), length, "*")),
        otherwise=_stars(length),
    )


def _last(term, count):
    length = fn("length", term)
    return case(
        (length > count, fn("lpad", fn("substr", term, -count), length, "*")),
        otherwise=_stars(length),
    )


def _email(term):
    at = fn("instr", term, "@")
    hidden = fn("concat", fn("substr", term, 1, 1), "***", fn("substr", term, at))
    return case((at > 1, hidden), otherwise=_stars(fn("length", term)))


def _step(term, size):
    remainder = (term % size + size) % size
    return term - remainder


class Mask:
    """A named way of hiding the values of a column."""

    def __init__(self, text):
        self._count = None
        self._name = text
        if match := _COUNTED.fullmatch(text):
            self._name, self._count = match.group(1), int(match.group(2))
        elif text not in ("null", "stars", "email", "year", "month"):
            raise ValueError(f"{text!r} is not a mask")

    def _suits(self, type_name):
        if self._name in ("year", "month"):
            return type_name == "date"
        if self._name == "step":
            return type_name == "integer"
        return self._name == "null" or type_name == "text"

    def _hide(self, term):
        if self._name == "null":
            return val(None)
        if self._name == "stars":
            return _stars(fn("length", term))
        if self._name == "email":
            return _email(term)
        if self._count is None:
            return fn("date_trunc", self._name, term)
        return {"first": _first, "last": _last, "step": _step}[self._name](term, self._count)

    def sql(self, column):
        """The expression for the hidden values of a stored column."""
        if not self._suits(column.type.name):
            raise SchemaError(f"the mask {self._name} does not suit column {column.name}")
        return self._hide(Term(quote_name(column.name))).text


def masked_items(schema, masks):
    """A select list of all the columns of a table, some of them hidden."""
    schema.positions(list(masks))
    items = []
    for column in schema.columns:
        name = quote_name(column.name)
        items.append(
            f"{masks[column.name].sql(column)} AS {name}" if column.name in masks else name
        )
    return ", ".join(items)
