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
    PolicyError,
    RefError,
    RemoteError,
    ReviewError,
    RevisionError,
    StateError,
    VersionControlError,
)
from .insight.activity import Contributor, activity, contributors, key_people, line_shares
from .insight.churn import Churn, Coupling, churn, co_changes, likely_forgotten
from .insight.lineage import (
    LineChange,
    deleted_files,
    grep_history,
    line_ages,
    line_history,
    revive,
)
from .insight.notes import Notes
from .insight.searching import search
from .insight.views import SparseView
from .linediff import diff_lines, unified_diff, word_diff
from .objects import Commit, Outcome, Signature, Tag
from .patches import patch_text
from .paths import glob_match, normalize_path
from .policy.content import ContentRules, Finding, fix_whitespace
from .policy.messages import Headline, MessageStyle, compose_message, parse_message
from .policy.protection import Policy, Violation
from .refs import Movement
from .release.backports import backport, branches_with_change, missing_backports
from .release.changelog import Entry, changelog_entries, format_changelog, read_changelog
from .release.publishing import Releases
from .release.versions import Constraint, Version
from .repository import Repository
from .review.owners import Owners, Requirement, owners_at
from .review.queue import MergeQueue
from .review.reports import changes_since, format_review, review_size, suggest_reviewers
from .review.requests import Review
from .review.threads import Comment, Thread
from .rewrite.absorbing import absorb, absorb_plan, split_commit
from .rewrite.engine import Rewritten, rewrite_history
from .rewrite.filters import (
    drop_larger,
    keep_paths,
    map_people,
    move_path,
    replace_text,
    tidy_messages,
)
from .rewrite.stacks import Stack
from .rewrite.subtrees import add_subtree, split_subtree, subtrees, update_subtree
from .series.comparing import Pairing, compare_series, format_comparison
from .series.mailbox import Mail, read_mails
from .series.receiving import apply_series, collect_trailers, missing_patches
from .series.sending import format_series, series_files
from .store import apply_delta, make_delta
from .support.edits import changed_lines, moved_blocks
from .support.layout import format_table, reflow, sparkline
from .support.people import People, known_people
from .support.replay import Clash
from .support.spans import Span, track_lines
from .textmerge import conflict_lines, merge_text
from .treemerge import Conflict

__all__ = [
    "BisectStep",
    "BlameLine",
    "Change",
    "Churn",
    "Clash",
    "Comment",
    "Commit",
    "CommitError",
    "ConfigError",
    "Conflict",
    "Constraint",
    "ContentRules",
    "Contributor",
    "CorruptError",
    "Coupling",
    "DirtyError",
    "Entry",
    "Finding",
    "FormatError",
    "Headline",
    "LineChange",
    "Mail",
    "MergeError",
    "MergeQueue",
    "MessageStyle",
    "Movement",
    "Notes",
    "Outcome",
    "Owners",
    "Pairing",
    "PatchError",
    "PathError",
    "People",
    "Policy",
    "PolicyError",
    "RefError",
    "Releases",
    "RemoteError",
    "Repository",
    "Requirement",
    "Review",
    "ReviewError",
    "RevisionError",
    "Rewritten",
    "Signature",
    "Span",
    "SparseView",
    "Stack",
    "StateError",
    "Tag",
    "Thread",
    "Version",
    "VersionControlError",
    "Violation",
    "absorb",
    "absorb_plan",
    "activity",
    "add_subtree",
    "apply_delta",
    "apply_series",
    "backport",
    "branches_with_change",
    "bundle_info",
    "changed_lines",
    "changelog_entries",
    "changes_since",
    "churn",
    "co_changes",
    "collect_trailers",
    "compare_series",
    "compose_message",
    "conflict_lines",
    "contributors",
    "deleted_files",
    "diff_lines",
    "drop_larger",
    "fix_whitespace",
    "format_changelog",
    "format_comparison",
    "format_review",
    "format_series",
    "format_table",
    "format_time",
    "glob_match",
    "grep_history",
    "keep_paths",
    "key_people",
    "known_people",
    "likely_forgotten",
    "line_ages",
    "line_history",
    "line_shares",
    "make_delta",
    "map_people",
    "merge_text",
    "missing_backports",
    "missing_patches",
    "move_path",
    "moved_blocks",
    "normalize_path",
    "owners_at",
    "parse_message",
    "parse_time",
    "patch_text",
    "read_changelog",
    "read_mails",
    "reflow",
    "replace_text",
    "review_size",
    "revive",
    "rewrite_history",
    "search",
    "series_files",
    "similarity",
    "sparkline",
    "split_commit",
    "split_subtree",
    "subtrees",
    "suggest_reviewers",
    "tidy_messages",
    "track_lines",
    "unified_diff",
    "update_subtree",
    "word_diff",
]
