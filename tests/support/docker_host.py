"""Playing a host that refuses user namespaces, as Docker does, with a seccomp filter like its own.

python tests/support/docker_host.py COMMAND...    # or subprocess.run(on_docker_host(argv))
with without_namespaces(): ...                    # for the jails of this very process
"""

import errno
import os
import sys
import tempfile
from contextlib import contextmanager

import pyseccomp as sc

from patchbench.confinement import kernel

REFUSED = "unshare setns mount umount2 pivot_root chroot pidfd_getfd kcmp"
NAMESPACE_FLAGS = [1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)]


def docker_filter():
    rules = sc.SyscallFilter(sc.ALLOW)
    for name in REFUSED.split():
        rules.add_rule(sc.ERRNO(errno.EPERM), name)
    for flag in NAMESPACE_FLAGS:
        rules.add_rule(sc.ERRNO(errno.EPERM), "clone", sc.Arg(0, sc.MASKED_EQ, flag, flag))
    rules.add_rule(sc.ERRNO(errno.ENOSYS), "clone3")
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def on_docker_host(argv):
    return [sys.executable, __file__, *map(str, argv)]


@contextmanager
def without_namespaces():
    from patchbench.confinement import jail

    with filtered_launcher():
        assert jail.support().confined and not jail.support().namespaces, jail.support()
        yield


@contextmanager
def filtered_launcher():
    """Only the launcher ever asks for namespaces, so it is enough to put that under the filter."""
    from patchbench.confinement import jail, launching

    usual = launching._START
    launching._START = usual.replace(
        "serve()",
        "from patchbench.confinement import kernel; kernel.forbid_new_privileges(); "
        f"kernel.load_seccomp({docker_filter()!r}); serve()",
    )
    try:
        launching.launcher.stop()
        jail.support.cache_clear()
        yield
    finally:
        launching._START = usual
        launching.launcher.stop()
        jail.support.cache_clear()


if __name__ == "__main__":
    kernel.forbid_new_privileges()
    kernel.load_seccomp(docker_filter())
    os.execvp(sys.argv[1], sys.argv[1:])
