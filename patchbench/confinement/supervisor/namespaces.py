"""The world that a command sees where the host allows user namespaces."""

import fcntl
import os
import socket
import stat
import struct
from contextlib import suppress

from patchbench.confinement.kernel import syscall
from patchbench.confinement.supervisor.wire import GIVEN, Plan

_MOUNTS, _UTS, _IPC, _USER, _PID, _NET = (1 << bit for bit in (17, 26, 27, 28, 29, 30))
AT_FORK = _USER | _PID | _NET | _IPC | _UTS
DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
PLACES = {"testbed": "/testbed", "tmp": "/tmp", "shm": "/dev/shm"}
USER, HOME = "agent", ".home"

_ID = 1000
_HOSTNAME = "patchbench"
_FILES = {
    "/etc/passwd": f"{USER}:x:{_ID}:{_ID}::/tmp/{HOME}:/bin/bash\n"
    "root:x:0:0::/:/bin/false\nnobody:x:65534:65534::/:/bin/false\n",
    "/etc/group": f"{USER}:x:{_ID}:\nroot:x:0:\nnogroup:x:65534:\n",
    "/etc/hosts": f"127.0.0.1 localhost {_HOSTNAME}\n::1 localhost\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
    "/etc/host.conf": "multi on\n",
}
_LINKS = (
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/ptmx", "pts/ptmx"),
)
# These tell of the whole machine, and a command whose user is root outside could read them all.
_PRIVATE = ("cmdline", "keys", "timer_list", "sched_debug", "kpageflags", "kpagecount")
_NO_SUID, _NO_DEVICES, _NO_EXEC, _BIND, _RECURSIVE, _NOT_SHARED = 2, 4, 8, 1 << 12, 1 << 14, 1 << 18
_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


def settle(uid: int, gid: int) -> None:
    """Become an ordinary user inside, who is the host's user outside."""
    _write("/proc/self/setgroups", "deny")
    _write("/proc/self/uid_map", f"{_ID} {uid} 1")
    _write("/proc/self/gid_map", f"{_ID} {gid} 1")
    socket.sethostname(_HOSTNAME)


def enter(plan: Plan, calls: dict[str, int]) -> None:
    """Move into a root that holds only what the plan shows, and is read-only but for the folder."""
    if plan.loopback:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as any_socket:
            fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    syscall(calls["unshare"], _MOUNTS)
    root = _Root(f"{plan.folder}/root", calls["mount"])
    for name, place in PLACES.items():
        root.bind(f"{plan.folder}/{name}", place)
    if os.path.isdir(given := f"{plan.folder}/{GIVEN}"):
        root.bind(given, f"/{GIVEN}")
    hidden = set(plan.hidden)
    for path in sorted([*plan.shown, *hidden]):  # A folder comes before what lies in it.
        if path in hidden:
            root.mount("tmpfs", path, "mode=755")
        else:
            root.bind(path, path)
    for path, target in (*_LINKS, *plan.links):
        root.link(path, target)
    for device in DEVICES:
        root.bind(device, device)
    for path, text in _FILES.items():
        _write(root.place(path), text)
    root.mount("devpts", "/dev/pts", "newinstance,ptmxmode=666,mode=620,max=64", _NO_EXEC)
    root.mount("proc", "/proc", "hidepid=ptraceable", _NO_DEVICES | _NO_EXEC)
    for name in _PRIVATE:
        with suppress(FileNotFoundError):
            root.cover(f"/proc/{name}")
    # Landlock does not guard modes and times. A read-only mount does, for devices too.
    os.chroot(root.path)
    os.chdir("/")
    _set_attributes("/", _AT_RECURSIVE, _READ_ONLY | _NO_SUID, 0)
    for place in (*PLACES.values(), "/dev/pts"):
        _set_attributes(place, 0, 0, _READ_ONLY)


class _Root:
    def __init__(self, path: str, mount: int) -> None:
        self.path, self._mount = path, mount
        self._made = {"", *PLACES.values()}
        self._call("none", "/", None, _RECURSIVE | _NOT_SHARED)
        self._call("tmpfs", path, "tmpfs", _NO_SUID, "mode=755")
        for folder in ("/dev", *PLACES.values()):
            os.mkdir(path + folder)

    def bind(self, source: str, path: str) -> None:
        if stat.S_ISDIR(os.stat(source).st_mode):
            self._folder(path)
        else:
            with suppress(FileExistsError):
                os.mknod(self.place(path))
        self._call(source, self.path + path, None, _BIND | _RECURSIVE)

    def mount(self, kind: str, path: str, options: str, flags: int = _NO_DEVICES) -> None:
        self._folder(path)
        self._call(kind, self.path + path, kind, _NO_SUID | flags, options)

    def cover(self, path: str) -> None:
        self._call(os.devnull, self.path + path, None, _BIND)

    def link(self, path: str, target: str) -> None:
        with suppress(FileExistsError):
            os.symlink(target, self.place(path))

    def place(self, path: str) -> str:
        """Where a file of the new root is for now. The folders above it are made."""
        above = path.rpartition("/")[0]
        self._folder(above)
        if above in PLACES.values():
            _remove(self.path + path)
        return self.path + path

    def _folder(self, path: str) -> None:
        if path in self._made:
            return
        self._made.add(path)
        here = self.place(path)
        with suppress(FileExistsError):
            os.mkdir(here)
        # A virtual environment may lie in the host's /tmp. Its way is built on a mount of ours,
        # because an earlier command could have left links anywhere in the episode's /tmp.
        if path.rpartition("/")[0] in PLACES.values():
            self._call("tmpfs", here, "tmpfs", _NO_SUID, "mode=755")

    def _call(self, source: str, path: str, kind: str | None, flags: int, data: str = "") -> None:
        try:
            names = os.fsencode(source), os.fsencode(path), kind and kind.encode()
            syscall(self._mount, *names, flags, data.encode())
        except OSError as error:
            raise OSError(error.errno, f"cannot mount {source}: {error.strerror}") from None


def _remove(path: str) -> None:
    """Take away a link or a file that a command left where we need the name."""
    with suppress(FileNotFoundError, IsADirectoryError):
        os.unlink(path)


def _set_attributes(path: str, flags: int, add: int, remove: int) -> None:
    attributes = struct.pack("4Q", add, remove, 0, 0)
    syscall(_MOUNT_SETATTR, _AT_CWD, path.encode(), flags, attributes, len(attributes))


def _write(path: str, text: str) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o644)
    os.write(descriptor, text.encode())
    os.close(descriptor)
