"""From a verdict to numbers. Pure, and in exact fractions until the last moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from patchbench.errors import InputError
from patchbench.verdict import Checks

VALID_BONUS = Fraction(3, 10)
PROGRESS_WEIGHT = Fraction(4, 10)
REGRESSION_PENALTY = Fraction(-5, 10)
STEP_COST = Fraction(-1, 10)
SOLVED_BONUS = Fraction(3, 10)
RAW_LOW, RAW_HIGH = Fraction(-6, 10), Fraction(1)
UNSOLVED_CEILING = Fraction(9, 10)
# Far below any real gain in score, far above the error of adding floats.
ROUNDING_NOISE = 1e-12


@dataclass(frozen=True, slots=True)
class Reward:
    value: float = 0.0
    breakdown: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Standing:
    """Where some code stands: all the checks, those that failed at baseline, those failing now."""

    checks: Checks
    baseline: Checks
    failing: Checks

    def _shaped_count(self, checks: Checks) -> int:
        return len(checks.visible) if self.baseline.visible else len(checks)

    @property
    def baseline_failures(self) -> int:
        return self._shaped_count(self.baseline)

    @property
    def newly_passing(self) -> int:
        return self._shaped_count(self.baseline - self.failing)

    @property
    def regressions(self) -> int:
        return self._shaped_count(self.failing - self.baseline)

    @property
    def score(self) -> float:
        """1 when solved; otherwise the net share mended of the group that is hardest to fake."""
        if not self.failing:
            return 1.0
        before, now = self.baseline, self.failing
        groups = [
            (before.probes, now.probes),
            (before.hidden, now.hidden),
            (before.visible, now.visible),
        ]
        failed, failing = next(group for group in groups if group[0])
        net = len(failed - failing) - len(now - before)
        return float(UNSOLVED_CEILING * max(0, net) / len(failed))


def shaped(standing: Standing, earned: float) -> Reward:
    mended = (standing.newly_passing, standing.baseline_failures)
    return _shaped(*mended, standing.regressions, solved=not standing.failing)


@lru_cache(maxsize=1024)  # Fractions are slow, and the same few counts come up at every step.
def _shaped(newly_passing: int, failures: int, regressions: int, solved: bool) -> Reward:
    terms = {
        "syntax_valid_bonus": VALID_BONUS,
        "progress_reward": PROGRESS_WEIGHT * Fraction(newly_passing, failures),
        "regression_penalty": REGRESSION_PENALTY * regressions,
        "step_cost": STEP_COST,
        "terminal_bonus": SOLVED_BONUS if solved else Fraction(0),
    }
    raw = sum(terms.values(), Fraction(0))
    value = min(1.0, max(0.0, float((raw - RAW_LOW) / (RAW_HIGH - RAW_LOW))))
    breakdown = {name: float(term) for name, term in terms.items()}
    return Reward(value, {**breakdown, "raw_sum": float(raw), "normalized": value})


def pass_fraction(standing: Standing, earned: float) -> Reward:
    total = len(standing.checks)
    passing = total - len(standing.failing)
    value = passing / total
    return Reward(value, {"passing": passing, "total": total, "pass_fraction": value})


def progress(standing: Standing, earned: float) -> Reward:
    # The rewards so far add up to the best score so far. Subtracting that very sum, with its
    # rounding, is what makes a solved episode add up to exactly 1.
    score = standing.score
    value = score - earned if score - earned > ROUNDING_NOISE else 0.0
    return Reward(value, {"score": score, "previous_best": earned, "progress": value})


# A reward function takes the standing after a step and the sum of the episode's earlier rewards.
RewardFunction = Callable[[Standing, float], Reward]
REWARD_MODES: Mapping[str, RewardFunction] = {
    "shaped": shaped,
    "pass_fraction": pass_fraction,
    "progress": progress,
}


def reward_function(mode: str) -> RewardFunction:
    if not isinstance(mode, str) or mode not in REWARD_MODES:
        raise InputError(f"reward_mode {mode!r} is unknown; use one of {', '.join(REWARD_MODES)}")
    return REWARD_MODES[mode]
