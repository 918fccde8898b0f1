"""Opens a SOURCE, and reads all that can be learnt of it without running any of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from patchbench.errors import InputError
from patchbench.forge.discovery import metadata, variants
from patchbench.forge.discovery.fetching import Checkout, fetch
from patchbench.forge.discovery.layout import Layout, NoTestsError, find_layout
from patchbench.forge.discovery.tree import list_files
from patchbench.forge.packages.declared import Declared, read_declared
from patchbench.tasks.task import Project, digest

_REPOSITORY = re.compile(
    r"https://(github\.com|gitlab\.com|codeberg\.org)/(?!sponsors/)[\w.-]+/[\w.-]+"
)


@dataclass(frozen=True)
class FoundProject:
    """A project as it was found, with every test visible."""

    checkout: Checkout
    layout: Layout
    declared: Declared
    skip: Sequence[str] = ()
    # If given, it is forged on the fork server with these packages, whatever its tests want.
    fork_server_packages: tuple[str, ...] | None = None

    @property
    def program(self) -> str:
        name = self.layout.identity.name.lower()
        return re.sub(r"[^a-z0-9_]+", "-", name).strip("-_")[:40] or "project"

    @property
    def origin(self) -> Mapping[str, Any]:
        identity = self.layout.identity
        stated = {
            "project": identity.name,
            "version": identity.version,
            "licence": identity.licence,
        }
        return {
            **stated,
            **self.checkout.origin,
            **({"skipped": list(self.skip)} if self.skip else {}),
        }

    @cached_property
    def project(self) -> Project:
        """As the fork server would run it, with the packages that are beside PatchBench."""
        return variants.for_fork_server(self.layout, self.fork_server_packages)

    @property
    def fingerprint(self) -> str:
        """Of its code and tests, but not of the files that say which packages they need."""
        lists = re.compile(
            r"(.*/)?(.*requirements?.*\.(txt|in)|pyproject\.toml|setup\.cfg|tox\.ini)"
        )
        support = {p: data for p, data in self.layout.support.items() if not lists.fullmatch(p)}
        return digest(dict(self.layout.sources), support, sorted(self.skip))


def open_source(source: str, skip: Sequence[str] = (), sha256: str | None = None) -> FoundProject:
    """Read a folder, an sdist file, a git URL, or a package from the user's index."""
    checkout = fetch(source, sha256)
    root = checkout.root
    try:
        layout = find_layout(root, skip)
        return FoundProject(checkout, layout, read_declared(root, list_files(root)), skip)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    except InputError as error:
        message = str(error).replace(str(root), checkout.label)
        if isinstance(error, NoTestsError) and "sdist" in checkout.origin:
            stated = _REPOSITORY.search(metadata.text_of(root / "PKG-INFO").partition("\n\n")[0])
            message += " Many sdists leave their tests out, so give its git URL instead"
            message += f": {stated[0]}" if stated else "."
        raise InputError(message) from error
