"""What installing a project would give: its metadata, and the files that its build generates."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from patchbench import limits
from patchbench.errors import InputError
from patchbench.forge.discovery import metadata
from patchbench.forge.discovery.fetching import Checkout
from patchbench.forge.discovery.metadata import table
from patchbench.forge.discovery.tree import join, list_files
from patchbench.forge.packages.declared import Declared
from patchbench.tasks.task import Project
from patchbench.venvs import own
from patchbench.venvs.jailed_build import build_wheel
from patchbench.venvs.lock import OwnDistribution

# The build gets no version history, so the tools that would read one are told the version.
_VERSION_VARIABLES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION",
    "PDM_BUILD_SCM_VERSION",
    "PBR_VERSION",
    "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
)
_EXTRA = re.compile(r"""(\s+and\s+)?\bextra\s*==\s*['"]([^'"]+)['"](\s+and\s+)?""")
_SHARED_PACKAGE = re.compile(r"extend_path|declare_namespace")


@dataclass(frozen=True)
class Distribution:
    own: OwnDistribution
    declared: Declared
    generated: Mapping[str, bytes] = field(default_factory=dict)  # by their path in the project


def distribution_of(
    checkout: Checkout,
    project: Project,
    declared: Declared,
    python: str,
    announce: Callable[[str], None],
    *,
    build: bool = True,
    version: str = "",
) -> Distribution:
    """The project is built only if its files do not say it all. If that fails, they must do.

    `version` serves if neither its files nor its tags give one.
    """
    found = Distribution(_as_stated(checkout, declared, version), declared)
    if build and _needs_build(checkout.root):
        announce("building it, for its version, entry points and generated files")
        try:
            found = _as_built(checkout, project, found, python)
        except (InputError, zipfile.BadZipFile) as error:
            announce(f"going on with what its files state, since {error}")
    roots = project.settings.pythonpath
    modules = [name for name in project.top_level_names if _is_all_its_own(project, name)]
    return replace(found, own=replace(found.own, modules=tuple(modules), roots=roots))


def _needs_build(root: Path) -> bool:
    pyproject = metadata.read_toml(root / "pyproject.toml")
    project = table(pyproject, "project")
    if (root / "setup.py").is_file() or not project:
        return (root / "setup.py").is_file() or "build-system" in pyproject
    return bool(project.get("dynamic")) or "'hooks'" in str(table(pyproject, "tool", "hatch"))


def _as_stated(checkout: Checkout, declared: Declared, version: str) -> OwnDistribution:
    identity = metadata.identify(checkout.root)
    summary = table(metadata.read_toml(checkout.root / "pyproject.toml"), "project").get(
        "description"
    )
    fields = [("Summary", summary)] if isinstance(summary, str) else []
    fields += [("Requires-Python", declared.requires_python)] * bool(declared.requires_python)
    fields += [("Requires-Dist", line) for line in declared.runtime]
    version = identity.version or checkout.tagged_version or version
    return own.described(identity.name, version, metadata.entry_points(checkout.root), fields)


def _as_built(
    checkout: Checkout, project: Project, stated: Distribution, python: str
) -> Distribution:
    root = checkout.root
    paths, variables = list_files(root), dict.fromkeys(_VERSION_VARIABLES, stated.own.version)
    with tempfile.TemporaryDirectory(prefix="patchbench-wheel-") as scratch:
        archive = build_wheel(root, paths, python, Path(scratch), variables)
        with zipfile.ZipFile(archive) as wheel:
            if sum(entry.file_size for entry in wheel.infolist()) > limits.SDIST_BYTES:
                raise InputError("its wheel is too large to read")
            files = {name: wheel.read(name) for name in wheel.namelist() if name[-1:] != "/"}

    def info(name: str) -> str:
        found = (v for k, v in files.items() if re.fullmatch(rf"[^/]+\.dist-info/{name}", k))
        return next(found, b"").decode(errors="replace")

    built = own.from_metadata(info("METADATA"), info("entry_points.txt"))
    generated = {
        path: data
        for name, data in files.items()
        if (path := _place_of(name, project)) and path not in paths
    }
    return Distribution(built, _with_requirements(stated.declared, built), generated)


def _place_of(name: str, project: Project) -> str | None:
    """Where a file of the wheel belongs in the project, if it is inside one of its packages."""
    parts = name.split("/")
    if {"", ".", ".."} & set(parts) or name.endswith(".pyc"):
        return None
    for root in project.settings.pythonpath:
        if any(path.startswith(join(root, parts[0]) + "/") for path in project.reference):
            return join(root, name)
    return None


def _with_requirements(declared: Declared, built: OwnDistribution) -> Declared:
    """Add the requirements that only the build knew, as when setup.py computes them."""
    runtime, extras = list(declared.runtime), {k: list(v) for k, v in declared.extras.items()}
    for line in (value for name, value in built.metadata if name.lower() == "requires-dist"):
        extra = _EXTRA.search(line)
        plain = _EXTRA.sub(lambda m: " and " * bool(m[1] and m[3]), line).rstrip("; ")
        (extras.setdefault(extra[2], []) if extra else runtime).append(plain)
    return replace(declared, runtime=runtime, extras=extras)


def _is_all_its_own(project: Project, name: str) -> bool:
    """False for a namespace such as `zope`, which other distributions fill too."""
    for root in project.settings.pythonpath:
        for path in (join(root, f"{name}.py"), join(root, f"{name}/__init__.py")):
            if path in project.reference:
                plain = name.isascii() and name.isidentifier()
                return plain and not _SHARED_PACKAGE.search(project.reference[path])
    return False
