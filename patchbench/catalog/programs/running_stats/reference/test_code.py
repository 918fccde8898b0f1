import math
import pytest
from buggy_code import Histogram, RunningStats, moving_average, outliers, quantile
from pytest import approx


def filled():
    histogram = Histogram(10, 30, 4)
    for value, times in (3, 2), (15, 4), (29, 4), (31, 3):
        histogram.add(value, times)
    return histogram


def test_a_stream_is_summarised():
    stats = RunningStats([4, 2, 4, 9, 4, 5, 5, 7])
    assert (stats.count, stats.span()) == (8, (2, 9))
    assert stats.mean() == approx(5)
    assert stats.variance() == approx(32 / 7)
    assert stats.stdev(sample=False) == approx(2)


def test_one_value_has_a_mean_but_no_sample_spread():
    stats = RunningStats([-3])
    assert (stats.mean(), stats.span(), stats.variance(sample=False)) == (-3, (-3, -3), 0)
    with pytest.raises(ValueError):
        stats.variance()


def test_an_empty_stream_has_no_statistics():
    stats = RunningStats()
    for method in stats.mean, stats.span, lambda: stats.variance(False):
        with pytest.raises(ValueError):
            method()


def test_values_that_are_not_finite_are_refused():
    stats = RunningStats([1])
    for value in math.nan, math.inf:
        with pytest.raises(ValueError):
            stats.add(value)
    assert stats.count == 1


def test_distances_are_measured_in_sample_deviations():
    stats = RunningStats([2, 5, 8])
    assert stats.zscore(-1) == approx(-2)
    assert stats.standard_error() == approx(math.sqrt(3))
    assert RunningStats([4, 4]).zscore(9) == 0


def test_two_streams_combine_like_one():
    left, right = RunningStats([1, 3]), RunningStats([5, 7, 14])
    for merged in left.merge(right), right.merge(left):
        assert (merged.count, merged.span()) == (5, (1, 14))
        assert (merged.mean(), merged.variance()) == approx((6, 25))
    assert left.count == 2


def test_empty_streams_combine_harmlessly():
    assert RunningStats().merge(RunningStats()).count == 0
    assert RunningStats().merge(RunningStats([7])).mean() == 7


def test_percentiles_interpolate():
    values = [40, 10, 80, 20]
    assert [quantile(values, q) for q in (0, 0.25, 0.5, 1)] == [10, 17.5, 30, 80]
    assert values == [40, 10, 80, 20]


def test_percentiles_need_data_and_a_fraction():
    for values, q in ([], 0.5), ([1], -0.1), ([1], 1.1):
        with pytest.raises(ValueError):
            quantile(values, q)


def test_values_on_the_fence_are_ordinary():
    values = [21, 4, 10, 11, 12, 13, 14, 20, 3]
    assert outliers(values) == [21, 3]
    assert outliers(values, k=1) == [21, 4, 20, 3]


def test_smoothing_uses_full_windows_only():
    assert moving_average([3, 6, 12, 0, 9], 3) == [7, 6, 7]
    assert moving_average([3, 6], 1) == [3, 6]
    assert moving_average([3, 6], 3) == []
    with pytest.raises(ValueError):
        moving_average([3], 0)


def test_edges_belong_to_the_bin_above_except_the_last():
    histogram = Histogram(2, 8, 3)
    for value in 2, 3.9, 4, 6, 7, 8:
        histogram.add(value)
    assert histogram.edges() == [2, 4, 6, 8]
    assert histogram.counts == [2, 1, 3]
    assert histogram.mode() == 7


def test_stray_values_are_counted_apart():
    histogram = filled()
    assert (histogram.underflow, histogram.overflow, histogram.total()) == (2, 3, 13)
    assert histogram.cumulative() == [2, 6, 6, 10]


def test_the_lowest_peak_wins_a_tie():
    assert filled().mode() == 17.5


def test_estimates_skip_empty_bins():
    assert [filled().quantile(q) for q in (0, 0.25, 0.5, 0.75, 1)] == [15, 17.5, 20, 27.5, 30]
    histogram = Histogram(0, 4, 1)
    histogram.add(1)
    assert histogram.quantile(0.25) == 1


def test_bad_histogram_use_is_rejected():
    empty = Histogram(0, 1, 2)
    for function, *args in (
        (Histogram, 1, 1, 2),
        (Histogram, 0, 1, 0),
        (empty.add, 0, 0),
        (empty.mode,),
        (empty.quantile, 0.5),
        (filled().quantile, 2),
    ):
        with pytest.raises(ValueError):
            function(*args)
