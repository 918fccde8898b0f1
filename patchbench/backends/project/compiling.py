"""Compiles what a project's runs need and the cache does not hold yet."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath
from posixpath import dirname

from patchbench.backends.compiled import (
    PROBES,
    CompiledProject,
    Files,
    compile_in,
    python_files,
    source_files,
    uses_of,
)
from patchbench.backends.interface import child_modules
from patchbench.backends.project.code_store import Code, CodeStore
from patchbench.backends.project.starter import Starter
from patchbench.errors import NoPytestError
from patchbench.tasks.task import Project, digest

_IMPORT = re.compile(
    r"^[ \t]*+(?:from ([\w.]++) import (\([^)]*+|.*+)|import (.*+)|pytest_plugins\b([^\])]*+))",
    re.MULTILINE,
)


class ProjectCompiler:
    def __init__(self, starter: Starter) -> None:
        self._project, self._take, self._off = starter.project, starter.child, starter.off
        python = starter.venv.interpreter_paths[0]
        self._python = digest(python, child_modules()["<child>/compiler.py"])

    def compile(self, with_digests: bool) -> CompiledProject:
        project, settings = self._project, self._project.settings
        own = _data(self._sources(child_modules(), False, {}))
        sources = self._sources(source_files(project), with_digests, own)
        support = _used_by(settings.tests, python_files(project.support))
        overlaid = python_files({**project.support, **project.hidden})
        hidden = _used_by([*settings.hidden_tests, *(support.keys() & project.hidden)], overlaid)
        hidden = dict(hidden.items() - support.items())
        probes = {PROBES: project.probes.encode()} if project.probes else {}
        # Where pytest is the project, it rewrites its tests itself, in a way that a patch changes.
        groups = (
            [{}, {}, probes] if "_pytest" in project.top_level_names else [support, hidden, probes]
        )
        try:
            tests = self._tests(groups, {}, own)
        except NoPytestError:  # pytest imports the project, or is the project.
            tests = self._tests(groups, _importable(project), own)
        digests = {unit: d for code in sources.values() for unit, d in (code.digests or {}).items()}
        code, uses = tests[2].get(PROBES), uses_of(support, hidden)
        return CompiledProject(_data(sources), tests[0], tests[1], code, digests, uses, own)

    def _sources(self, files: Files, with_digests: bool, own: Files) -> dict[str, Code]:
        """No package runs in the child that compiles these, so every project can share them."""
        store = CodeStore(self._python)
        found = {
            path: code
            for path, data in files.items()
            if (code := store.get(path, data)) and not (with_digests and code.digests is None)
        }
        if missing := {path: data for path, data in files.items() if path not in found}:
            worker = self._take(own, {} if own else child_modules(), bare=True)
            [made], digests = compile_in(worker, self._off, missing, [], digest=with_digests)
            by_path: defaultdict[str, dict[str, str]] = defaultdict(dict)
            for unit, value in digests.items():
                by_path[unit.partition("::")[0]][unit] = value
            for path, data in missing.items():
                found[path] = Code(made.get(path, b""), by_path[path] if with_digests else None)
                store.put(path, data, found[path])
        return found

    def _tests(self, groups: Sequence[Files], given: Files, own: Files) -> list[Files]:
        project = self._project
        assert project.lock
        store = CodeStore(digest(self._python, child_modules(), project.lock.packages, given))
        found = [{p: code for p, data in g.items() if (code := store.get(p, data))} for g in groups]
        missing = [
            {path: data for path, data in group.items() if path not in known}
            for group, known in zip(groups, found, strict=True)
        ]
        if any(missing):
            roots, worker = project.settings.pythonpath, self._take(own)
            new, _ = compile_in(worker, self._off, {}, missing, files=given, pythonpath=roots)
            for group, made, known in zip(missing, new[1:], found, strict=True):
                for path, data in group.items():
                    known[path] = Code(made.get(path, b""))
                    store.put(path, data, known[path])
        return list(map(_data, found))


def _importable(project: Project) -> Files:
    """The sources, and what lies beside them, such as a generated version file."""
    sources = source_files(project)
    folders = set(map(dirname, sources))
    return {p: data for p, data in project.support.items() if dirname(p) in folders} | sources


def _data(files: dict[str, Code]) -> Files:
    return {path: code.data for path, code in files.items() if code.data}


def _used_by(tests: Collection[str], files: Files) -> dict[str, bytes]:
    """The test files, their conftest.py files, and those among `files` that any of them imports.

    A large repository has thousands of other test files, and rewriting them would take minutes.
    """
    used: dict[str, bytes] = {}
    pending = [*tests]
    for path in pending:
        if path in files and path not in used:
            used[path] = files[path]
            pending += _imported_by(path, files[path].decode(errors="replace"))
    return used


def _imported_by(path: str, text: str) -> Iterator[str]:
    """Every path that its imports could mean, since any folder above it may be on the path."""
    modules = {"conftest"}
    for package, names, *others in _IMPORT.findall(text):
        modules |= {f"{package}.{name}" for name in ["", *re.findall(r"\w+", names)]}
        modules.update(re.findall(r"[\w.]+", " ".join(others)))
    stems = {module.strip(".").replace(".", "/") for module in modules} - {""}
    for folder in map(str, PurePosixPath(path).parents):
        for stem in stems if folder == "." else (f"{folder}/{stem}" for stem in stems):
            yield from (f"{stem}.py", f"{stem}/__init__.py")
