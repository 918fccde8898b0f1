"""Copies of a database that are safe to hand on."""

from ..commands.integrity import Writer
from ..errors import SchemaError
from ..migrations.shapes import Shape
from ..sync.replica import empty_copy
from ..syntax.tokens import quote_name
from ..toolkit.schemas import catalog_of, context_of, schema_of, table_names
from .masks import Mask, masked_items


class Pseudonyms:
    """Stand-ins for the values of a column, numbered as they are first met."""

    def __init__(self, column):
        if column.type.name not in ("integer", "text"):
            raise SchemaError(f"column {column.name} cannot have pseudonyms")
        self._prefix = column.name if column.type.name == "text" else None
        self._numbers = {}

    def stand_in(self, value):
        """The pseudonym of a value."""
        if value is None:
            return None
        number = self._numbers.setdefault(value, len(self._numbers) + 1)
        return number if self._prefix is None else f"{self._prefix}{number}"


def _referring_columns(db, table, column):
    return [
        (child.schema.name, reference.columns[reference.parent_columns.index(column)])
        for child, reference in catalog_of(db).references_to(table)
        if column in reference.parent_columns
    ]


def _spread(db, table, column, books):
    book = Pseudonyms(schema_of(db, table).column(column))
    for (value,) in db.query(f"SELECT {quote_name(column)} FROM {quote_name(table)}"):
        book.stand_in(value)
    places = [(table, column)]
    for place in places:
        books[place] = book
        places += [other for other in _referring_columns(db, *place) if other not in places]


def _read_rules(db, rules):
    masks = {name: {} for name in table_names(db)}
    books = {}
    for place, text in rules.items():
        table, _, column = place.partition(".")
        schema_of(db, table).position(column)
        if text != "pseudonym":
            masks[table][column] = Mask(text)
        elif (table, column) not in books:
            _spread(db, table, column, books)
    for table, column in books:
        if column in masks[table]:
            raise SchemaError(f"column {column} has both a mask and pseudonyms")
    return masks, books


def _hidden_rows(db, schema, masks, books):
    rows = db.query(f"SELECT {masked_items(schema, masks)} FROM {quote_name(schema.name)}")
    own = [books.get((schema.name, name)) for name in schema.names()]
    return [
        [
            value if book is None else book.stand_in(value)
            for book, value in zip(own, row, strict=True)
        ]
        for row in rows
    ]


def anonymize(db, rules):
    """A copy of a database in which some columns are hidden."""
    masks, books = _read_rules(db, rules)
    copy = empty_copy(db, table_names(db))
    with copy.transaction():
        writer = Writer(context_of(copy))
        for name, table in catalog_of(copy).tables.items():
            for row in _hidden_rows(db, table.schema, masks[name], books):
                writer.insert(table, writer.conform(table, row))
        writer.finish()
    for view in Shape(db).views.values():
        copy.execute(view.sql)
    return copy
