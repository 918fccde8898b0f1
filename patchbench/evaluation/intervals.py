"""Means over tasks with 95% intervals, clustered by program.

Tasks of one program rise and fall together, so programs are the independent units. The usual
clustered standard error is zero at 0% and 100%, and is often far too small with few programs.
Each interval here therefore allows for one more program than was seen, at the extremes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp, fsum, lgamma, log1p, pi, sqrt
from statistics import NormalDist, fmean

UPPER_TAIL = 0.975
Z = NormalDist().inv_cdf(UPPER_TAIL)
# For each task, its program and its value.
Values = Iterable[tuple[str, float]]


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None


def student_quantile(freedom: float) -> float:
    """Student's t at UPPER_TAIL, for one degree of freedom or more, whole or not."""
    half = (freedom + 1) / 2
    peak = exp(lgamma(half) - lgamma(freedom / 2)) / sqrt(freedom * pi)
    # Newton's method. The distribution function is concave here, so it climbs to the answer.
    t, step = Z, 1.0
    while step > 1e-10:
        # The area from 0 to t is t times the density times this series (DLMF 8.17.8).
        series, term, n = 0.0, 1.0, 0
        while term > 1e-17:
            series += term
            term *= (half + n) / (1.5 + n) * t * t / (freedom + t * t)
            n += 1
        density = peak * exp(-half * log1p(t * t / freedom))
        step = (UPPER_TAIL - 0.5) / density - t * series
        t += step
    return t


class Clusters:
    def __init__(self, values: Values) -> None:
        by_program: dict[str, list[float]] = {}
        for program, value in values:
            by_program.setdefault(program, []).append(value)
        tasks = sum(map(len, by_program.values()))
        self.mean = fsum(value for group in by_program.values() for value in group) / tasks
        # Each program's squared share of the tasks, with its mean.
        self.parts = [((len(group) / tasks) ** 2, fmean(group)) for group in by_program.values()]
        # Kish's count of programs: fewer than there are when a few hold most of the tasks.
        self.size = 1 / fsum(weight for weight, _ in self.parts)

    def variance(self, around: float) -> float:
        return fsum(weight * (mean - around) ** 2 for weight, mean in self.parts)

    def student(self) -> float:
        return student_quantile(max(1.0, self.size - 1))


def share(values: Values) -> Estimate:
    """For values from 0 to 1: Wilson's interval at the effective sample size.

    Where each program is all or nothing, that size is the number of programs, and this is the
    textbook interval. It grows as far as the programs are seen to agree with each other.
    """
    clusters = Clusters(values)
    mean = clusters.mean
    unseen = (mean**2 + (1 - mean) ** 2) / 2 / clusters.size**2
    between = clusters.variance(mean) + unseen
    within = fsum(weight * value * (1 - value) for weight, value in clusters.parts)
    size = clusters.size * (between + within) / between
    centre = (size * mean + Z * Z / 2) / (size + Z * Z)
    reach = Z * sqrt(size * mean * (1 - mean) + Z * Z / 4) / (size + Z * Z)
    low, high = (0.0 if mean == 0 else centre - reach), (1.0 if mean == 1 else centre + reach)
    return Estimate(mean, (low, high))


def difference(values: Values) -> Estimate:
    """For paired differences from -1 to 1: Agresti and Min's interval, with Student's t.

    They add half a win, half a loss and one tie; here those are programs.
    """
    clusters = Clusters(values)
    size, mean = clusters.size, clusters.mean
    centre = mean * size / (size + 2)
    squares = clusters.variance(centre) * size**2 + 1 + 2 * centre**2
    reach = clusters.student() * sqrt(squares) / (size + 2)
    return Estimate(mean, (max(-1.0, centre - reach), min(1.0, centre + reach)))


def amount(values: Values) -> Estimate:
    """For steps and tokens, which have no ceiling: the plain clustered t interval."""
    clusters = Clusters(values)
    programs, mean = len(clusters.parts), clusters.mean
    if programs < 2:
        return Estimate(mean, None)
    reach = clusters.student() * sqrt(clusters.variance(mean) * programs / (programs - 1))
    return Estimate(mean, (max(0.0, mean - reach), mean + reach))
