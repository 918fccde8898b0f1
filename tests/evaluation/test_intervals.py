import random
from statistics import fmean

import pytest

from patchbench.evaluation.intervals import amount, difference, share, student_quantile

# The expected values in this file are SciPy's: `stdtrit`, `binomtest` and `ttest_1samp`.
STUDENT = {
    1: 12.706204736174694,
    1.37: 6.885073156641705,
    2: 4.302652729749462,
    8.5: 2.282604893392452,
    39: 2.022690920036761,
    163: 1.974624620966361,
    5000: 1.9604385517065073,
}
WILSON = {
    (0, 9): (0.0, 0.29914504841954404),
    (7, 9): (0.4525889691069889, 0.9367748928821533),
    (9, 9): (0.7008549515804559, 1.0),
    (1, 1): (0.20654931437723745, 1.0),
    (82, 164): (0.42435704738802893, 0.5756429526119711),
    (55, 110): (0.40815238803027565, 0.5918476119697244),
}


@pytest.mark.parametrize("freedom", STUDENT)
def test_students_quantile_is_right_for_whole_and_fractional_degrees_of_freedom(freedom):
    assert student_quantile(freedom) == pytest.approx(STUDENT[freedom], rel=1e-10)


@pytest.mark.parametrize(("solved", "tasks"), WILSON)
def test_independent_tasks_get_the_wilson_interval(solved, tasks):
    estimate = share((str(task), task < solved) for task in range(tasks))
    assert estimate.value == solved / tasks
    expected = WILSON[solved, tasks]
    assert estimate.interval == pytest.approx(expected)


@pytest.mark.parametrize("outcomes", [(0, 0, 0), (1, 1, 1), (1, 0, 1)])
def test_more_tasks_that_only_echo_their_program_buy_no_certainty(outcomes):
    once = list(zip("abc", outcomes, strict=True))
    assert share(once * 100).interval == pytest.approx(share(once).interval)
    assert difference(once * 100).interval == pytest.approx(difference(once).interval)


def test_programs_that_agree_narrow_the_interval():
    # Ten programs, each half solved: 10 * (0.0025 + 0.025) / 0.0025 = 110 effective tasks.
    estimate = share((str(task % 10), task < 100) for task in range(200))
    expected = WILSON[55, 110]
    assert estimate.interval == pytest.approx(expected)


def test_a_paired_difference_is_agresti_and_mins():
    # 12 wins and 3 losses in 40, by their formula with half added to each of the four cells.
    gaps = [1] * 12 + [-1] * 3 + [0] * 25
    reach = STUDENT[39] * (16 - 9**2 / 42) ** 0.5 / 42
    estimate = difference((str(task), gap) for task, gap in enumerate(gaps))
    assert estimate.value == 9 / 40
    assert estimate.interval == pytest.approx((9 / 42 - reach, 9 / 42 + reach))


def test_an_amount_gets_the_t_interval_and_none_from_one_program():
    steps = [3, 4, 4, 5, 8]
    expected = (2.4116116119000197, 7.18838838809998)
    assert amount(zip("abcde", steps, strict=True)).interval == pytest.approx(expected)
    assert amount([("a", 1), ("a", 5)]).interval is None


def coverage(programs, tasks, rate, likeness, runs=400):
    """How often each interval holds the truth, where a program's tasks correlate by `likeness`."""
    rng, firmness = random.Random(0), 1 / likeness - 1
    shares, gaps = [], []
    for _ in range(runs):
        first, gained = [], []
        for program in map(str, range(programs)):
            a = rng.betavariate(rate * firmness, (1 - rate) * firmness)
            # The second model is the first on half the programs, and solves 40% on the others.
            b = rng.choice([a, rng.betavariate(0.4 * firmness, 0.6 * firmness)])
            for _ in range(rng.randint(1, 2 * tasks - 1)):
                first.append((program, rng.random() < a))
                gained.append((program, (rng.random() < b) - first[-1][1]))
        low, high = share(first).interval
        shares.append(low <= rate <= high)
        low, high = difference(gained).interval
        gaps.append(low <= (0.4 - rate) / 2 <= high)
    return fmean(shares), fmean(gaps)


@pytest.mark.parametrize(
    ("programs", "tasks", "rate"), [(30, 10, 0.5), (30, 10, 0.9), (100, 1, 0.2)]
)
def test_intervals_cover_the_truth_about_95_times_in_100(programs, tasks, rate):
    for covered in coverage(programs, tasks, rate, likeness=0.4):
        assert 0.92 <= covered <= 0.985


@pytest.mark.parametrize("programs", [3, 6])
@pytest.mark.parametrize("rate", [0.03, 0.5, 0.97])
def test_few_programs_and_extreme_rates_err_on_the_wide_side(programs, rate):
    assert min(coverage(programs, 20, rate, likeness=0.7)) >= 0.9
