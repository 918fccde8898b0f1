import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchbench import PatchBenchAction, PatchBenchClient, PatchBenchEnv
from patchbench.errors import EpisodeError, InputError, NotFoundError

READ = PatchBenchAction(read="test_code.py")


def test_the_client_sees_what_the_environment_in_this_process_does(server, buggy, fix):
    local = PatchBenchEnv()
    with PatchBenchClient(server.url) as env:
        arguments = {"task_id": "medium_01", "episode_id": "same"}
        assert env.reset(**arguments).observation == local.reset(**arguments)
        for action in (READ, *(PatchBenchAction(patched_code=code) for code in ("", buggy, fix))):
            result = env.step(action)
            assert result.observation == local.step(action)
        assert (result.reward, result.done) == (0.9375, True)
        assert env.state() == local.state


def test_it_can_be_awaited(server, fix):
    async def play():
        async with PatchBenchClient(server.url) as env:
            await env.reset(task_id="medium_01")
            _, result = await asyncio.gather(env.step(READ), env.step({"patched_code": fix}))
            return result.reward

    assert asyncio.run(play()) == 0.9375


def test_it_can_block_inside_a_running_loop_as_in_a_notebook(server):
    async def cell():
        with PatchBenchClient(server.url) as env:
            return env.reset(task_id="easy_01").observation.task_id

    assert asyncio.run(cell()) == "easy_01"


def test_threads_that_share_a_client_each_get_their_own_answer(server):
    with PatchBenchClient(server.url) as env, ThreadPoolExecutor(8) as pool:
        env.reset(task_id="medium_01")
        words = ["test_simple_row", "test_single_field", "test_quoted_field", "_unquote"] * 8
        results = pool.map(lambda word: env.step(PatchBenchAction(search=word)), words)
        for word, result in zip(words, results, strict=True):
            assert f"def {word}" in result.observation.test_output


def test_errors_are_the_environments_own_and_leave_the_client_usable(server):
    with PatchBenchClient(server.url) as env:
        with pytest.raises(EpisodeError):
            env.step(READ)
        with pytest.raises(NotFoundError, match="medium_01"):
            env.reset(task_id="medium_1")
        with pytest.raises(InputError, match="taskid"):
            env.reset(taskid="medium_01")
        assert env.reset(seed=3).observation.step_number == 0


def test_a_lost_episode_is_reported_until_the_next_reset(server):
    with PatchBenchClient(server.url) as env:
        env.reset()
        env.disconnect()
        for call in (env.state, lambda: env.step(READ)):
            with pytest.raises(ConnectionError, match="reset to start another"):
                call()
        env.reset(task_id="easy_01")
        assert env.state().task_id == "easy_01"


def test_closing_leaves_no_thread_and_the_client_can_be_used_again(server):
    before = set(threading.enumerate())
    env = PatchBenchClient(server.url)
    for _ in range(2):
        assert env.reset(task_id="easy_01").observation.task_id == "easy_01"
        env.close()
        assert not [t for t in set(threading.enumerate()) - before if "client" in t.name]


def test_a_busy_server_is_asked_again(server, monkeypatch):
    busy = {"type": "error", "data": {"message": "full", "status": 503, "retry_after": 0}}
    with PatchBenchClient(server.url) as env:
        refusals, exchange = [busy, busy], env._exchange

        async def refuse_twice(message):
            return refusals.pop() if refusals else await exchange(message)

        monkeypatch.setattr(env, "_exchange", refuse_twice)
        assert env.reset(task_id="easy_01").observation.task_id == "easy_01"
