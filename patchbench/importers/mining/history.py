"""Walks a repository's history, newest first. The same call again goes on where it stopped."""

import os
import re
from collections import Counter
from contextlib import closing
from datetime import date
from pathlib import Path

from tqdm import tqdm

from patchbench.errors import InputError, PatchBenchError
from patchbench.forge.discovery import git
from patchbench.forge.setups import Wishes
from patchbench.grading.grader import Grader
from patchbench.importers.history import batch
from patchbench.importers.history.batch import Dropped, Tally
from patchbench.importers.history.repository import Commit, Repository
from patchbench.importers.mining.candidates import changes_both, read_candidate
from patchbench.importers.mining.commits import CommitMiner
from patchbench.tasks.location import TASK
from patchbench.tasks.task import Task


def open_repository(source: str) -> tuple[Repository, str, str]:
    """The repository, the commit to start from, and the program's name."""
    if Path(source).is_dir():
        repository, head = Repository(Path(source).resolve()), "HEAD"
        name = git.name_of(os.path.abspath(source).removesuffix("/.git"))
    elif git.URL.fullmatch(source):
        url, head = git.split_revision(source)
        repository, name = Repository.cloned(url), git.name_of(url)
    else:
        raise InputError(f"{git.public(source)!r} is neither a git folder nor a git URL.")
    if not repository.has(f"{head}^{{commit}}"):
        raise InputError(f"{git.public(source)} has no commit {head}.")
    program = re.sub(r"[^a-z0-9_]+", "-", name.rpartition("__")[2].lower()).strip("-_")[:40]
    return repository, head, program or "project"


class HistoryMiner:
    def __init__(self, grader: Grader, source: str, out: Path, wishes: Wishes) -> None:
        self._grader, self._out = grader, out
        self._repository, self._head, self.program = open_repository(source)
        self._miner = CommitMiner(grader, self._repository, self.program, wishes)
        self._folder = out / f"{self.program}-mined"
        self._journal = batch.open_journal(self._folder, f"mined {self.program}")
        self._circumstances = batch.circumstances(wishes)

    def mine(self, count: int, since: date | None) -> Tally:
        """Make the folder hold the newest `count` tasks."""
        commits = list(self._repository.commits(self._head, since))
        both = list(filter(changes_both, commits))
        tally, ids, told = Tally(), set(), set()
        tally.dropped += Counter(
            {"it does not change both code and tests": len(commits) - len(both)}
        )
        batch.say(f"{self.program}: {len(both)} of {len(commits)} commits change code and tests")
        with (
            tqdm(
                desc=self.program, total=len(both), unit="commit", leave=False, disable=None
            ) as bar,
            closing(batch.in_order(self._grader, self._one, both)) as results,
        ):
            for number, (commit, result) in enumerate(zip(both, results, strict=True), 1):
                bar.update()
                name = result.id if isinstance(result, Task) else result
                if name in ids:  # as when a change was reverted and made again
                    name = Dropped("it is the same as another task")
                if isinstance(name, Dropped):
                    tally.dropped[name.kind] += 1
                    if name.detail and name.kind not in told:
                        told.add(name.kind)
                        batch.say(f"{self.program}: dropped {commit.hash[:10]}, since {name}")
                    continue
                ids.add(name)
                if isinstance(result, Task):
                    batch.save(result, self._folder / name, self._out)
                    self._journal.put(commit.hash, name)
                    tally.new += 1
                    batch.say(f"{self.program}: [{number}/{len(both)}] task {len(ids)} is {name}")
                else:
                    tally.old += 1
                if len(ids) == count:
                    break
        return tally

    def _one(self, commit: Commit) -> Task | str | Dropped:
        """A new task, the id of a stored one, or why there is none."""
        name, key = self._journal.get(commit.hash), f"{commit.hash} {self._circumstances}"
        if name and (self._folder / name / TASK).is_file():
            return str(name)
        if known := self._journal.get(key):
            return Dropped(*known)
        try:
            return self._miner.task_of(read_candidate(self._repository, commit))
        except Dropped as reason:
            self._journal.put(key, [reason.kind, reason.detail])
            return reason
        except PatchBenchError as error:  # These may pass, and so are not remembered.
            return batch.passing_fault(error)
