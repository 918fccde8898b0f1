"""Streaming summaries, quantiles and histograms."""

import math


class RunningStats:
    """Count, mean, variance and range of a stream, by Welford's method."""

    def __init__(self, values=()):
        self.count = 0
        self._mean = 0.0
        self._squares = 0.0
        self._low = math.inf
        self._high = -math.inf
        for value in values:
            self.add(value)

    def _require(self, needed):
        if self.count < needed:
            raise ValueError(f"need at least {needed} values")

    def add(self, value):
        """Include one value; ValueError unless it is finite."""
        if not math.isfinite(value):
            raise ValueError("value must be finite")
        self.count += 1
        delta = value - self._mean
        self._mean += delta / self.count
        self._squares += delta * (value - self._mean)
        self._low = min(self._low, value)
        self._high = max(self._high, value)

    def mean(self):
        """Return the mean; ValueError with no values."""
        self._require(1)
        return self._mean

    def span(self):
        """Return (minimum, maximum); ValueError with no values."""
        self._require(1)
        return self._low, self._high

    def variance(self, sample=True):
        """Return the sample variance (needs two values) or the population's (needs one)."""
        lost = 1 if sample else 0
        self._require(lost + 1)
        return self._squares / (self.count - lost)

    def stdev(self, sample=True):
        """Return the square root of the variance."""
        return math.sqrt(self.variance(sample))

    def standard_error(self):
        """Return the sample deviation over the square root of the count."""
        return self.stdev() / math.sqrt(self.count)

    def zscore(self, value):
        """Return how many sample deviations `value` is above the mean; 0 with no spread."""
        deviation = self.stdev()
        if deviation == 0:
            return 0.0
        return (value - self._mean) / deviation

    def merge(self, other):
        """Return a new summary of the values of both."""
        merged = RunningStats()
        merged.count = self.count + other.count
        if merged.count == 0:
            return merged
        delta = other._mean - self._mean
        share = other.count / merged.count
        merged._mean = self._mean + delta * share
        merged._squares = self._squares + other._squares + delta * delta * self.count * share
        merged._low = min(self._low, other._low)
        merged._high = max(self._high, other._high)
        return merged


def _check_fraction(q):
    if not 0 <= q <= 1:
        raise ValueError("q must be between 0 and 1")


def quantile(values, q):
    """Interpolate linearly at position q * (n - 1) of the sorted values."""
    _check_fraction(q)
    ordered = sorted(values)
    if not ordered:
        raise ValueError("need at least one value")
    position = q * (len(ordered) - 1)
    below = math.floor(position)
    above = math.ceil(position)
    return ordered[below] + (ordered[above] - ordered[below]) * (position - below)


def outliers(values, k=1.5):
    """List the values more than `k` interquartile ranges outside the quartiles."""
    first = quantile(values, 0.25)
    third = quantile(values, 0.75)
    margin = k * (third - first)
    return [value for value in values if value < first - margin or value > third + margin]


def moving_average(values, window):
    """List the mean of every `window` consecutive values."""
    if window < 1:
        raise ValueError("window must be at least 1")
    means = []
    total = 0
    for index, value in enumerate(values):
        total += value
        if index >= window:
            total -= values[index - window]
        if index >= window - 1:
            means.append(total / window)
    return means


class Histogram:
    """Equal-width bins from `low` to `high`, both included."""

    def __init__(self, low, high, bins):
        if low >= high or bins < 1:
            raise ValueError("need low < high and at least one bin")
        self.low = low
        self.high = high
        self.counts = [0] * bins
        self.underflow = 0
        self.overflow = 0
        self._width = (high - low) / bins

    def _in_range(self):
        inside = sum(self.counts)
        if inside == 0:
            raise ValueError("no values in range")
        return inside

    def add(self, value, times=1):
        """Count `value` in its bin, or as underflow or overflow, `times` times."""
        if times < 1:
            raise ValueError("times must be at least 1")
        if value < self.low:
            self.underflow += times
        elif value > self.high:
            self.overflow += times
        else:
            index = sum(1 for edge in self.edges()[1:-1] if edge <= value)
            self.counts[index] += times

    def edges(self):
        """List the edges of the bins, from low to high."""
        return [self.low + index * self._width for index in range(len(self.counts) + 1)]

    def total(self):
        """Count all values, in range or not."""
        return self.underflow + sum(self.counts) + self.overflow

    def cumulative(self):
        """List for each bin the values in it or below it, underflow included."""
        running = self.underflow
        totals = []
        for count in self.counts:
            running += count
            totals.append(running)
        return totals

    def mode(self):
        """Return the midpoint of the fullest bin, the lowest on a tie."""
        self._in_range()
        index = self.counts.index(max(self.counts))
        return self.low + (index + 0.5) * self._width

    def quantile(self, q):
        """Estimate a quantile of the in-range values, taking each bin as evenly filled."""
        _check_fraction(q)
        wanted = q * self._in_range()
        for edge, count in zip(self.edges(), self.counts):
            if count > 0 and wanted <= count:
                return edge + self._width * wanted / count
            wanted -= count
