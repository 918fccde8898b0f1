"""Working out the next version, and cutting the release."""

from .. import tags, worktree
from ..commits import record
from ..dates import format_time
from ..errors import StateError
from ..paths import file_path
from ..refs import TAGS
from ..revisions import resolve
from ..support.people import committed_text
from .changelog import changelog_entries, format_changelog, insert_section
from .versions import Constraint, Version, tag_version


def _level(entries, current):
    sections = {entry.section for entry in entries}
    if "Breaking" in sections:
        return "major" if current.numbers[0] else "minor"
    return "minor" if "Added" in sections else "patch"


class Releases:
    """The releases of a project, or of one package in it."""

    def __init__(self, repo, prefix="v", paths=()):
        self.repo = repo
        self.prefix = prefix
        self.paths = paths

    def _found(self, **filters):
        versions = [tag_version(name, self.prefix) for name in tags.tags(self.repo, **filters)]
        return sorted(version for version in versions if version is not None)

    def _finals(self, **filters):
        return [version for version in self._found(**filters) if version.stage is None]

    def _ref(self, version):
        return f"{TAGS}{self.prefix}{version}"

    def versions(self):
        """List the tagged versions."""
        return [str(version) for version in self._found()]

    def find(self, constraint):
        """Name the tag of the best version for a constraint."""
        best = Constraint(constraint).best(self._found())
        return None if best is None else self.prefix + best

    def first_with(self, revision):
        """Tell which release first had a commit."""
        finals = self._finals(contains=revision)
        return str(finals[0]) if finals else None

    def unreleased(self, revision="HEAD"):
        """List the changelog entries that no release has had yet."""
        released = [f"^{self._ref(version)}" for version in self._finals(merged=revision)]
        return changelog_entries(
            self.repo, resolve(self.repo, revision), *released, paths=self.paths
        )

    def next_version(self, revision="HEAD", *, level=None, stage=None):
        """Work out the number of the coming release."""
        current = max(self._finals(merged=revision), default=Version("0.0.0"))
        entries = self.unreleased(revision)
        if level is None and not entries:
            return None
        version = current.bump(level or _level(entries, current))
        if stage is None:
            return str(version)
        previews = [
            found for found in self._found() if found.stage and found.numbers == version.numbers
        ]
        return str(max(previews, default=version).preview(stage))

    def _section(self, version):
        day = format_time(self.repo.time, self.repo.offset, "short")
        return format_changelog(f"{version} ({day})", self.unreleased())

    def publish(self, *, level=None, stage=None, changelog="CHANGELOG.md"):
        """Cut a release from HEAD."""
        repo = self.repo
        worktree.require_clean(repo)
        version = self.next_version(level=level, stage=stage)
        if version is None:
            raise StateError("there is nothing to release")
        name = self.prefix + version
        repo.refs.check_available(TAGS, name)
        if stage is None and changelog is not None:
            document = committed_text(repo, repo.refs.head, file_path(changelog))
            text = insert_section(document, self._section(version))
            record(repo, f"Release {name}", {changelog: text})
        tags.tag(repo, name, message=f"Release {name}")
        return name
