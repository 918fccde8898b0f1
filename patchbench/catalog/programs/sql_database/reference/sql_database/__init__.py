"""An in-memory SQL database. The manual in docs/ defines its dialect."""

from .access.anonymize import anonymize
from .access.policy import Policy
from .builder.calls import case, exists, fn
from .builder.lookups import all_of, any_of
from .builder.selects import Select
from .builder.terms import col, raw, val
from .builder.writes import Delete, Insert, Update
from .database import Database
from .errors import (
    AccessError,
    BindError,
    CheckError,
    ConstraintError,
    DataError,
    FeedError,
    ForeignKeyError,
    MigrationError,
    NotNullError,
    ParameterError,
    ParseError,
    RecordError,
    ResultError,
    SchemaError,
    SearchError,
    SqlError,
    StaleError,
    TransactionError,
    UniqueError,
)
from .mapper.session import Session
from .migrations.runner import Migrator
from .migrations.shapes import compare_schemas
from .migrations.upgrade import upgrade_schema
from .reports.discover import candidate_keys, dependencies, find_duplicates, suggest_references
from .reports.layout import Report, bar_chart
from .reports.paging import Paginator
from .reports.pivot import pivot, rollup, unpivot
from .reports.profile import histogram, outliers, profile_column, suggest_type, top_values
from .result import Result
from .search.index import SearchIndex
from .search.words import Analyzer
from .sync.feed import Feed
from .sync.merge import merge_databases
from .sync.replica import Replica, extract_subset
from .sync.summary import Summary
from .sync.tables import apply_changes, diff_tables, sync_tables
from .toolkit.changes import compact_changes, count_changes, invert_changes

__all__ = [
    "AccessError",
    "Analyzer",
    "BindError",
    "CheckError",
    "ConstraintError",
    "DataError",
    "Database",
    "Delete",
    "Feed",
    "FeedError",
    "ForeignKeyError",
    "Insert",
    "MigrationError",
    "Migrator",
    "NotNullError",
    "Paginator",
    "ParameterError",
    "ParseError",
    "Policy",
    "RecordError",
    "Replica",
    "Report",
    "Result",
    "ResultError",
    "SchemaError",
    "SearchError",
    "SearchIndex",
    "Select",
    "Session",
    "SqlError",
    "StaleError",
    "Summary",
    "TransactionError",
    "UniqueError",
    "Update",
    "all_of",
    "anonymize",
    "any_of",
    "apply_changes",
    "bar_chart",
    "candidate_keys",
    "case",
    "col",
    "compact_changes",
    "compare_schemas",
    "count_changes",
    "dependencies",
    "diff_tables",
    "exists",
    "extract_subset",
    "find_duplicates",
    "fn",
    "histogram",
    "invert_changes",
    "merge_databases",
    "outliers",
    "pivot",
    "profile_column",
    "raw",
    "rollup",
    "suggest_references",
    "suggest_type",
    "sync_tables",
    "top_values",
    "unpivot",
    "upgrade_schema",
    "val",
]
