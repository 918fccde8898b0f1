"""Who is graded next.

Clients take turns at `workers` places. A patch that proves slow moves to a slow lane and gives its
place up, and no client may fill more than half of that lane. So one client's sleepers and endless
loops cannot keep the others waiting.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

SLOW_SECONDS = 0.25
SLOW_PLACES_A_WORKER = 8
CLIENT_PLACES_A_WORKER = 4


class Abandoned(Exception):
    """The client no longer wants the verdict."""


@dataclass(eq=False, slots=True)
class _Ticket:
    client: Hashable
    called: threading.Event = field(default_factory=threading.Event)
    anonymous: bool = False  # It takes turns as a client of its own.
    slow: bool = False
    placed: bool = False
    abandoned: bool = False


class FairQueue:
    def __init__(self, workers: int, slow_lane: bool = True) -> None:
        self.slow_places = SLOW_PLACES_A_WORKER * workers * slow_lane
        self.client_places = CLIENT_PLACES_A_WORKER * workers
        self._free, self._free_slow = workers, self.slow_places
        self._lock = threading.Lock()
        self._queues: dict[Hashable, deque[_Ticket]] = {}  # in the order of their turns
        self._running: Counter[Hashable] = Counter()
        self._tickets: set[_Ticket] = set()
        self.waiting = 0

    @property
    def running(self) -> int:
        return len(self._tickets) - self.waiting

    @contextmanager
    def admit(self, client: Hashable) -> Iterator[Callable[[float], None]]:
        """Wait for a place. Yields a function to call now and then with the seconds used."""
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
            yield lambda seconds: self._note(ticket, seconds)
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

    def _note(self, ticket: _Ticket, seconds: float) -> None:
        if ticket.abandoned:
            raise Abandoned
        with self._lock:
            if seconds > SLOW_SECONDS and not ticket.slow and self._free_slow:
                ticket.slow = True
                self._free_slow -= 1
                self._free += 1
                self._call_next()

    def _leave(self, ticket: _Ticket) -> None:
        self._tickets.remove(ticket)
        if not ticket.placed:  # interrupted while it waited
            self.waiting -= 1
            self._queues[ticket.client].remove(ticket)
            if not self._queues[ticket.client]:
                del self._queues[ticket.client]
            return
        if ticket.slow:
            self._free_slow += 1
        else:
            self._free += 1
        self._running[ticket.client] -= 1
        if not self._running[ticket.client]:
            del self._running[ticket.client]

    def _call_next(self) -> None:
        while self._free:
            due = (q for c, q in self._queues.items() if self._running[c] < self.client_places)
            queue = next(due, None)
            if queue is None:
                return
            ticket = queue.popleft()
            del self._queues[ticket.client]
            if queue:
                self._queues[ticket.client] = queue
            self._free -= 1
            self.waiting -= 1
            self._running[ticket.client] += 1
            ticket.placed = True
            ticket.called.set()
