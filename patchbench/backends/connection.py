"""The grader's handle on one child. Whatever comes from it is untrusted."""

import json
import os
import select
import signal
import socket
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from patchbench import limits
from patchbench.backends import host_faults
from patchbench.backends.child.channel import RING_BYTES, pack
from patchbench.backends.interface import OnTick
from patchbench.confinement.watchdog import Usage
from patchbench.errors import SandboxError

TICK_SECONDS = 0.02
QUIET_TICKS = 10
ASLEEP_TICK_SECONDS = 0.1  # Looking at many sleepers would slow the steps of others.
ASLEEP_SHARE = 0.1  # of a tick: a child that wanted a CPU for less than this has slept
# Waiting for a CPU is not the patch's doing, but it cannot be allowed to go on for ever.
MAX_QUEUED_FACTOR = 8
_CHUNK_BYTES = 1 << 16
_decode = json.JSONDecoder().raw_decode
# No SIGPIPE, even in a host that has restored its default.
_QUIETLY = getattr(socket, "MSG_NOSIGNAL", 0)


class Overrun(Exception):
    """A check or the import used up its CPU time."""


class OutOfTime(Exception):
    """The patch used up its wall time."""


class Crash(Exception):
    """The patch ended its process, or was ended for passing a limit."""


class Death(Crash):
    """The process ended, which something outside may have caused."""


@dataclass(slots=True)
class Clock:
    """The wall time of one job, over all the children that it takes."""

    allowed: float
    on_tick: OnTick
    stalls: bool = False  # whether a check may wait only as long as it may compute
    started: float = 0.0
    queued: float = 0.0

    def start(self) -> None:
        self.started = self.started or time.monotonic()

    @property
    def used(self) -> float:
        return time.monotonic() - self.started - min(self.queued, MAX_QUEUED_FACTOR * self.allowed)

    def check(self, asleep: bool) -> None:
        self.on_tick(time.monotonic() - self.started, asleep)
        if self.used > self.allowed:
            raise OutOfTime


class Process(Protocol):
    """A child as its backend sees it. `pid` is the one that the child gave for itself."""

    folder: str  # where the project's files lie
    disk: str  # a folder on the same disk, which outlives the child
    tick: float  # seconds between two looks at it
    cpu_grace: float  # how far past its limit a check gets before the watchdog steps in

    def usage(self, pid: int) -> Usage: ...

    def breach(self, pid: int, used: Usage, given: tuple[int, int]) -> str | None:
        """The limit that it is over, beyond the files and the bytes that it was `given`."""

    def end(self) -> int | str:
        """Kill it if it lives. Return its exit code, or the limit for which it was ended."""

    def close(self) -> None:
        """Have it killed and its folder removed."""

    def disown(self) -> None: ...


