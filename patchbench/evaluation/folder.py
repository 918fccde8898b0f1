"""A run on disk: run.json, written once, and two logs that are only ever appended to."""

import fcntl
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from io import FileIO
from itertools import count, takewhile
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from patchbench import __version__
from patchbench.errors import InputError
from patchbench.evaluation.records import (
    FORMATS,
    Episode,
    Job,
    PaidReply,
    Plan,
    Reply,
    Run,
    ToldTurn,
)

PLAN = "run.json"
EPISODES = "episodes.jsonl"
REPLIES = "replies.jsonl"

T = TypeVar("T")
Progress = PaidReply | ToldTurn  # of an episode that is under way
_PLAN, _EPISODE = TypeAdapter(Plan), TypeAdapter(Episode)
_PROGRESS: TypeAdapter[Progress] = TypeAdapter(Progress)


class UnwritableError(Exception):
    """Not a PatchBenchError, which the agent loop would put down to one episode and go on."""


def read_run(folder: str | os.PathLike[str]) -> Run:
    """The run as it stands. Safe while it is being played, and changes nothing."""
    path = Path(folder)
    if not os.path.isfile(path / PLAN):
        raise InputError(f"{path} holds no {PLAN}; name a folder made by `patchbench eval --out`")
    try:
        plan = _parse(_PLAN, (path / PLAN).read_bytes(), str(path / PLAN))
        latest: dict[tuple[str, int], Episode] = {}
        for episode in _read_log(_EPISODE, path / EPISODES):
            key = episode.task_id, episode.attempt
            if key not in latest or latest[key].error:
                latest[key] = episode
    except OSError as error:
        raise InputError(f"cannot read the run in {path}: {error.strerror}") from None
    return Run(plan, tuple(latest[key] for key in _keys(plan) if key in latest))


def _keys(plan: Plan) -> list[tuple[str, int]]:
    # Every task's first attempt comes first, so that half a run is still a broad one.
    return [(task.id, attempt) for attempt in range(plan.settings.attempts) for task in plan.tasks]


def _parse(kind: TypeAdapter[T], data: bytes, where: str) -> T:
    try:
        fields = json.loads(data)
        version = fields["format"]
        if version in FORMATS:
            return kind.validate_python(fields)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{where} is damaged; restore it, or delete it and resume") from None
    raise InputError(
        f"{where} has format {version!r:.20} and this PatchBench reads up to {FORMATS[-1]}; use "
        "the version that wrote it"
    )


def _is_torn(line: bytes) -> bool:
    """Whether a line is the start of a record that a crash cut short."""
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _read_log(kind: TypeAdapter[T], path: Path) -> Iterator[T]:
    if path.exists():
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip(b"\xef\xbb\xbf \t\r\n") and not _is_torn(line):
                    yield _parse(kind, line, f"line {number} of {path}")


def _mend_tail(path: Path) -> None:
    with path.open("r+b") as file:
        last = b""
        for last in file:  # noqa: B007
            pass
        if _is_torn(last):
            file.truncate(file.tell() - len(last))
        elif not last.endswith(b"\n"):
            file.write(b"\n")


