"""The exceptions that the library raises."""


class VersionControlError(Exception):
    """The base class of every error in this library."""


class PathError(VersionControlError):
    """A path is malformed, missing, ignored or in the way of another."""


class ConfigError(VersionControlError):
    """A setting is unknown or its value is not allowed."""


class FormatError(VersionControlError):
    """A date, an identity, a template or an option cannot be understood."""


class RefError(VersionControlError):
    """A branch or tag name is malformed, taken, missing or protected."""


class RevisionError(VersionControlError):
    """A revision expression names no commit."""


class CommitError(VersionControlError):
    """A commit cannot be made as asked."""


class StateError(VersionControlError):
    """The repository is not in a state that allows the call."""


class DirtyError(StateError):
    """Uncommitted work would be lost. `paths` lists the files at risk."""

    def __init__(self, paths):
        self.paths = sorted(paths)
        super().__init__("uncommitted changes in " + ", ".join(self.paths))


class MergeError(VersionControlError):
    """Two histories cannot be combined as asked."""


class PatchError(VersionControlError):
    """A patch is malformed or does not fit."""


class RemoteError(VersionControlError):
    """A remote is unknown or refuses a request."""


class CorruptError(VersionControlError):
    """A bundle or a delta is damaged or incomplete."""


class ReviewError(VersionControlError):
    """A review or a merge queue does not allow the request."""


class PolicyError(VersionControlError):
    """A branch policy refuses an update. `violations` lists the reasons."""

    def __init__(self, violations):
        self.violations = violations
        super().__init__("refused: " + ", ".join(found.rule for found in violations))
