"""Who is graded next.

Clients take turns at `workers` places. A patch that proves slow moves to a slow lane and gives its
place up, and no client may fill more than half of that lane. A sleeping patch costs no CPU, so it
moves sooner, and to a wider lane. So sleepers and endless loops cannot keep the others waiting.
"""

import threading
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from patchbench.backends.interface import OnTick

SLOW_SECONDS = 0.25
SLOW_PLACES_A_WORKER = 8
SLEEPING_PLACES_A_WORKER = 32
CLIENT_PLACES_A_WORKER = 4


class Abandoned(Exception):
    """The client no longer wants the verdict."""


@dataclass(eq=False, slots=True)
class _Ticket:
    client: Hashable
    called: threading.Event = field(default_factory=threading.Event)
    anonymous: bool = False  # It takes turns as a client of its own.
    lane: str | None = None  # None while it waits
    abandoned: bool = False


class FairQueue:
    def __init__(self, workers: int, slow_lane: bool = True) -> None:
        self.slow_places = SLOW_PLACES_A_WORKER * workers * slow_lane
        self.sleeping_places = SLEEPING_PLACES_A_WORKER * workers * slow_lane
        self.client_places = CLIENT_PLACES_A_WORKER * workers
        self._free = {"first": workers, "slow": self.slow_places, "sleeping": self.sleeping_places}
        self._lock = threading.Lock()
        self._queues: dict[Hashable, deque[_Ticket]] = {}  # in the order of their turns
        self._running: Counter[Hashable] = Counter()
        self._tickets: set[_Ticket] = set()
        self.waiting = 0

    @property
    def running(self) -> int:
        return len(self._tickets) - self.waiting

    @contextmanager
    def admit(self, client: Hashable) -> Iterator[OnTick]:
        """Wait for a place. Yields a function to call now and then while the patch runs."""
        ticket = _Ticket(object(), anonymous=True) if client is None else _Ticket(client)
        with self._lock:
            self._queues.setdefault(ticket.client, deque()).append(ticket)
            self._tickets.add(ticket)
            self.waiting += 1
            self._call_next()
        try:
            ticket.called.wait()
            if ticket.abandoned:
                raise Abandoned
            yield partial(self._note, ticket)
        finally:
            with self._lock:
                self._leave(ticket)
                self._call_next()

    def abandon(self, client: Hashable) -> None:
        """Have each of the client's patches, waiting or running, raise Abandoned."""
        with self._lock:
            for ticket in self._tickets:
                if (None if ticket.anonymous else ticket.client) == client:
                    ticket.abandoned = True
                    ticket.called.set()

    def _note(self, ticket: _Ticket, seconds: float, asleep: bool = False) -> None:
        if ticket.abandoned:
            raise Abandoned
        with self._lock:
            for lane, is_due in (("sleeping", asleep), ("slow", seconds > SLOW_SECONDS)):
                if is_due and ticket.lane == "first" and self._free[lane]:
                    ticket.lane = lane
                    self._free[lane] -= 1
                    self._free["first"] += 1
                    self._call_next()

    def _leave(self, ticket: _Ticket) -> None:
        self._tickets.remove(ticket)
        if ticket.lane is None:  # interrupted while it waited
            self.waiting -= 1
            self._queues[ticket.client].remove(ticket)
            if not self._queues[ticket.client]:
                del self._queues[ticket.client]
            return
        self._free[ticket.lane] += 1
        self._running[ticket.client] -= 1
        if not self._running[ticket.client]:
            del self._running[ticket.client]

    def _call_next(self) -> None:
        while self._free["first"]:
            due = (q for c, q in self._queues.items() if self._running[c] < self.client_places)
            queue = next(due, None)
            if queue is None:
                return
            ticket = queue.popleft()
            del self._queues[ticket.client]
            if queue:
                self._queues[ticket.client] = queue
            self._free["first"] -= 1
            self.waiting -= 1
            self._running[ticket.client] += 1
            ticket.lane = "first"
            ticket.called.set()
