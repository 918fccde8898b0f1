import pytest

from patchbench import PatchBenchAction, PatchBenchEnv
from patchbench.errors import EpisodeError, NotFoundError
from patchbench.limits import EPISODES, IDLE_SECONDS
from patchbench.service import episodes
from patchbench.service.episodes import Episodes
from patchbench.service.problems import BusyError


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(clock):
    return Episodes(PatchBenchEnv, clock)


def start(store, name, finish=False):
    with store.visit(name, create=True) as slot:
        slot.env.reset(episode_id=name, task_id="medium_01")
        slot.started = True
        if finish:
            slot.env.step(PatchBenchAction(give_up=True))
        store.weigh(slot)


def test_the_stated_number_of_episodes_is_held_and_one_more_is_refused(store):
    for number in range(EPISODES):
        start(store, str(number))
    with pytest.raises(BusyError):
        start(store, "one more")
    start(store, "0")  # A restart needs no new room.
    assert (store.open, store.state("1").task_id) == (EPISODES, "medium_01")
    assert EPISODES >= 10_000


def test_finished_episodes_make_room_before_idle_ones(store, clock, monkeypatch):
    monkeypatch.setattr(episodes, "EPISODES", 3)
    start(store, "old")
    start(store, "busy")
    start(store, "finished", finish=True)
    clock.now = IDLE_SECONDS
    start(store, "first")
    assert not store.state("old").done
    with store.visit("busy"):
        start(store, "second")
        with pytest.raises(NotFoundError):
            store.state("old")
        with pytest.raises(BusyError):
            start(store, "third")


def test_an_episode_finished_long_ago_keeps_only_its_state(store, monkeypatch):
    monkeypatch.setattr(episodes, "FINISHED_EPISODES", 1)
    start(store, "first", finish=True)
    start(store, "second", finish=True)
    state = store.state("first")
    assert (state.done, state.step_count, state.task_id) == (True, 1, "medium_01")
    with pytest.raises(EpisodeError), store.visit("first"):
        pass
    start(store, "first")
    assert not store.state("first").done


def test_remembered_answers_count_against_memory(store, clock, monkeypatch):
    monkeypatch.setattr(episodes, "EPISODE_BYTES", 5000)
    start(store, "heavy")
    with store.visit("heavy") as slot:
        slot.remember("1", "".join(str(number**3) for number in range(3000)))
        store.weigh(slot)
    with pytest.raises(BusyError):
        start(store, "next")
    clock.now = IDLE_SECONDS
    start(store, "next")
    assert store.open == 1
