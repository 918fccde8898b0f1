"""The object that applications talk to."""

from collections.abc import Mapping
from contextlib import contextmanager

from .commands import run_control, run_statement
from .commands.modify import insert_rows
from .datatypes import in_range, is_number, type_of
from .engine.analytics import WINDOW_FUNCTIONS
from .engine.queries import compile_query
from .engine.scope import Context
from .errors import BindError, ParameterError, SchemaError, TransactionError
from .functions import Function, builtin_functions
from .functions.aggregates import AGGREGATES
from .storage.catalog import Catalog
from .syntax import nodes
from .syntax.statements import parse_script, parse_statement
from .transfer import CsvFormat, dump_catalog, place_records


class Settings:
    """The state that all statements of one database share."""

    def __init__(self, max_recursion):
        self.catalog = Catalog()
        self.functions = builtin_functions()
        self.compile_query = compile_query
        self.max_recursion = max_recursion
        self.today = None


def _checked_value(value):
    if type_of(value) is None:
        raise ParameterError(f"SQL cannot hold a {type(value).__name__}")
    return in_range(value) if is_number(value) else value


def _bind_parameters(keys, parameters):
    named = any(isinstance(key, str) for key in keys)
    if isinstance(parameters, Mapping):
        missing = [key for key in keys if not named or key not in parameters]
        if missing:
            raise ParameterError(f"no value for placeholder {missing[0]}")
    elif named or not isinstance(parameters, (list, tuple)):
        raise ParameterError("? takes a list or tuple, and :name takes a mapping")
    elif len(parameters) != len(keys):
        raise ParameterError(f"{len(parameters)} values were given for {len(keys)} placeholders")
    return {key: _checked_value(parameters[key]) for key in keys}


class Database:
    """An in-memory SQL database.

    `today` is the value of CURRENT_DATE. `max_recursion` is how many rounds of a recursive
    common table may produce rows.
    """

    def __init__(self, *, today=None, max_recursion=1000):
        if max_recursion < 1:
            raise ValueError("max_recursion must be at least 1")
        self._settings = Settings(max_recursion)
        self._catalog = self._settings.catalog
        self._journal = self._catalog.journal
        self._open_blocks = 0
        self.set_today(today)

    @classmethod
    def restore(cls, script, **options):
        """A new database, made with `options`, on which a script has been run."""
        database = cls(**options)
        database.execute_script(script)
        return database

    def set_today(self, today):
        """Change the value of CURRENT_DATE; None takes it away."""
        if type_of(today) not in ("date", "null"):
            raise ValueError("today must be a date")
        self._settings.today = today

    def _context(self, keys=(), parameters=()):
        return Context(self._settings, _bind_parameters(keys, parameters))

    def _run(self, statement, keys, parameters):
        context = self._context(keys, parameters)
        if isinstance(statement, nodes.Control):
            if self._open_blocks:
                raise TransactionError("transaction commands cannot run in a transaction() block")
            return run_control(statement, self._journal)
        with self._journal.atomic():
            return run_statement(statement, context)

    def execute(self, sql, parameters=()):
        """Run one statement and return its Result."""
        return self._run(*parse_statement(sql), parameters)

    def query(self, sql, parameters=()):
        """Run one statement and return its rows as a list of tuples."""
        return self.execute(sql, parameters).rows

    def scalar(self, sql, parameters=()):
        """Run one statement and return its only value."""
        return self.execute(sql, parameters).scalar()

    def execute_many(self, sql, parameter_sets):
        """Run a statement for each set of parameters, all or nothing; count the changed rows."""
        statement, keys = parse_statement(sql)
        with self.transaction():
            return sum(self._run(statement, keys, values).rowcount for values in parameter_sets)

    def execute_script(self, script):
        """Run statements that are separated by semicolons and return their Results."""
        return [self._run(statement, keys, ()) for statement, keys in parse_script(script)]

    def explain(self, sql, parameters=()):
        """The lines that describe how a query would find its rows."""
        statement, keys = parse_statement(sql)
        if not isinstance(statement, nodes.Query):
            raise BindError("only a query can be explained")
        return self._context(keys, parameters).plan(statement).lines

    @property
    def in_transaction(self):
        """Whether a transaction is open."""
        return self._journal.active

    @contextmanager
    def transaction(self):
        """A block whose changes are all taken back if it raises. Blocks may be nested."""
        self._open_blocks += 1
        try:
            with self._journal.block():
                yield self
        finally:
            self._open_blocks -= 1

    def create_function(self, name, arity, function, *, strict=True):
        """Make a Python function of `arity` arguments callable from SQL.

        With `strict`, a NULL argument gives NULL and the function is not called.
        """
        name = name.lower()
        if name in (*self._settings.functions, *AGGREGATES, *WINDOW_FUNCTIONS, "coalesce"):
            raise SchemaError(f"function {name} already exists")
        self._settings.functions[name] = Function(function, "any " * arity, strict=strict)

    def tables(self):
        """The names of the tables, sorted."""
        return sorted(self._catalog.tables)

    def views(self):
        """The names of the views, sorted."""
        return sorted(self._catalog.views)

    def indexes(self, table):
        """(name, columns, unique) for each index that CREATE INDEX made on a table."""
        keys = self._catalog.table(table).schema.keys
        return [(key.name, list(key.columns), key.unique) for key in keys if key.name is not None]

    def describe(self, table):
        """A dictionary for each column of a table."""
        schema = self._catalog.table(table).schema
        return [
            {
                "name": column.name,
                "type": str(column.type),
                "nullable": not schema.required(column),
                "default": None if column.default is None else column.default.text,
                "primary_key": column.name in schema.primary_key(),
            }
            for column in schema.columns
        ]

    def import_csv(self, table, text, *, header=True, delimiter=",", null="", skip_conflicts=False):
        """Insert the records of CSV text, all or nothing, and count the new rows.

        With `header` the first record names the columns. An unquoted field that equals `null`
        is NULL. With `skip_conflicts`, records that repeat a unique key are left out.
        """
        target = self._catalog.table(table)
        names, records = CsvFormat(delimiter, null).read(text, header)
        given_rows = place_records(target.schema, names, records)
        conflict = nodes.Conflict(None, [], None) if skip_conflicts else None
        with self._journal.atomic():
            return len(insert_rows(target, given_rows, self._context(), conflict))

    def export_csv(self, sql, parameters=(), *, header=True, delimiter=",", null=""):
        """The rows of a statement as CSV text, after the column names if `header` is true."""
        dialect = CsvFormat(delimiter, null)
        result = self.execute(sql, parameters)
        return dialect.write([result.columns, *result.rows] if header else result.rows)

    def dump(self, *, data=True):
        """A script that rebuilds the database; without `data`, only its schema."""
        return dump_catalog(self._catalog, data)
