"""Numbered migrations, and the record of which have run."""

from zlib import crc32

from ..builder.selects import Select
from ..errors import MigrationError, SchemaError
from ..syntax.tokens import quote_name
from ..toolkit.keyed import KeyedTable
from ..toolkit.schemas import require_count
from ..toolkit.sqltext import spelling


class Migration:
    """A step forward, and perhaps the way back."""

    def __init__(self, version, up, down):
        self.version = require_count("version", version, 1)
        self.up = up
        self.down = down

    def checksum(self):
        """A number that changes when the step is edited."""
        if callable(self.up):
            return 0
        tokens = [token for token in spelling(self.up) if token != ("symbol", "';'")]
        return crc32(ascii(tokens).encode())


def _perform(db, step):
    if callable(step):
        step(db)
    else:
        db.execute_script(step)


class Migrator:
    """Moves a database between numbered versions."""

    def __init__(self, db, *, table="migrations"):
        self._db = db
        self._table = table
        self._migrations = {}

    def add(self, version, up, down=None):
        """Register a migration."""
        if version in self._migrations:
            raise MigrationError(f"version {version} is registered twice")
        self._migrations[version] = Migration(version, up, down)
        return self

    def _applied(self):
        if self._table not in self._db.tables():
            return {}
        if [column["name"] for column in self._db.describe(self._table)] != ["version", "checksum"]:
            raise SchemaError(f"table {self._table} is not a record of migrations")
        return dict(Select(self._table).rows(self._db))

    @property
    def version(self):
        """The version that the database is at."""
        return max(self._applied(), default=0)

    def _state(self, version, applied):
        if version not in self._migrations:
            return "unknown"
        if version not in applied:
            return "pending" if version > max(applied, default=0) else "skipped"
        return "applied" if applied[version] == self._migrations[version].checksum() else "edited"

    def status(self):
        """The state of each version."""
        applied = self._applied()
        versions = sorted({*applied, *self._migrations})
        return [(version, self._state(version, applied)) for version in versions]

    def plan(self, target=None, *, allow_skipped=False):
        """The steps that `migrate` would take."""
        if target is None:
            target = max(self._migrations, default=0)
        elif target != 0 and target not in self._migrations:
            raise MigrationError(f"no version {target}")
        forward, backward = [], []
        for version, state in self.status():
            if state in ("unknown", "edited") or (state == "skipped" and not allow_skipped):
                raise MigrationError(f"version {version} is {state}")
            if state == "applied" and version > target:
                backward.insert(0, self._way_back(version))
            elif state != "applied" and version <= target:
                forward.append(("up", version))
        return backward + forward

    def _way_back(self, version):
        if self._migrations[version].down is None:
            raise MigrationError(f"version {version} cannot be taken back")
        return "down", version

    def _record(self):
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS {quote_name(self._table)}"
            " (version INTEGER PRIMARY KEY, checksum INTEGER)"
        )
        return KeyedTable(self._db, self._table)

    def _take(self, direction, migration):
        if direction == "up":
            _perform(self._db, migration.up)
            self._record().insert({"version": migration.version, "checksum": migration.checksum()})
        else:
            _perform(self._db, migration.down)
            self._record().delete((migration.version,))

    def migrate(self, target=None, *, allow_skipped=False):
        """Bring the database to a version."""
        steps = self.plan(target, allow_skipped=allow_skipped)
        for direction, version in steps:
            with self._db.transaction():
                self._take(direction, self._migrations[version])
        return steps
