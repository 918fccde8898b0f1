"""The files that an edit sees, and the paths that it may write."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from patchbench.edits.text import quote
from patchbench.edits.values import BadEdit

TESTBED = "/testbed/"
PATHS_NAMED = 8


def relative(name: str) -> str:
    """A path as an agent writes it, made relative to the project's folder if it lies there."""
    # On a host without namespaces, the shell's folder is a testbed/ somewhere under /tmp.
    if name.startswith("/") and TESTBED in f"{name}/":
        name = f"{name}/".partition(TESTBED)[2]
    return "/" * name.startswith("/") + "/".join(p for p in name.split("/") if p not in ("", "."))


@dataclass(frozen=True, slots=True)
class Scope:
    files: Mapping[str, str]
    sources: Collection[str]  # where an edit that names no path is looked for
    is_protected: Callable[[str], bool]
    is_litter: Callable[[str], bool] = lambda path: False
    rule: str = "Tests cannot be edited, and no file can be created, deleted or renamed"
    is_graded: bool = True

    def path(self, name: str | None) -> str:
        """The path in the project that `name` means. None means the only source."""
        if name is None:
            if len(self.sources) == 1:
                return next(iter(self.sources))
            raise self.refusal("This task has several source files, so the edit must name a path")
        path = relative(name)
        if not path or path.startswith("/") or ".." in path.split("/"):
            problem = "is not a source file of this task. Give a path in the project, with no '..'"
            raise self.refusal(f"{quote(name)} {problem}", name)
        return path

    def writable(self, name: str | None) -> str:
        path = self.path(name)
        if self.is_protected(path) and not self.is_litter(path):
            problem = f"{quote(path)} is not a source file of this task. {self.rule}"
            raise self.refusal(problem, path)
        return path

    def missing(self, path: str) -> BadEdit:
        return self.refusal(f"{quote(path)} is not a source file: there is no such file", path)

    def refusal(self, problem: str, name: str = "", ignored: Collection[str] = ()) -> BadEdit:
        """The problem, followed by the sources that `name` most likely meant."""
        basename = name.rpartition("/")[2]
        likely = sorted(self.sources, key=lambda path: (path.rpartition("/")[2] != basename, path))
        more = f" and {len(likely) - PATHS_NAMED} more" if len(likely) > PATHS_NAMED else ""
        listed = ", ".join(likely[:PATHS_NAMED]) + more
        return BadEdit(f"{problem}. You can edit: {listed}.", ignored)


def check_folders(changes: Mapping[str, str | None], files: Mapping[str, str]) -> None:
    if changes.keys() <= files.keys():
        return
    paths = {path for path, text in {**files, **changes}.items() if text is not None}
    for path in sorted(paths):
        folder = path
        while folder := folder.rpartition("/")[0]:
            if folder in paths:
                raise BadEdit(f"{quote(folder)} cannot be both a file and the folder of {path}.")
