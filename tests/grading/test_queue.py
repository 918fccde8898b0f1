import threading
import time
from contextlib import ExitStack

import pytest

from patchbench.grading.cpus import usable_cpus
from patchbench.grading.queue import Abandoned, FairQueue


def queue_up(gate, client, order):
    def wait():
        with gate.admit(client):
            order.append(client)

    before, thread = gate.waiting, threading.Thread(target=wait, daemon=True)
    thread.start()
    while gate.waiting == before and thread.is_alive():
        time.sleep(0.001)
    return thread


def test_clients_take_turns():
    gate, order = FairQueue(workers=1), []
    with gate.admit("first"):
        threads = [queue_up(gate, client, order) for client in "aaabbc"]
        assert (order, gate.waiting) == ([], 6)
    for thread in threads:
        thread.join(10)
    assert "".join(order) == "abcaba"


def test_one_clients_slow_patches_leave_a_place_for_others():
    gate, order = FairQueue(workers=1), []
    with ExitStack() as slow:
        for _ in range(gate.client_places):
            slow.enter_context(gate.admit("hog"))(1.0)
        hog = queue_up(gate, "hog", order)
        queue_up(gate, "other", order).join(10)
        assert (order, gate.waiting) == (["other"], 1)
    hog.join(10)
    assert order == ["other", "hog"]


@pytest.mark.parametrize(
    ("seconds", "asleep", "places"),
    [(0.02, False, 1), (1.0, False, 1 + 8), (0.02, True, 1 + 32), (1.0, True, 1 + 8 + 32)],
)
def test_each_lane_is_bounded(seconds, asleep, places):
    gate, order = FairQueue(workers=1), []
    with ExitStack() as slow:
        for number in range(places):
            queue_up(gate, number, order).join(10)
            assert order.pop() == number
            slow.enter_context(gate.admit(None))(seconds, asleep)
        late = queue_up(gate, "late", order)
        assert order == []
    late.join(10)
    assert order == ["late"]


@pytest.mark.parametrize(
    ("files", "limited"),
    [
        ({"cpu.max": "50000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_workers_follow_the_containers_quota(tmp_path, files, limited):
    everything = usable_cpus(tmp_path)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path) == (1 if limited else everything)


def test_abandoning_no_client_ends_the_unnamed_patches_alone():
    queue = FairQueue(2)
    with queue.admit(None) as unnamed, queue.admit("episode") as named:
        queue.abandon(None)
        named(0.0)
        with pytest.raises(Abandoned):
            unnamed(0.0)
