"""An episode's files as a value: the task's own, and how they now differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from patchbench.errors import InputError
from patchbench.tasks.task import Changes, Task


@dataclass(frozen=True, eq=False)
class State(Mapping[str, str]):
    """Maps the path of every text file to its text. It shares the unchanged ones with the task."""

    task: Task
    changes: Changes = field(default_factory=dict)
    unreadable: frozenset[str] = frozenset()  # links, pipes, and changed files that are no text
    other_mode: frozenset[str] = frozenset()  # changed only in whether they can be executed

    def __getitem__(self, path: str) -> str:
        text = self.changes[path] if path in self.changes else self.original(path)
        if text is None or path in self.unreadable:
            raise KeyError(path)
        return text

    def __iter__(self) -> Iterator[str]:
        return self._present(self.task.project.readable)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(sorted({*self._present(self.task.project.support), *self.unreadable}))

    @cached_property
    def size(self) -> int:
        texts = sum(len(path) + len(text or "") for path, text in self.changes.items())
        return texts + sum(map(len, self.unreadable))

    def original(self, path: str) -> str | None:
        for texts in (self.task.bug, self.task.project.reference):
            if path in texts:
                return texts[path]
        return self.task.project.readable.get(path)

    def after(self, written: Changes) -> "State":
        changes = {**self.changes, **written}
        for path, text in written.items():
            is_binary = text is None and path in self.task.project.support
            if text == self.original(path) and not is_binary:
                del changes[path]
        return State(
            self.task, changes, self.unreadable - written.keys(), self.other_mode - written.keys()
        )

    def check_room_for(self, written: Changes) -> None:
        """Raises InputError if a new file and a folder would have the same name."""
        new = [path for path, text in written.items() if text is not None and path not in self]
        if not new:
            return
        files = {*self.paths, *new}
        folders = {path[:at] for path in files for at in _slashes(path)}
        for path in new:
            if path in folders:
                raise InputError(f"{path} is a folder, so no file can be written there.")
            for above in (path[:at] for at in _slashes(path)):
                if above in files and written.get(above, "") is not None:
                    raise InputError(f"{above} is not a folder, so {path} cannot be written.")

    def _present(self, support: Mapping[str, object]) -> Iterator[str]:
        known = {**support, **self.task.project.reference, **self.task.bug, **self.changes}
        return (p for p, held in known.items() if held is not None and p not in self.unreadable)


def _slashes(path: str) -> Iterator[int]:
    at = -1
    while (at := path.find("/", at + 1)) >= 0:
        yield at