class RunFolder:
    """The one writer of a run. `append` is not thread-safe; get one from `open_folder`."""

    def __init__(self, path: Path, plan: Plan, episodes: FileIO, replies: FileIO) -> None:
        self.plan = plan
        self._path = path
        self._episodes, self._replies = episodes, replies
        self._failure: str | None = None
        finished = (episode for episode in read_run(path).episodes if not episode.error)
        self._solved = {(e.task_id, e.attempt): e.solved for e in finished}
        self._paid: defaultdict[tuple[str, int], dict[int, Reply]] = defaultdict(dict)
        self._told: defaultdict[tuple[str, int], dict[int, ToldTurn]] = defaultdict(dict)
        for note in _read_log(_PROGRESS, path / REPLIES):
            if (key := (note.task_id, note.attempt)) in self._solved:
                continue
            if isinstance(note, PaidReply):
                self._paid[key][note.number] = note.reply
            else:
                self._told[key][note.number] = note

    @property
    def solved(self) -> int:
        return sum(self._solved.values())

    def jobs(self) -> list[Job]:
        """The episodes that were never finished, or ended in an error."""
        fingerprints = {task.id: task.fingerprint for task in self.plan.tasks}
        return [
            Job(*key, _unbroken(self._paid[key]), fingerprints[key[0]], _unbroken(self._told[key]))
            for key in _keys(self.plan)
            if key not in self._solved
        ]

    def append(self, event: Progress | Episode) -> None:
        """Return once the record is on disk."""
        # After a failed write, a further one would bury the torn line in the middle of the log.
        if self._failure is None:
            try:
                log = self._episodes if isinstance(event, Episode) else self._replies
                fields = {"format": self.plan.settings.format, **asdict(event)}
                _write(log, json.dumps(fields) + "\n")
            except OSError as error:
                self._failure = error.strerror or str(error)
        if self._failure is not None:
            raise UnwritableError(self._failure)
        if isinstance(event, Episode) and not event.error:
            self._solved[event.task_id, event.attempt] = event.solved


def _unbroken(numbered: dict[int, T]) -> tuple[T, ...]:
    return tuple(numbered[number] for number in takewhile(numbered.__contains__, count()))


def _write(file: FileIO, text: str) -> None:
    data = memoryview(text.encode())
    while data:
        data = data[file.write(data) :]
    os.fsync(file.fileno())


@contextmanager
def open_folder(folder: str | os.PathLike[str], plan: Plan) -> Iterator[RunFolder]:
    """Start a run in `folder`, or take up the one there if its plan is the same."""
    path = Path(folder)
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            episodes = stack.enter_context(FileIO(path / EPISODES, "a"))
            # The kernel drops this lock when the process dies, so a crash leaves none behind.
            fcntl.flock(episodes, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _settle_plan(path, plan)
            replies = stack.enter_context(FileIO(path / REPLIES, "a"))
            run = RunFolder(path, plan, episodes, replies)
            _mend_tail(path / EPISODES)
            _mend_tail(path / REPLIES)
        except BlockingIOError:
            raise InputError(
                f"another `patchbench eval` is using {path}; wait for it, or choose another --out"
            ) from None
        except OSError as error:
            raise InputError(
                f"cannot keep a run in {path} ({error.strerror}); choose another --out"
            ) from None
        try:
            yield run
        except UnwritableError as error:
            raise InputError(
                f"cannot write to {path} ({error}); mend that, then repeat the command to resume"
            ) from None
        if not run.jobs():
            (path / REPLIES).unlink(missing_ok=True)  # Each reply is now in its episode.


def _settle_plan(path: Path, plan: Plan) -> None:
    if (path / PLAN).exists():
        if change := _difference(_parse(_PLAN, (path / PLAN).read_bytes(), str(path / PLAN)), plan):
            raise InputError(
                f"the run in {path} has other settings ({change}); repeat its command to resume "
                "it, or choose another --out"
            )
        return
    if any(log.exists() and log.stat().st_size for log in (path / EPISODES, path / REPLIES)):
        raise InputError(f"{path} holds results but no {PLAN}; choose another --out")
    fields = {"format": plan.settings.format, "patchbench": __version__, **asdict(plan)}
    with FileIO(draft := path / f"{PLAN}.new", "w") as file:
        _write(file, json.dumps(fields, indent=1) + "\n")
    draft.replace(path / PLAN)


def _difference(stored: Plan, asked: Plan) -> str | None:
    then, now = asdict(stored.settings), asdict(asked.settings)
    if name := next((name for name in now if then[name] != now[name]), None):
        if name == "predictions" and then[name] and now[name]:
            return "the predictions have changed since"
        return f"{name.replace('_', '-')} was {then[name]!r} and is now {now[name]!r}"
    before, after = ({task.id: task.fingerprint for task in p.tasks} for p in (stored, asked))
    if odd := sorted(before.keys() ^ after.keys()):
        return f"it {'has' if odd[0] in before else 'lacks'} the task {odd[0]!r}"
    changed = [task for task in before if before[task] != after[task]]
    return f"the task {changed[0]!r} has changed since" if changed else None
