"""Makes many tasks at once, and keeps count of what became of each try."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from patchbench.errors import PatchBenchError, UnsoundTaskError
from patchbench.forge.journal import Journal
from patchbench.forge.setups import Wishes
from patchbench.grading.grader import Grader
from patchbench.importers.history import pythons
from patchbench.tasks import store
from patchbench.tasks.projects import write_project
from patchbench.tasks.task import Task, digest
from patchbench.text import one_line, printable

Item = TypeVar("Item")
Result = TypeVar("Result")
_AHEAD = 64  # items that may be started while the oldest is still under way


class Dropped(UnsoundTaskError):
    """`kind` is the same for all that were dropped for the same reason.

    One that is `lasting` is not tried again. The others are quick to find, or may pass.
    """

    def __init__(self, kind: str, detail: str = "", lasting: bool = True) -> None:
        super().__init__(f"{kind}: {detail}" if detail else kind)
        self.kind, self.detail, self.lasting = kind, detail, lasting


def passing_fault(error: PatchBenchError) -> Dropped:
    unsound = isinstance(error, UnsoundTaskError)
    kind = "no environment can be made for it" if unsound else "it cannot be run here"
    return Dropped(kind, one_line(str(error), 800), lasting=False)


@dataclass
class Tally:
    new: int = 0
    old: int = 0  # that were there already
    dropped: Counter[str] = field(default_factory=Counter)

    def reasons(self, verb: str) -> list[str]:
        return [f"{count:6} {verb}: {why}" for why, count in self.dropped.most_common()]


def in_order(
    grader: Grader, work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """A lazy parallel map. Closing it ends the runs that are under way."""
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(grader.workers)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            while len(running := [f for f in pending if not f.done()]) >= grader.workers:
                wait(running, return_when=FIRST_COMPLETED)
            while pending and (pending[0].done() or len(pending) > _AHEAD):
                yield pending.popleft().result()
        while pending:
            yield pending[0].result()
            pending.popleft()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while running := [future for future in pending if not future.done()]:
            grader.abandon(None)
            wait(running, timeout=0.05)


def open_journal(folder: Path, name: str) -> Journal:
    journal = Journal(folder, name, name="journal.jsonl")
    journal.put("for", name)  # With its journal in it, the folder is known to be ours.
    return journal


def circumstances(wishes: Wishes) -> str:
    """What was dropped is tried again once any of this has changed."""
    installed = list(pythons.nearest("3.8", ""))
    return digest(wishes.python, sorted(map(str, wishes.added)), installed)[:10]


def save(task: Task, folder: Path, directory: Path) -> None:
    write_project(folder, task.project, directory=directory)
    store.write_task(folder, task, folder)


def say(text: str) -> None:
    # Test names and errors are a stranger's text, which must not steer a terminal.
    tqdm.write(printable(text, keep=""), file=sys.stderr)
