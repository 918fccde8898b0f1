"""Brings many instances into a tasks directory. The same call again adds only what is missing."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

from tqdm import tqdm

from patchbench.errors import InputError, PatchBenchError
from patchbench.forge.setups import Wishes
from patchbench.grading.grader import Grader
from patchbench.importers.history import batch
from patchbench.importers.history.batch import Dropped, Tally
from patchbench.importers.history.repository import Repository
from patchbench.importers.swebench.instances import ABSENT, SPLIT, make_task
from patchbench.importers.swebench.rows import Instance
from patchbench.tasks.index import list_tasks
from patchbench.tasks.task import Task, digest
from patchbench.text import one_line

_LEFT_OUT_NAMED = 3


class Importer:
    def __init__(self, grader: Grader, out: Path, repos: Path | None, wishes: Wishes) -> None:
        self._grader, self._out, self._repos, self._wishes = grader, out, repos, wishes
        self._journal = batch.open_journal(out / SPLIT, SPLIT)
        self._circumstances = batch.circumstances(wishes)
        self._present = list_tasks(out)
        self._repositories: dict[str, Repository | InputError] = {}
        self._opening = threading.Lock()

    def bring(self, instances: Sequence[Instance]) -> Tally:
        tally = Tally()
        with (
            tqdm(total=len(instances), unit="instance", leave=False, disable=None) as bar,
            closing(batch.in_order(self._grader, self._one, instances)) as results,
        ):
            for number, (instance, result) in enumerate(zip(instances, results, strict=True), 1):
                bar.update()
                label = f"[{number}/{len(instances)}] {instance.id}"
                if isinstance(result, Dropped):
                    tally.dropped[result.kind] += 1
                    batch.say(f"{label}: refused: {result}")
                elif result is None:
                    tally.old += 1
                else:
                    tally.new += 1
                    batch.say(f"{label}: {result}")
        return tally

    def _one(self, instance: Instance) -> str | Dropped | None:
        """What is to be said of a new task; None if it was there already."""
        row = digest(*map(str, astuple(instance)))
        if instance.id in self._present:
            same = self._present[instance.id][1].documents()[0].get("origin", {}).get("row") == row
            return None if same else Dropped("another task has its id", "choose another --out")
        key = f"{instance.id} {row[:10]} {self._circumstances}"
        if known := self._journal.get(key):
            return Dropped(*known)
        try:
            task = make_task(self._grader, instance, self._repository(instance.repo), self._wishes)
            task = replace(task, origin={**task.origin, "row": row})
            batch.save(task, self._out / SPLIT / instance.id, self._out)
        except Dropped as refusal:
            if refusal.lasting:
                self._journal.put(key, [refusal.kind, refusal.detail])
            return refusal
        except PatchBenchError as error:  # These may pass, and so are not remembered.
            return batch.passing_fault(error)
        return _described(task)

    def _repository(self, repo: str) -> Repository:
        with self._opening:
            if repo not in self._repositories:
                folder = self._repos / repo.replace("/", "__") if self._repos else None
                try:
                    if folder and folder.exists():
                        self._repositories[repo] = Repository(folder)
                    else:
                        batch.say(f"cloning {repo}, unless the cache has it")
                        url = f"https://github.com/{repo}.git"
                        self._repositories[repo] = Repository.cloned(url)
                except InputError as error:
                    self._repositories[repo] = error
            found = self._repositories[repo]
        if isinstance(found, InputError):
            raise Dropped("its repository cannot be had", str(found), lasting=False)
        return found


def _described(task: Task) -> str:
    record, failing = task.record, len(task.baseline.failing)
    text = f"Python {task.origin['python']}, {failing} of {len(record.checks)} tests fail at first"
    left_out = sorted(record.left_out.items(), key=lambda item: item[1] == ABSENT)
    if left_out:
        named = [
            f"{one_line(n, 120)} ({one_line(why, 120)})" for n, why in left_out[:_LEFT_OUT_NAMED]
        ]
        more = " and more, which `tasks show` lists" if left_out[_LEFT_OUT_NAMED:] else ""
        text += f"; {len(left_out)} left out: {', '.join(named)}{more}"
    return text
