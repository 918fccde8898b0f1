"""Each way of getting a patch graded, as a trial that checks its result."""

import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.sync.client import connect
from workload import TASK, Workload, expect

from patchbench import grade_patch
from patchbench.tasks.task import Task

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int


@contextmanager
def serve(*arguments: str) -> Iterator[Server]:
    command = [sys.executable, "-m", "patchbench", "serve", "--host", HOST, "--port", "0"]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen([*command, *arguments], stdout=log, stderr=log)
        try:
            while not (found := re.search(r"http://[\d.]+:(\d+)", Path(log.name).read_text())):
                expect(process.poll(), None)
                time.sleep(0.02)
            yield Server(int(found[1]), process.pid)
        finally:
            process.terminate()
            process.wait()


class Http:
    def __init__(self, server: Server) -> None:
        self._connection = http.client.HTTPConnection(HOST, server.port)
        self.episode = str(uuid.uuid4())

    def post(self, route: str, **body: Any) -> Any:
        self._connection.request("POST", route, json.dumps(body).encode())
        response = self._connection.getresponse()
        expect(response.status, 200)
        return json.loads(response.read())

    def reset(self, task_id: str) -> None:
        self.post("/reset", task_id=task_id, episode_id=self.episode)

    def step(self, **action: Any) -> float:
        return float(self.post("/step", action=action, episode_id=self.episode)["reward"])


class Socket:
    def __init__(self, server: Server) -> None:
        self._socket = connect(f"ws://{HOST}:{server.port}/ws", proxy=None, open_timeout=120)

    def _call(self, kind: str, data: Any) -> Any:
        self._socket.send(json.dumps({"type": kind, "data": data}))
        answer = json.loads(self._socket.recv())
        expect(answer["type"], "observation")
        return answer["data"]

    def reset(self, task_id: str) -> None:
        self._call("reset", {"task_id": task_id})

    def step(self, **action: Any) -> float:
        return float(self._call("step", action)["reward"])


def remote_step(client: Http | Socket, work: Workload, kind: str) -> float:
    text, reward = work.patch(kind)
    client.reset(TASK)
    started = time.perf_counter()
    expect(client.step(patched_code=text), reward)
    return time.perf_counter() - started


def local_grade(work: Workload, kind: str, task: Task | None = None) -> float:
    text, reward = work.patch(kind)
    started = time.perf_counter()
    expect(grade_patch(task or work.task, text)[0], reward)
    return time.perf_counter() - started


class Peers:
    """EvalPlus, human-eval and a bare fork, each timed inside their own warm process."""

    def __init__(self, python: str, work: Workload) -> None:
        command = [python, str(Path(__file__).with_name("peer.py"))]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self._work, self._cases = work, work.cases()

    def grade(self, name: str, kind: str = "mixed") -> float:
        text, reward = self._work.patch(kind)
        assert self._process.stdin and self._process.stdout
        print(json.dumps([name, text, self._cases]), file=self._process.stdin)
        passed, seconds = json.loads(self._process.stdout.readline())
        expect(passed, reward == 0.9375)
        return float(seconds)

    def close(self) -> None:
        self._process.communicate()
