"""The releases that can be installed."""

from .constraints import parse_requirement
from .versions import Version


class Release:
    """A Version with its (name, Constraint) requirements."""

    def __init__(self, version, requires):
        self.version = version
        self.requires = requires
        self.yanked = False


class Index:
    """Releases by package name, which ignores case."""

    def __init__(self):
        self._packages = {}

    def add(self, name, version, requires=()):
        """Publish a release; ValueError if an equal version exists."""
        release = Release(Version(version), [parse_requirement(text) for text in requires])
        releases = self._packages.setdefault(name.lower(), {})
        if release.version.key in releases:
            raise ValueError(f"{name} {version} is already published")
        releases[release.version.key] = release

    def release(self, name, version):
        """Return a release, yanked or not; KeyError if there is none."""
        return self._packages[name.lower()][Version(version).key]

    def yank(self, name, version):
        """Withdraw a release, so that only a lock can choose it."""
        self.release(name, version).yanked = True

    def candidates(self, name, preferred=None):
        """List the preferred release if it exists, then the unyanked ones, newest first."""
        releases = self._packages.get(name.lower(), {})
        wanted = None if preferred is None else Version(preferred).key
        found = []
        for key in sorted(releases, reverse=True):
            if key == wanted:
                found.insert(0, releases[key])
            elif not releases[key].yanked:
                found.append(releases[key])
        return found

    def versions(self, name):
        """List a package's unyanked versions as text, newest first."""
        return [str(release.version) for release in self.candidates(name)]