class Connection:
    def __init__(self, start: Callable[[int, int], Process], preamble: object = None) -> None:
        """`start` is lent the child's ends of the command socket and of the event pipe.

        A `preamble` goes ahead of the first command.
        """
        self._commands, commands = socket.socketpair()
        with commands:
            # The host may have set a default timeout, which would make the child's end not block.
            commands.setblocking(True)
            self._commands.setblocking(False)
            reading, writing = os.pipe()
            os.set_blocking(reading, False)
            self._pipe, self._events = open(reading, "rb", buffering=0), reading  # noqa: SIM115
            try:
                self.process = start(commands.fileno(), writing)
            except BaseException:
                self._hang_up()
                raise
            finally:
                os.close(writing)
        self._pending: deque[list[Any]] = deque()
        self._partial: list[bytes] = []
        self._outbox: deque[memoryview] = deque()
        if preamble is not None:
            self._outbox.extend(map(memoryview, pack(preamble)))
        self._received = 0
        self._pid = 0
        self._ended = self._heard = False
        self._seen = Usage()
        self._marks: tuple[float, float] | None = None  # CPU and wall time since the last event
        self._given: dict[str, int] = {}  # the size of each file
        self._inspected_at, self._quiet_ticks = 0.0, 0

    def begin(self, clock: Clock, off: Collection[str], report_bytes: int) -> str:
        """Put the child on `clock`. Return the token that its events must carry."""
        self._clock, self._off, self._report_bytes = clock, off, report_bytes
        clock.start()
        self._next_tick = time.monotonic() + self.process.tick
        self._poll = select.poll()
        self._poll.register(self._commands, select.POLLIN)
        self._token = "" if "token" in off else os.urandom(12).hex()
        return self._token

    def send(self, command: str, **arguments: Any) -> None:
        self._given |= {path: len(data) for path, data in arguments.get("files", {}).items()}
        self._outbox.extend(map(memoryview, pack((command, arguments))))
        self._flush()

    def deliver(self) -> None:
        """Wait a moment for a child that has run no patch yet to take all that was sent."""
        while self._outbox and self._poll.poll(TICK_SECONDS * 1000) and self._flush():
            pass

    def _flush(self) -> bool:
        """Return whether the child took any. Never blocks: a patch could keep it from reading."""
        outbox, sent = self._outbox, 0
        try:
            sent = left = self._commands.sendmsg(outbox, (), _QUIETLY)
            while outbox and left >= len(outbox[0]):
                left -= len(outbox.popleft())
            if left:
                outbox[0] = outbox[0][left:]
        except BlockingIOError:
            pass
        except OSError:
            outbox.clear()  # It has ended, as `receive` will find.
        self._poll.modify(self._commands, select.POLLIN | (select.POLLOUT if outbox else 0))
        return sent > 0

    def receive(self, cpu: float) -> list[Any]:
        """The next event, for which the child may use `cpu` seconds."""
        while not self._pending:
            if self._ended:
                raise self._cause_of_death()
            if time.monotonic() >= self._next_tick:
                self._watch(cpu)
            self._wait()
        self._marks = None
        event = self._pending.popleft()
        if not self._pid:  # The first event comes before the patch has run.
            self._pid = event[1]
            return self.receive(cpu)
        return event

    def _wait(self) -> None:
        ready = dict(self._poll.poll(max(0, self._next_tick - time.monotonic()) * 1000))
        self._heard = bool(ready)
        if self._outbox:
            self._flush()
        if ready.get(self._commands.fileno(), 0) & ~select.POLLOUT:
            self._read(self._commands.fileno())
        while len(chunk := self._read(self._events)) > 0:
            self._parse(chunk)
            if len(chunk) > 2 * RING_BYTES:  # It may write without ringing, and must not block.
                self._poll.register(self._events, select.POLLIN)
            if len(chunk) < _CHUNK_BYTES and not self._ended:
                break

    def _read(self, fd: int) -> bytes:
        try:
            chunk = os.read(fd, _CHUNK_BYTES)
        except BlockingIOError:
            return b""
        except OSError:
            chunk = b""
        self._ended |= not chunk
        self._received += len(chunk)
        if self._received > self._report_bytes and "output" not in self._off:
            raise Crash(f"it sent the grader more than {self._report_bytes // limits.MIB} MiB")
        return chunk

    def _parse(self, chunk: bytes) -> None:
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            text = b"".join([b"\n", *self._partial, whole]).decode(errors="replace")
            self._partial = []
            for piece in text.split(f"\n{self._token}[")[1:]:
                with suppress(ValueError, RecursionError):
                    self._pending.append(_decode("[" + piece)[0])
        self._partial.append(rest)

    def _watch(self, cpu: float) -> None:
        asleep = False
        if self._pid and "watchdog" not in self._off:
            used = self.process.usage(self._pid)
            queued = max(0.0, used.queued - self._seen.queued)
            self._clock.queued += queued
            # One that has just been heard from may be waiting for us.
            if not (self._heard or used.runnable):
                asleep = used.cpu - self._seen.cpu + queued < ASLEEP_SHARE * self.process.tick
            self._seen = used
            cpu_mark, wall_mark = self._marks = self._marks or (used.cpu, self._clock.used)
            stalled = self._clock.stalls and self._clock.used - wall_mark > cpu
            if stalled or used.cpu - cpu_mark > cpu + self.process.cpu_grace:
                raise Overrun
            self._inspect(used)
        self._next_tick = time.monotonic() + max(self.process.tick, ASLEEP_TICK_SECONDS * asleep)
        self._clock.check(asleep)

    def _inspect(self, used: Usage) -> None:
        # Walking a library's files is slow, and a child that has had no CPU has written nothing.
        self._quiet_ticks += 1
        if used.cpu - self._inspected_at >= TICK_SECONDS or self._quiet_ticks >= QUIET_TICKS:
            self._inspected_at, self._quiet_ticks = used.cpu, 0
            # Each file may bring a folder with it.
            given = (2 * len(self._given), sum(self._given.values()))
            if breach := self.process.breach(self._pid, used, given):
                raise Crash(breach)

    def _cause_of_death(self) -> Exception:
        code = self.process.end()  # It may only have closed its channels.
        if not self._pid:
            return SandboxError(f"a child ended with code {code} before it was given a patch")
        if isinstance(code, str):
            return Crash(code)
        if code == -signal.SIGPROF:
            return Overrun()
        if code in (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT):
            return Death(f"its process died of {signal.Signals(-code).name}")
        return Death("it ended its process")

    def lost_files(self) -> bool:
        """Whether a file that the living child was given is gone."""
        return not self._ended and host_faults.any_removed(self.process.folder, self._given)

    def close(self) -> None:
        self.process.close()
        self._hang_up()

    def disown(self) -> None:
        self.process.disown()
        self._hang_up()

    def _hang_up(self) -> None:
        self._commands.close()
        self._pipe.close()
