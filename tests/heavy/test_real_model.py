"""A real model behind a real OpenAI-compatible server. It is too small to fix anything."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from patchbench.cli import main
from patchbench.evaluation.folder import read_run

pytest.importorskip("torch", reason="needs torch")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROGRAM = shutil.which("transformers", path=Path(sys.executable).parent)
pytestmark = pytest.mark.skipif(not PROGRAM, reason="needs: pip install 'transformers[serving]'")


@pytest.fixture
def endpoint():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen([PROGRAM, "serve", MODEL, *options], process_group=0) as server:
        try:
            deadline = time.monotonic() + 900
            while not _answers(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # with the workers that it spawned


def _answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_real_model_plays_an_episode(endpoint, make_task, tasks_dir, tmp_path, monkeypatch):
    make_task(max_steps=2)
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setenv("API_KEY", "none")
    options = ["--model", MODEL, "--base-url", endpoint, "--max-tokens", "64", "--context", "8192"]
    task = ["--tasks", str(tasks_dir), "--task", "demo"]
    assert main(["eval", "--out", str(tmp_path / "run"), *task, *options]) == 0
    [episode] = read_run(tmp_path / "run").episodes
    print([(turn.reply.text, turn.status, turn.score) for turn in episode.turns])
    assert episode.error is None and episode.end is not None
    assert all(turn.reply.text.strip() for turn in episode.turns)
    assert episode.prompt_tokens > 100
    assert 0 < episode.completion_tokens <= 64 * len(episode.turns)
