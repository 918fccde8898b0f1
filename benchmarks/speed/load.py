"""A trainer's load: many clients at once, every reward checked, memory watched."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

from memory import mebibytes
from players import Http, Socket, remote_step, serve
from workload import Workload, table

CLIENTS, STEPS = 256, 20_000
WARM_UP = 0.1  # of the run


def run(work: Workload) -> None:
    tickets, samples = count(), []

    def play(client: Http | Socket) -> int:
        done = 0
        while next(tickets) < STEPS:
            remote_step(client, work, "mixed")  # Raises on any error or wrong reward.
            done += 1
        return done

    with serve() as server, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [Http(server) if number % 2 else Socket(server) for number in range(CLIENTS)]
        started = time.perf_counter()
        futures = [pool.submit(play, client) for client in clients]
        while wait(futures, timeout=1).not_done:
            samples.append(mebibytes(server.pid))
        steps = [future.result() for future in futures]
        seconds = time.perf_counter() - started
    tenth = int(len(samples) * WARM_UP)
    early, late = statistics.median(samples[tenth : 2 * tenth]), statistics.median(samples[-tenth:])
    rows = [
        ["Steps, all with the right reward", f"{sum(steps)}"],
        ["Steps a second", f"{sum(steps) / seconds:.0f}"],
        ["Fewest and most steps of one client", f"{min(steps)}, {max(steps)}"],
        ["MiB after warm-up, and at the end", f"{early:.0f}, {late:.0f} ({late / early - 1:+.1%})"],
        ["Most MiB", f"{max(samples):.0f}"],
    ]
    table(f"{CLIENTS} clients, half HTTP and half WebSocket", ["", ""], rows)
