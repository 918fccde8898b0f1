"""The repository: its state, and the commands that work on it."""

from . import (
    bisection,
    blame,
    branches,
    bundles,
    commits,
    diffs,
    formatting,
    history,
    maintenance,
    merging,
    rebasing,
    remotes,
    revisions,
    rules,
    sequencer,
    staging,
    stashing,
    tags,
    worktree,
)
from .config import Config
from .dates import parse_time, parse_zone
from .errors import FormatError
from .objects import parse_identity
from .refs import BRANCHES, RefTable
from .store import ObjectStore

DEFAULT_USER = "Anonymous <anonymous@example.org>"


class Repository:
    """A history of snapshots, with an index and a working tree held in the dict `files`.

    `user`, `time` and `zone` sign new commits. `branch` names the first branch, `config`
    is a dict of settings, and a `bare` repository accepts pushes to its current branch.
    """

    def __init__(
        self,
        files=None,
        *,
        user=DEFAULT_USER,
        time=0,
        zone="+0000",
        branch="main",
        config=None,
        bare=False,
    ):
        parse_identity(user)
        self.user = user
        self.time = parse_time(time)
        self.offset = parse_zone(zone)
        self.bare = bare
        self.config = Config(config or {})
        self.store = ObjectStore()
        self.refs = RefTable(branch)
        self.files = {}
        self.index = {}
        self.unmerged = {}
        self.saved = []
        self.holders = []
        self.peers = {}
        self.pending = None
        self.search = None
        self.write(files or {})

    @property
    def head(self):
        """The id of the current commit, or None before the first one."""
        return self.refs.head

    @property
    def branch(self):
        """The name of the current branch, or None when HEAD is detached."""
        return self.refs.branch

    @property
    def operation(self):
        """The name of the operation in progress, or None."""
        if self.pending is not None:
            return self.pending.kind
        return None if self.search is None else "bisect"

    def set_time(self, when, zone=None):
        """Set the clock, and with `zone` the time zone of new signatures."""
        moment = parse_time(when, self.time)
        if zone is not None:
            self.offset = parse_zone(zone)
        self.time = moment

    def tick(self, seconds=60):
        """Move the clock forward and return the new time."""
        if seconds < 0:
            raise FormatError("the clock only ticks forward")
        self.time += seconds
        return self.time

    def clone(self, branch=None, **options):
        """Return a new repository that has this one as its remote "origin".

        `branch` is the branch to check out; the other options are the constructor's.
        """
        if branch is not None:
            self.refs.require(BRANCHES, branch)
        options.setdefault("time", self.time)
        copy = Repository(branch=branch or self.branch or "main", **options)
        remotes.populate_clone(copy, self)
        return copy

    write = worktree.write
    status = worktree.status
    clean = worktree.clean
    tree = worktree.tree
    read = worktree.read
    grep = worktree.grep

    check_ignore = rules.check_ignore
    attributes = rules.attributes

    add = staging.add
    add_hunks = staging.add_hunks
    unstage = staging.unstage
    restore = staging.restore
    remove = staging.remove
    move = staging.move

    commit = commits.commit
    record = commits.record
    amend = commits.amend

    create_branch = branches.create_branch
    delete_branch = branches.delete_branch
    rename_branch = branches.rename_branch
    set_upstream = branches.set_upstream
    upstream = branches.upstream
    switch = branches.switch
    detach = branches.detach
    reset = branches.reset
    branches = branches.branches

    tag = tags.tag
    delete_tag = tags.delete_tag
    annotation = tags.annotation
    describe = tags.describe
    tags = tags.tags

    resolve = revisions.resolve
    show = revisions.show
    short_id = revisions.short_id
    reflog = revisions.reflog
    merge_bases = revisions.merge_bases
    is_ancestor = revisions.is_ancestor
    ahead_behind = revisions.ahead_behind

    log = history.log
    subjects = history.subjects
    shortlog = history.shortlog
    follow = history.follow
    cherry = history.cherry

    format_log = formatting.format_log
    format_graph = formatting.format_graph
    format_status = formatting.format_status

    diff = diffs.diff
    changes = diffs.changes
    numstat = diffs.numstat
    diffstat = diffs.diffstat
    apply = diffs.apply

    ownership = blame.ownership
    blame = blame.blame

    bisect_start = bisection.bisect_start
    bisect_mark = bisection.bisect_mark
    bisect_reset = bisection.bisect_reset
    bisect_run = bisection.bisect_run

    merge = merging.merge
    preview_merge = merging.preview_merge
    conflicts = merging.conflicts
    take = merging.take
    resume = merging.resume
    skip = merging.skip
    abort = merging.abort

    cherry_pick = sequencer.cherry_pick
    revert = sequencer.revert

    rebase = rebasing.rebase
    rebase_plan = rebasing.rebase_plan

    stash = stashing.stash
    stashes = stashing.stashes
    stash_changes = stashing.stash_changes
    stash_apply = stashing.stash_apply
    stash_pop = stashing.stash_pop
    stash_drop = stashing.stash_drop

    add_remote = remotes.add_remote
    remove_remote = remotes.remove_remote
    fetch = remotes.fetch
    push = remotes.push
    push_tags = remotes.push_tags
    delete_remote_branch = remotes.delete_remote_branch
    pull = remotes.pull
    remotes = remotes.remotes

    bundle = bundles.bundle
    unbundle = bundles.unbundle

    count_objects = maintenance.count_objects
    storage = maintenance.storage
    lost_commits = maintenance.lost_commits
    gc = maintenance.gc
