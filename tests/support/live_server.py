"""A real PatchBench server in a process of its own, on a free port."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]
SERVE = (sys.executable, "-c", "from patchbench.cli import main; raise SystemExit(main())", "serve")
PATIENCE_SECONDS = 180


@dataclass
class LiveServer:
    url: str
    process: subprocess.Popen
    log_path: Path

    @property
    def ws_url(self) -> str:
        return self.url.replace("http", "ws", 1) + "/ws"

    @property
    def log(self) -> str:
        return self.log_path.read_text()


def wait_until(condition):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


@contextmanager
def live_server(
    *arguments: object, env: Mapping[str, str] | None = None, command: Sequence[str] = SERVE
) -> Iterator[LiveServer]:
    """Run `patchbench serve ARGUMENTS` until the block ends. A later `--port` overrides."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("HOST", "PATCHBENCH_API_KEY")}
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        process = subprocess.Popen(
            [*command, "--port", "0", *map(str, arguments)],
            cwd=ROOT,
            env={**inherited, **(env or {})},
            stdout=log,
            stderr=log,
        )
        server = LiveServer("", process, Path(log.name))

        def address():
            assert process.poll() is None, f"the server did not start:\n{server.log}"
            return re.search(r"http://127\.0\.0\.1:\d+", server.log)

        try:
            server.url = wait_until(address)[0]
            httpx.get(f"{server.url}/health", timeout=PATIENCE_SECONDS, trust_env=False)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
