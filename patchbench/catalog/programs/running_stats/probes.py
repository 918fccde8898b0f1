from buggy_code import Histogram, RunningStats, moving_average, outliers, quantile


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"


READINGS = [12.5, -3, 8, 21, 8, 0.25]


def summary(stats):
    methods = [stats.mean, stats.span, stats.variance, stats.stdev]
    return stats.count, [attempt(method) for method in methods], attempt(stats.variance, False)


def latencies():
    histogram = Histogram(4, 24, 5)
    for value, times in (1, 3), (9, 1), (13, 5), (22, 2), (40, 4), (2, 1), (25, 2):
        histogram.add(value, times)
    return histogram


def probe_summary():
    stats = RunningStats(READINGS)
    return summary(stats), stats.stdev(False)


def probe_growing_stream():
    stats = RunningStats()
    trace = [summary(stats)]
    for value in -8, -2, -11:
        stats.add(value)
        trace.append(summary(stats))
    return trace


def probe_values_that_are_not_finite():
    stats = RunningStats([6, 10])
    return [attempt(stats.add, float(text)) for text in ("-inf", "nan")], summary(stats)


def probe_standard_error():
    return [attempt(RunningStats(READINGS[:size]).standard_error) for size in (1, 2, 6)]


def probe_zscores():
    return [
        attempt(RunningStats(values).zscore, 3) for values in (READINGS, [7, 7, 7], [1], [0, 1, 2])
    ]


def probe_merging():
    left, right = RunningStats(READINGS), RunningStats([30, 44.5])
    return [summary(stats) for stats in (left.merge(right), right.merge(left), left, right)]


def probe_merging_empty_streams():
    empty, single = RunningStats(), RunningStats([-4])
    grown = empty.merge(empty)
    grown.add(2)
    return [summary(stats) for stats in (single.merge(empty), empty.merge(single), grown, empty)]


def probe_quantiles():
    values = list(READINGS)
    return [quantile(values, q) for q in (0, 0.1, 0.5, 0.85, 1)], values


def probe_quantile_limits():
    return [
        attempt(quantile, *args) for args in [([], 0), ([2, 5], -0.5), ([2, 5], 1.5), ([9], 0.3)]
    ]


def probe_outliers():
    values = [1, 34, 14, 35, 2, 16, 22, 18, 20]
    return outliers(values), outliers(values, 0), outliers(values, 2)


def probe_moving_averages():
    return [attempt(moving_average, READINGS, window) for window in (0, 1, 2, 4, 6, 7)]


def probe_binning():
    histogram = Histogram(-3, 3, 4)
    trace = []
    for value in -3.5, -3, -1.5, -0.1, 0, 1.5, 3, 3.5:
        histogram.add(value)
        trace.append((histogram.underflow, list(histogram.counts), histogram.overflow))
    return histogram.edges(), trace


def probe_totals():
    histogram = latencies()
    return histogram.total(), histogram.cumulative(), histogram.underflow, histogram.overflow


def probe_modes():
    histogram = latencies()
    trace = [histogram.mode()]
    for value, times in (23, 3), (24, 1), (5, 6):
        histogram.add(value, times)
        trace.append(histogram.mode())
    return trace


def probe_histogram_quantiles():
    return [attempt(latencies().quantile, q) for q in (-1, 0, 0.125, 0.5, 0.75, 0.875, 1, 1.25)]


def probe_histogram_limits():
    histogram = Histogram(5, 9, 2)
    histogram.add(100)
    shapes = [(3, 3, 1), (4, 2, 1), (2, 4, 0), (2, 4, 1)]
    return (
        [attempt(lambda: Histogram(*shape).edges()) for shape in shapes],
        attempt(histogram.add, 6, 0),
        attempt(histogram.mode),
        attempt(histogram.quantile, 1),
    )
