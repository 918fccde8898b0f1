"""A command ends once nobody waits for its answer."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from starlette.requests import Request

from patchbench.limits import ABANDONED_SECONDS
from patchbench.service.admission import Admission
from patchbench.service.slot import EpisodeSlot

# Returns when the client has disconnected.
Departure = Callable[[], Coroutine[Any, Any, None]]
CHECK_SECONDS = 0.25


def departure_of(request: Request) -> Departure:
    async def departure() -> None:
        await request.receive()  # Once the body is read, the next message is the client leaving.

    return departure


@contextmanager
def waiting(slot: EpisodeSlot, request_id: str | None, departure: Departure) -> Iterator[None]:
    """Count a client among those who wait for a command, for as long as it stays connected."""
    left = asyncio.ensure_future(departure())
    slot.waiters[left] = request_id
    try:
        yield
    finally:
        del slot.waiters[left]
        left.cancel()


@contextmanager
def while_wanted(slot: EpisodeSlot, request_id: str | None, admission: Admission) -> Iterator[None]:
    """Interrupt the slot's command if its client leaves, or if the server is shutting down.

    A client that gave a `request_id` gets a little time to come back with a repeat.
    """

    async def watch() -> None:
        unwanted = 0.0
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            wanted = any(
                waiter == request_id and not left.done() for left, waiter in slot.waiters.items()
            )
            unwanted = 0.0 if wanted and not admission.closing else unwanted + CHECK_SECONDS
            if unwanted > (ABANDONED_SECONDS if request_id or wanted else 0):
                slot.env.interrupt()  # Again and again, since the command may not have begun.

    watcher = asyncio.ensure_future(watch())
    try:
        yield
    finally:
        watcher.cancel()
