import pytest
from pydantic import ValidationError
from worked import BUGGY, HIDDEN_FAILS, ONE_OF_TWO, ONE_REGRESSION, SOLVED

from patchbench import PatchBenchAction, PatchBenchEnv, load_task
from patchbench.errors import EpisodeError, InputError, NotFoundError


@pytest.fixture
def env():
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")
    return env


def step(env, **fields):
    return env.step(PatchBenchAction(**fields))


def test_reset_shows_the_program_and_why_it_fails():
    obs = PatchBenchEnv().reset(task_id="medium_01", episode_id="mine")
    assert obs.failing_tests.split("\n") == [
        "FAILING TESTS:",
        "test_row_with_multiple_quoted_commas",
        "test_row_with_quoted_comma",
    ]
    assert """assert ['a', '"b', 'c"', 'd'] == ['a', 'b,c', 'd']""" in obs.test_output
    assert (obs.episode_id, obs.path, obs.buggy_code) == ("mine", "buggy_code.py", BUGGY)
    assert obs.paths == ["buggy_code.py", "test_code.py"]
    assert (obs.reward, obs.done, obs.step_number, obs.max_steps) == (0.0, False, 0, 8)
    assert obs.description == obs.task_description
    expected = {"tests_passing": 10, "tests_failing": 2, "hidden_passing": 4, "hidden_total": 8}
    assert obs.info.items() >= {**expected, "status": None, "end": None, "score": 0}.items()


def test_the_worked_rewards_come_from_real_runs(env):
    patches = [BUGGY, ONE_OF_TWO, HIDDEN_FAILS, ONE_REGRESSION, SOLVED]
    seen = [step(env, patched_code=patch) for patch in patches]
    assert [obs.reward for obs in seen] == [0.5, 0.625, 0.75, 0.1875, 0.9375]
    assert [obs.buggy_code for obs in seen] == patches
    assert [obs.info["end"] for obs in seen] == [None, None, None, None, "solved"]
    assert "No visible test fails, but" in seen[2].failing_tests
    assert (env.state.step_count, env.state.done, env.state.task_id) == (5, True, "medium_01")


@pytest.mark.parametrize(
    ("action", "status", "says"),
    [
        ({"fixed_code": "def broken(:\n"}, "invalid_python", "buggy_code.py:1: SyntaxError"),
        ({"files": {"test_code.py": ""}}, "bad_edit", "test_code.py"),
        ({"patched_code": "", "path": "conftest.py"}, "bad_edit", "conftest.py"),
        ({"no_action": "The reply was cut off."}, "bad_edit", "cut off"),
    ],
)
def test_a_refused_patch_costs_a_step_and_changes_nothing(env, action, status, says):
    before = step(env, patched_code=ONE_OF_TWO)
    obs = step(env, **action)
    assert (obs.reward, obs.step_number, obs.info["status"]) == (0.0, 2, status)
    assert (obs.buggy_code, obs.failing_tests) == (before.buggy_code, before.failing_tests)
    assert (obs.info["newly_passing"], obs.info["reward_breakdown"]) == (1, {})
    assert obs.info["is_valid_python"] == (status != "invalid_python")
    assert says in obs.test_output


def test_the_steps_run_out(env):
    ends = [step(env, patched_code=BUGGY).info["end"] for _ in range(8)]
    assert ends == [None] * 7 + ["out_of_steps"]
    with pytest.raises(EpisodeError, match="reset"):
        step(env, patched_code=SOLVED)


def test_giving_up_keeps_the_score_of_the_code(env):
    score = step(env, patched_code=HIDDEN_FAILS).info["score"]
    obs = step(env, give_up=True)
    assert (obs.done, obs.reward, obs.info["end"], obs.info["status"]) == (True, 0, "gave_up", None)
    assert obs.info["score"] == score > 0


def test_fifty_lookups_are_free_and_never_show_what_is_hidden(env):
    assert "def test_simple_row" in step(env, read="test_code.py").test_output
    for path in ("probes.py", "reference_code.py", "build.json"):
        assert "def " not in step(env, read=path).test_output
    steps = [step(env, search="probe_").step_number for _ in range(48)]
    assert steps == [0] * 46 + [1, 2]


def test_progress_pays_nothing_for_stalling():
    env = PatchBenchEnv(reward_mode="progress")
    env.reset(task_id="medium_01")
    patches = [BUGGY, HIDDEN_FAILS, BUGGY, HIDDEN_FAILS, SOLVED]
    rewards = [step(env, patched_code=patch).reward for patch in patches]
    assert [reward > 0 for reward in rewards] == [False, True, False, False, True]
    assert sum(rewards) == 1
    env.reset(task_id="medium_01", reward_mode="pass_fraction")
    assert step(env, patched_code=BUGGY).reward == 14 / 20


def test_a_seed_always_picks_the_same_core_task():
    env = PatchBenchEnv()
    picks = [env.reset(seed=seed).task_id for seed in range(9)]
    assert picks == [task["id"] for task in env.list_tasks("core")]
    assert env.reset(split="bugfixer", index=1).task_id == "medium"
    assert env.reset(split="bugfixer").task_id in {"easy", "medium", "hard"}


@pytest.mark.parametrize(
    ("arguments", "error", "says"),
    [
        ({"task_id": "medium_1"}, NotFoundError, "medium_01"),
        ({"split": "cor"}, NotFoundError, "core"),
        ({"split": "core", "index": -1}, NotFoundError, "0 to 8"),
        ({"seed": "7"}, InputError, "seed"),
        ({"reward_mode": "best"}, InputError, "shaped"),
        ({"task": "easy_01"}, TypeError, "task"),
    ],
)
def test_a_refused_reset_keeps_the_episode(env, arguments, error, says):
    with pytest.raises(error, match=says):
        env.reset(**arguments)
    assert step(env, patched_code=SOLVED).reward == 0.9375


def test_a_step_needs_a_reset():
    with pytest.raises(EpisodeError, match="reset"):
        step(PatchBenchEnv(), give_up=True)


@pytest.mark.parametrize(
    "fields", [{}, {"give_up": False}, {"diff": "", "read": "a"}, {"diff": "", "path": "a"}]
)
def test_an_action_is_exactly_one_thing(fields):
    with pytest.raises(ValidationError):
        PatchBenchAction(**fields)


def test_a_many_file_task_shows_no_file_and_is_mended_a_file_at_a_time():
    task, env = load_task("cross_file_01"), PatchBenchEnv()
    obs = env.reset(task_id=task.id)
    assert (obs.path, obs.buggy_code) == (None, "")
    assert set(obs.paths) > task.sources.keys()
    solved = [step(env, patched_code=task.reference[p], path=p).done for p in task.bug]
    assert solved == [False, True]
