"""Statistics that describe the values of a column."""

from ..builder.calls import fn
from ..builder.selects import Select
from ..builder.terms import Term
from ..datatypes import DataType, family, type_of
from ..errors import DataError
from ..syntax.tokens import quote_name
from ..toolkit.schemas import require_columns, require_count, source_columns


def column_values(db, source, column):
    """The term for a column, and the query for the rows in which it is not NULL."""
    require_columns(source_columns(db, source), [column])
    term = Term(quote_name(column))
    return term, Select(source).where(term.__ne__(None))


def _kind(values):
    kinds = sorted({type_of(value) for value in values})
    if kinds == ["integer", "real"]:
        return "real"
    if len(kinds) > 1:
        return "mixed"
    return kinds[0] if kinds else "null"


def _statistics(term, kind):
    if kind in ("null", "mixed"):
        return {}
    wanted = {"min": fn("min", term), "max": fn("max", term)}
    if family(kind) == "number":
        wanted.update(mean=fn("avg", term), median=fn("median", term))
    elif kind == "text":
        length = fn("length", term)
        blank = fn("count").filter(fn("trim", term) == "")
        wanted.update(shortest=fn("min", length), longest=fn("max", length), blank=blank)
    elif kind == "date":
        wanted.update(days=fn("max", term) - fn("min", term) + 1)
    return wanted


def profile_column(db, source, column):
    """A description of the values in a column."""
    term, present = column_values(db, source, column)
    values = present.columns(term).run(db).column()
    kind = _kind(values)
    wanted = {"distinct": fn("count", term, distinct=True), **_statistics(term, kind)}
    profile = {"type": kind, "nulls": Select(source).count(db) - len(values)}
    return {**profile, **present.columns(**wanted).run(db).dicts()[0]}


def top_values(db, source, column, count=5):
    """The most frequent values of a column."""
    term, present = column_values(db, source, column)
    counted = present.columns(term, fn("count")).group_by(term)
    return counted.order_by(fn("count").desc(), term).take(count).rows(db)


def histogram(db, source, column, bins=10):
    """How the numbers of a column spread over ranges of one width."""
    require_count("bins", bins, 1)
    term, present = column_values(db, source, column)
    number = term * 1.0
    low, high, total = present.columns(fn("min", number), fn("max", number), fn("count")).rows(db)[
        0
    ]
    if low == high:
        return [(low, high, total)] if total else []
    bucket = fn("least", fn("bucket", number, low, high, bins), bins)
    counts = dict(present.columns(bucket, fn("count")).group_by(bucket).rows(db))
    edges = [low + (high - low) * step / bins for step in range(bins)] + [high]
    return [(edges[step], edges[step + 1], counts.get(step + 1, 0)) for step in range(bins)]


def outliers(db, source, column, *, reach=1.5):
    """The numbers of a column that lie far from the rest."""
    term, present = column_values(db, source, column)
    quartiles = present.columns(fn("percentile", term, 0.25), fn("percentile", term, 0.75))
    low, high = quartiles.rows(db)[0]
    if low is None:
        return []
    margin = (high - low) * reach
    far = present.exclude(term.between(low - margin, high + margin))
    return far.columns(term).order_by(term).run(db).column()


def _fits(values, type_name):
    try:
        for value in values:
            DataType(type_name).store(value)
    except DataError:
        return False
    return True


def suggest_type(db, source, column):
    """The narrowest type that can store a column's values."""
    term, present = column_values(db, source, column)
    values = present.columns(term).run(db).column()
    for type_name in ("integer", "real", "boolean", "date", "text"):
        if values and _fits(values, type_name):
            return type_name.upper()
    return None
