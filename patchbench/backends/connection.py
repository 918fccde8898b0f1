"""The grader's handle on one child. Whatever comes from it is untrusted."""

import json
import os
import select
import signal
import socket
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from patchbench import limits
from patchbench.backends.child.channel import pack
from patchbench.confinement import watchdog
from patchbench.errors import SandboxError

TICK_SECONDS = 0.02
QUIET_TICKS = 10
# A child normally dies by its own CPU timer. This much later, it must have switched it off.
CPU_GRACE_SECONDS = 0.25
# Waiting for a CPU is not the patch's doing, but it cannot be allowed to go on for ever.
MAX_QUEUED_FACTOR = 8
END_SECONDS = 30
_CHUNK_BYTES = 1 << 16
# No SIGPIPE, even in a host that has restored its default.
_QUIETLY = getattr(socket, "MSG_NOSIGNAL", 0)


class Overrun(Exception):
    """A check or the import used up its CPU time."""


class OutOfTime(Exception):
    """The patch used up its wall time."""


class Crash(Exception):
    """The patch ended its process, or was ended for passing a limit."""


@dataclass(slots=True)
class Clock:
    """The wall time of one patch, over all the children that it takes."""

    allowed: float
    on_tick: Callable[[float], None]
    started: float = 0.0
    queued: float = 0.0

    def start(self) -> None:
        self.started = self.started or time.monotonic()

    def check(self) -> None:
        elapsed = time.monotonic() - self.started
        self.on_tick(elapsed)
        if elapsed - min(self.queued, MAX_QUEUED_FACTOR * self.allowed) > self.allowed:
            raise OutOfTime


class Connection:
    def __init__(self, home: str) -> None:
        self.home = home
        self._open = ExitStack()
        self._pending: deque[list[Any]] = deque()
        self._partial: list[bytes] = []
        self._outbox = memoryview(b"")
        self._received = 0
        self._pid = 0
        self._ended = False
        self._seen = watchdog.Usage()
        self._cpu_mark: float | None = None
        self._given = (0, 0)
        self._inspected_at, self._quiet_ticks = 0.0, 0

    @contextmanager
    def far_ends(self) -> Iterator[list[int]]:
        """Make the three channels, and lend the ends that go to the fork server."""
        with ExitStack() as theirs:
            self._commands, commands = socket.socketpair()
            self._open.enter_context(self._commands).setblocking(False)
            theirs.enter_context(commands)
            self._lifeline, lifeline = socket.socketpair()
            self._open.enter_context(self._lifeline)
            theirs.enter_context(lifeline)
            self._events, events = os.pipe()
            self._open.callback(os.close, self._events)
            theirs.callback(os.close, events)
            os.set_blocking(self._events, False)
            # The host may have set a default timeout, which would make the child's end not block.
            commands.setblocking(True)
            yield [commands.fileno(), events, lifeline.fileno()]

    def begin(self, clock: Clock, off: Collection[str]) -> str:
        """Put the child on `clock`. Return the token that its events must carry."""
        self._clock, self._off = clock, off
        clock.start()
        self._next_tick = time.monotonic() + TICK_SECONDS
        self._poll = select.poll()
        self._poll.register(self._commands, select.POLLIN)
        self._token = b"" if "token" in off else os.urandom(12).hex().encode()
        return self._token.decode()

    def send(self, command: str, **arguments: Any) -> None:
        files = arguments.get("files", {})
        # Each file may bring a folder with it.
        count, size = self._given
        self._given = (count + 2 * len(files), size + sum(map(len, files.values())))
        self._outbox = memoryview(bytes(self._outbox) + pack(command, **arguments))
        self._flush()

    def _flush(self) -> None:
        """Never blocks: a patch could keep its process from reading."""
        try:
            self._outbox = self._outbox[self._commands.send(self._outbox, _QUIETLY) :]
        except BlockingIOError:
            pass
        except OSError:
            self._outbox = memoryview(b"")  # It has ended, as `receive` will find.
        self._poll.modify(self._commands, select.POLLIN | (select.POLLOUT if self._outbox else 0))

    def receive(self, cpu: float) -> list[Any]:
        """The next event, for which the child may use `cpu` seconds."""
        while not self._pending:
            if self._ended:
                raise self._cause_of_death()
            if time.monotonic() >= self._next_tick:
                self._watch(cpu)
            self._wait()
        self._cpu_mark = None
        event = self._pending.popleft()
        if not self._pid:  # The first event comes before the patch has run.
            self._pid = event[1]
            return self.receive(cpu)
        return event

    def _wait(self) -> None:
        ready = dict(self._poll.poll(max(0, self._next_tick - time.monotonic()) * 1000))
        if self._outbox:
            self._flush()
        if ready.get(self._commands.fileno(), 0) & ~select.POLLOUT:
            self._read(self._commands.fileno())
        while len(chunk := self._read(self._events)) > 0:
            self._parse(chunk)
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
        if self._received > limits.REPORT_BYTES and "output" not in self._off:
            raise Crash(f"it sent the grader more than {limits.REPORT_BYTES // limits.MIB} MiB")
        return chunk

    def _parse(self, chunk: bytes) -> None:
        whole, newline, rest = chunk.rpartition(b"\n")
        if newline:
            text = b"\n" + b"".join([*self._partial, whole])
            self._partial = []
            for piece in text.split(b"\n" + self._token + b"[")[1:]:
                with suppress(ValueError, RecursionError):
                    self._pending.append(json.loads(b"[" + piece.partition(b"\n")[0]))
        self._partial.append(rest)

    def _watch(self, cpu: float) -> None:
        self._next_tick = time.monotonic() + TICK_SECONDS
        self._poll.register(self._events, select.POLLIN)  # It is slow anyway; never let it block.
        if self._pid and "watchdog" not in self._off:
            used = watchdog.usage(self._pid)
            self._clock.queued += max(0.0, used.queued - self._seen.queued)
            self._seen = used
            if self._cpu_mark is None:
                self._cpu_mark = used.cpu
            elif used.cpu - self._cpu_mark > cpu + CPU_GRACE_SECONDS:
                raise Overrun
            self._inspect(used)
        self._clock.check()

    def _inspect(self, used: watchdog.Usage) -> None:
        # Walking a library's files is slow, and a child that has had no CPU has written nothing.
        self._quiet_ticks += 1
        if used.cpu - self._inspected_at >= TICK_SECONDS or self._quiet_ticks >= QUIET_TICKS:
            self._inspected_at, self._quiet_ticks = used.cpu, 0
            if breach := watchdog.breach(self._pid, used, self.home, *self._given):
                raise Crash(breach)

    def _cause_of_death(self) -> Exception:
        self._kill()  # It may only have closed its channels.
        try:
            self._lifeline.settimeout(END_SECONDS)
            code = int(self._lifeline.recv(16))
        except (OSError, ValueError):
            return SandboxError("the fork server died")
        if not self._pid:
            return SandboxError(f"a child ended with code {code} before it was given a patch")
        if code == -signal.SIGPROF:
            return Overrun()
        if code in (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT):
            return Crash(f"its process died of {signal.Signals(-code).name}")
        return Crash("it ended its process")

    def _kill(self) -> None:
        # Closing would not be seen while a fork of this process holds the descriptor too.
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        """Have the child killed and its directory removed, without waiting for either."""
        self._kill()
        self.disown()

    def disown(self) -> None:
        self._open.close()
