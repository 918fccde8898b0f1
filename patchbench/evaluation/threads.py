"""Playing many jobs at once in this process."""

import threading
from collections import deque
from collections.abc import Callable, Sequence

from patchbench.evaluation.chat import Stopped
from patchbench.evaluation.folder import Progress
from patchbench.evaluation.play import Player, play
from patchbench.evaluation.records import Episode, Job


def play_in_threads(
    player: Player,
    concurrency: int,
    jobs: Sequence[Job],
    record: Callable[[Progress | Episode], None],
    stop: threading.Event,
) -> None:
    """Pass each episode's progress and its end to `record`. After `stop`, start nothing new."""
    waiting = deque(jobs)
    failures: list[Exception] = []

    def work() -> None:
        try:
            while not stop.is_set():
                try:
                    job = waiting.popleft()
                except IndexError:
                    return
                record(play(player, job, on_reply=record, stop=stop, on_told=record))
        except Stopped:
            return
        except Exception as failure:
            failures.append(failure)
            stop.set()

    # Daemons rather than an executor, which would hold the process until a stuck request ends.
    threads = [threading.Thread(target=work, daemon=True) for _ in jobs[:concurrency]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]
