"""Moving data in and out as text: CSV and SQL dumps."""

import re

from .datatypes import to_literal, to_text
from .errors import DataError
from .syntax.tokens import quote_name

_QUOTED_FIELD = re.compile(r'"((?:[^"]|"")*)"')
_LINE_END = re.compile(r"\r\n|\n|\r|\Z")


class CsvFormat:
    """A CSV dialect. An unquoted field that equals `null` stands for NULL."""

    def __init__(self, delimiter, null):
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise ValueError("the delimiter must be one character, not a quote or a line break")
        self._delimiter = delimiter
        self._null = null
        self._bare_field = re.compile(f'[^"\r\n{re.escape(delimiter)}]*')

    def write(self, records):
        """The text for some records of values."""
        lines = [self._delimiter.join(map(self._write_field, record)) for record in records]
        return "".join(line + "\n" for line in lines)

    def _write_field(self, value):
        if value is None:
            return self._null
        text = to_text(value)
        if text == self._null or not self._bare_field.fullmatch(text):
            return '"' + text.replace('"', '""') + '"'
        return text

    def read(self, text, header):
        """The header's names, or None without `header`, and the records after it."""
        records = []
        offset = 0
        while offset < len(text):
            record, offset = self._read_record(text, offset)
            records.append(record)
        names = None
        if header and records:
            names = [field for field, _ in records.pop(0)]
        return names, [[self._value(*field) for field in record] for record in records]

    def _value(self, field, quoted):
        return None if field == self._null and not quoted else field

    def _read_record(self, text, offset):
        fields = []
        while True:
            field, offset = self._read_field(text, offset)
            fields.append(field)
            if not text.startswith(self._delimiter, offset):
                break
            offset += 1
        end = _LINE_END.match(text, offset)
        if end is None:
            raise DataError("misplaced quote in CSV text")
        return fields, end.end()

    def _read_field(self, text, offset):
        match = _QUOTED_FIELD.match(text, offset)
        if match is not None:
            return (match.group(1).replace('""', '"'), True), match.end()
        match = self._bare_field.match(text, offset)
        return (match.group(), False), match.end()


def place_records(schema, names, records):
    """Turn CSV records into dictionaries of values by column position."""
    positions = schema.positions(names or schema.names())
    for number, record in enumerate(records, start=1):
        if len(record) != len(positions):
            raise DataError(f"record {number} has {len(record)} fields, not {len(positions)}")
    return [dict(zip(positions, record, strict=True)) for record in records]


def _name_list(names):
    return "(" + ", ".join(quote_name(name) for name in names) + ")"


def _column_sql(column, table):
    words = [quote_name(column.name), str(column.type)]
    if column.not_null:
        words.append("NOT NULL")
    if column.default is not None:
        words.append(f"DEFAULT {column.default.text}")
    if column.first_serial is not None:
        words.append(f"AUTOINCREMENT({table.next_serial})")
    return " ".join(words)


def _reference_sql(reference):
    parent = f"{quote_name(reference.parent)} {_name_list(reference.parent_columns)}"
    sql = f"FOREIGN KEY {_name_list(reference.columns)} REFERENCES {parent}"
    for event, action in (("DELETE", reference.on_delete), ("UPDATE", reference.on_update)):
        if action != "no action":
            sql += f" ON {event} {action.upper()}"
    return sql


def _table_sql(table):
    schema = table.schema
    elements = [_column_sql(column, table) for column in schema.columns]
    for key in schema.keys:
        if key.name is None:
            kind = "PRIMARY KEY" if key.primary else "UNIQUE"
            elements.append(f"{kind} {_name_list(key.columns)}")
    elements += [f"CHECK ({check.condition.text})" for check in schema.checks]
    elements += [_reference_sql(reference) for reference in schema.foreign_keys]
    return f"CREATE TABLE {quote_name(schema.name)} ({', '.join(elements)})"


def _index_sql(key, schema):
    kind = "UNIQUE INDEX" if key.unique else "INDEX"
    target = f"{quote_name(schema.name)} {_name_list(key.columns)}"
    return f"CREATE {kind} {quote_name(key.name)} ON {target}"


def _insert_sql(table):
    rows = ["(" + ", ".join(map(to_literal, row)) + ")" for row in table.all_rows()]
    return f"INSERT INTO {quote_name(table.schema.name)} VALUES {', '.join(rows)}"


def _view_sql(view):
    columns = "" if view.columns is None else " " + _name_list(view.columns)
    return f"CREATE VIEW {quote_name(view.name)}{columns} AS {view.definition.text}"


def dump_catalog(catalog, data):
    """A script that rebuilds the catalog, with its rows if `data` is true."""
    statements = []
    for table in catalog.tables.values():
        schema = table.schema
        statements.append(_table_sql(table))
        statements += [_index_sql(key, schema) for key in schema.keys if key.name is not None]
        if data and table.rows:
            statements.append(_insert_sql(table))
    statements += [_view_sql(view) for view in catalog.views.values()]
    return "".join(statement + ";\n" for statement in statements)
