import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.errors import InputError
from patchbench.rewards import REWARD_MODES, Standing, progress, reward_function, shaped
from patchbench.verdict import Checks


def checks(visible="", hidden="", probes=""):
    return Checks(frozenset(visible), frozenset(hidden), frozenset(probes))


ALL = checks("abcd", "hij", "pqr")
BASELINE = checks("ab", "h", "pq")


@pytest.mark.parametrize(
    ("failing", "reward", "score"),
    [
        (BASELINE, 0.5, 0.0),
        (checks("a", "h", "pq"), 0.625, 0.0),
        (checks(), 0.9375, 1.0),
        (checks("", "", "p"), 0.75, 0.45),
        (checks("", "h", "pq"), 0.75, 0.0),
        (checks("abc", "h", "pq"), 0.1875, 0.0),
        (checks("", "i", ""), 0.75, 0.45),
        (ALL, 0.0, 0.0),
    ],
)
def test_worked_values_are_exact(failing, reward, score):
    standing = Standing(ALL, BASELINE, failing)
    assert (shaped(standing, 0).value, standing.score) == (reward, score)


def test_shaped_names_each_term():
    assert shaped(Standing(ALL, BASELINE, checks("ac")), 0).breakdown == {
        "syntax_valid_bonus": 0.3,
        "progress_reward": 0.2,
        "regression_penalty": -0.5,
        "step_cost": -0.1,
        "terminal_bonus": 0.0,
        "raw_sum": -0.1,
        "normalized": 0.3125,
    }


def test_hidden_checks_count_for_shaped_when_no_visible_test_fails_at_baseline():
    standing = Standing(ALL, checks("", "h", "p"), checks("c", "h"))
    assert (standing.newly_passing, standing.regressions) == (1, 1)
    assert shaped(standing, 0).value == 0.3125


def test_score_falls_back_to_hidden_tests_and_then_to_visible_ones():
    assert Standing(ALL, checks("a", "hi"), checks("", "h")).score == 0.45
    assert Standing(ALL, checks("abc"), checks("a")).score == 0.6


def test_pass_fraction_counts_every_group():
    assert reward_function("pass_fraction")(Standing(ALL, BASELINE, BASELINE), 0).value == 0.5


def test_an_unknown_mode_lists_the_known_ones():
    with pytest.raises(InputError, match="shaped, pass_fraction, progress"):
        reward_function("Shaped")


GROUPS = ("abcdefg", "hij", "pqrstuvwxyz")
subsets = st.builds(checks, *(st.sets(st.sampled_from(group)) for group in GROUPS))


@given(subsets.filter(len), subsets)
def test_rewards_stay_in_range_and_only_solving_scores_one(baseline, failing):
    standing = Standing(checks(*GROUPS), baseline, failing)
    assert all(0 <= rate(standing, 0).value <= 1 for rate in REWARD_MODES.values())
    assert standing.score == 1 if not failing else 0 <= standing.score <= 0.9


@given(subsets.filter(len), st.lists(subsets))
def test_progress_adds_up_to_the_best_score_and_to_exactly_one_when_solved(baseline, steps):
    earned = best = 0.0
    for failing in [*(baseline - mended for mended in steps), checks()]:
        standing = Standing(checks(*GROUPS), baseline, failing)
        value = progress(standing, earned).value
        assert (value > 0) == (standing.score > best)
        earned, best = earned + value, max(best, standing.score)
        assert earned == pytest.approx(best)
    assert earned == 1
