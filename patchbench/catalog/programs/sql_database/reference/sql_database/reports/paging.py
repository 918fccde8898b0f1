"""Pages of rows that stay right while the rows change."""

from ..datatypes import to_literal
from ..engine.compiler import compile_constant
from ..errors import ParameterError, SqlError
from ..syntax import nodes
from ..syntax.statements import StatementParser
from ..toolkit.ordering import Order
from ..toolkit.schemas import (
    context_of,
    key_columns,
    require_columns,
    require_count,
    schema_of,
    source_columns,
)
from ..toolkit.sqltext import as_names, source_sql


class Page:
    """Some rows, and the cursors that lead to their neighbours."""

    def __init__(self, columns, rows, previous, following):
        self.columns = columns
        self.rows = rows
        self.previous = previous
        self.next = following


def _read_values(db, text):
    parser = StatementParser(text)
    trees = parser.separated(parser.operand)
    if not parser.finished() or not all(isinstance(tree, nodes.Literal) for tree in trees):
        raise ParameterError("a cursor holds only values")
    return [compile_constant(tree, context_of(db))(()) for tree in trees]


def _default_key(db, source):
    if not isinstance(source, str) or source in db.views():
        raise ValueError("a view or a query needs a key")
    return key_columns(schema_of(db, source))


class Paginator:
    """Cuts a source into pages."""

    def __init__(self, db, source, order_by=(), *, size=20, key=None):
        self._db = db
        self._size = require_count("size", size, 1)
        self._source = source_sql(source)
        self._columns = source_columns(db, source)
        key = as_names(key) if key else _default_key(db, source)
        require_columns(self._columns, key)
        self._order = Order.parse(order_by, self._columns).completed(key)

    def _values(self, row):
        return [row[self._columns.index(name)] for name in self._order.names]

    def _cursor(self, side, row):
        text = f"{side}\0{self._order.sql()}\0{', '.join(map(to_literal, self._values(row)))}"
        return text.encode().hex()

    def _decode(self, cursor):
        try:
            side, order, text = bytes.fromhex(cursor).decode().split("\0", 2)
            values = _read_values(self._db, text)
        except (ValueError, SqlError):
            raise ParameterError("the cursor cannot be read") from None
        if order != self._order.sql() or len(values) != len(self._order.names):
            raise ParameterError("the cursor belongs to another order")
        return side == "before", values

    def _fetch(self, order, values, count):
        where = "TRUE" if values is None else order.after(values)
        return self._db.query(
            f"SELECT * FROM {self._source} WHERE {where} ORDER BY {order.sql()} LIMIT {count}"
        )

    def _link(self, side, order, row):
        return self._cursor(side, row) if self._fetch(order, self._values(row), 1) else None

    def _page(self, backward, values):
        order = self._order.reversed() if backward else self._order
        rows = self._fetch(order, values, self._size)
        if backward:
            rows.reverse()
        if not rows:
            return Page(list(self._columns), [], None, None)
        previous = self._link("before", self._order.reversed(), rows[0])
        return Page(list(self._columns), rows, previous, self._link("after", self._order, rows[-1]))

    def page(self, cursor=None):
        """The page that a cursor leads to, or the first."""
        if cursor is None:
            return self._page(False, None)
        return self._page(*self._decode(cursor))

    def last(self):
        """The page that ends with the last row."""
        return self._page(True, None)

    def pages(self):
        """All pages, each read when it is asked for."""
        page = self.page()
        while page.rows:
            yield page
            if page.next is None:
                return
            page = self.page(page.next)

    def page_count(self):
        """How many pages the rows fill."""
        total = self._db.scalar(f"SELECT count(*) FROM {self._source}")
        return (total + self._size - 1) // self._size
