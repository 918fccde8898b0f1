"""Joining a Ray cluster, or starting one that only this machine can reach."""

import logging
import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock
from urllib.parse import urlsplit

import ray

from patchbench.errors import InputError, SandboxError
from patchbench.grading.cpus import usable_cpus
from patchbench.integrations.ray.grader import close_graders
from patchbench.limits import MIB, RAY_CONNECT_SECONDS
from patchbench.text import one_line

_OBJECT_STORE_BYTES = 512 * MIB  # It holds only projects; Ray would reserve a third of the memory.
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def connect(address: str) -> Iterator[None]:
    """Be connected to Ray for the length of a `with` block.

    Args:
        address: "local" starts a cluster on this machine, and ends it afterwards. "HOST:PORT" of a
            head node, or "auto", joins a cluster that this machine is a node of.
    """
    if ray.is_initialized():
        raise InputError("this process is connected to Ray already; use that, or ray.shutdown()")
    with ExitStack() as stack:
        if address == "local":
            # Ray puts sockets in here, and their paths may have only 107 bytes.
            folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp")
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.callback(ray.shutdown)
            _start(folder)
        else:
            stack.callback(ray.shutdown)
            _join(address)
        stack.callback(close_graders)
        yield


def _start(folder: str) -> None:
    try:
        with loopback_only():
            ray.init(
                "local",
                num_cpus=usable_cpus(),
                num_gpus=0,
                resources={"TPU": 0},  # On finding one, Ray would ask a metadata server about it.
                object_store_memory=_OBJECT_STORE_BYTES,
                include_dashboard=False,
                _temp_dir=folder,
                **_QUIET,
            )
    except Exception as error:  # Ray raises a bare Exception when a busy machine is too slow.
        raise SandboxError(
            f"Ray did not start; try again, or do without: {one_line(str(error), 300)}"
        ) from error


@contextmanager
def loopback_only() -> Iterator[None]:
    """Nodes that are started inside this listen on loopback and speak to no other host."""
    from ray._private import node, ray_constants

    # Despite its name, the second is Ray's switch for loopback on every system.
    switches = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        mock.patch.dict(os.environ, switches),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # With the dashboard and usage statistics both off, Ray still starts their process, which
        # asks three cloud metadata services where it is. There is no setting against that.
        mock.patch.object(node.Node, "start_api_server"),
    ):
        yield


def _join(address: str) -> None:
    if address != "auto":
        _check_reachable(address)
    try:
        ray.init(address, **_QUIET)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise InputError(f"cannot join Ray at {address}: {one_line(str(error), 300)}") from None


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port or "/" in address:
        raise InputError(f"a Ray address is local, auto or HOST:PORT, not {address!a:.80}")
    try:
        socket.create_connection((host, port), RAY_CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"no Ray head answers at {address!a:.80} ({error}); start one with `ray start --head`, "
            "or use local"
        ) from None
