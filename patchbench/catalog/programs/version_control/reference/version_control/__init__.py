"""Version control for files that live in a dict."""

from .bisection import BisectStep
from .blame import BlameLine
from .bundles import bundle_info
from .changes import Change, similarity
from .dates import format_time, parse_time
from .errors import (
    CommitError,
    ConfigError,
    CorruptError,
    DirtyError,
    FormatError,
    MergeError,
    PatchError,
    PathError,
    RefError,
    RemoteError,
    RevisionError,
    StateError,
    VersionControlError,
)
from .linediff import diff_lines, unified_diff, word_diff
from .objects import Commit, Outcome, Signature, Tag
from .patches import patch_text
from .paths import glob_match, normalize_path
from .refs import Movement
from .repository import Repository
from .store import apply_delta, make_delta
from .textmerge import conflict_lines, merge_text
from .treemerge import Conflict

__all__ = [
    "BisectStep",
    "BlameLine",
    "Change",
    "Commit",
    "CommitError",
    "ConfigError",
    "Conflict",
    "CorruptError",
    "DirtyError",
    "FormatError",
    "MergeError",
    "Movement",
    "Outcome",
    "PatchError",
    "PathError",
    "RefError",
    "RemoteError",
    "Repository",
    "RevisionError",
    "Signature",
    "StateError",
    "Tag",
    "VersionControlError",
    "apply_delta",
    "bundle_info",
    "conflict_lines",
    "diff_lines",
    "format_time",
    "glob_match",
    "make_delta",
    "merge_text",
    "normalize_path",
    "parse_time",
    "patch_text",
    "similarity",
    "unified_diff",
    "word_diff",
]
