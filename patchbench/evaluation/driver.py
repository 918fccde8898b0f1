"""Bringing a run's folder up to date."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from patchbench.evaluation.folder import Progress, RunFolder
from patchbench.evaluation.play import Player
from patchbench.evaluation.records import Episode
from patchbench.evaluation.threads import play_in_threads
from patchbench.limits import ERRORS_IN_A_ROW


def drive(folder: RunFolder, player: Player, concurrency: int) -> None:
    """Play what the folder still lacks.

    Raises:
        KeyboardInterrupt: after Ctrl-C, once the replies that were under way are stored.
    """
    jobs = folder.jobs()
    total = len(folder.plan.tasks) * folder.plan.settings.attempts
    stop, turn = threading.Event(), threading.Lock()
    errors = streak = 0

    def record(event: Progress | Episode) -> None:
        nonlocal errors, streak
        with turn:
            folder.append(event)
            if not isinstance(event, Episode):
                return
            errors += event.error is not None
            streak = streak + 1 if event.error else 0
            bar.set_postfix(solved=folder.solved, errors=errors, refresh=False)
            bar.update()
            if streak == ERRORS_IN_A_ROW:
                bar.write(f"Stopping, since {streak} episodes in a row had errors.", sys.stderr)
                stop.set()

    # In a log file each redraw is kept, so there are few.
    pace = 0.1 if sys.stderr.isatty() else 30
    bar = tqdm(total=total, initial=total - len(jobs), unit="episode", mininterval=pace)
    with bar, _stopping_on_interrupt(stop):
        play_in_threads(player, concurrency, jobs, record, stop)


@contextmanager
def _stopping_on_interrupt(stop: threading.Event) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        if interrupted:
            raise KeyboardInterrupt
        interrupted = True
        stop.set()
        print("\nWaiting for the replies under way. Ctrl-C again drops them.", file=sys.stderr)

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted:
        raise KeyboardInterrupt
