import pytest

from warehouse import (
    InvalidInput,
    PaymentTerms,
    Recurrence,
    SamplingPlan,
    Tariff,
    free_hours,
    histogram,
    inspection_level,
    late_interest,
    outliers,
    percentile,
    split_gross,
    split_period,
    summarise,
)


def test_monthly_dates_keep_the_31st():
    assert Recurrence("monthly", "2025-01-31").dates(2, "2025-02-01") == [
        "2025-02-28",
        "2025-03-31",
    ]
    with pytest.raises(InvalidInput):
        Recurrence("often", "2025-01-31")


def test_period_splits_at_new_year():
    assert split_period("2024-12-30", "2025-01-02") == [
        ("2024-12-30", "2024-12-31"),
        ("2025-01-01", "2025-01-02"),
    ]


def test_tiers_are_graduated_or_by_volume():
    assert Tariff({1: 10, 4: 5}).breakdown(5) == [(3, 10), (2, 5)]
    assert Tariff({1: 10, 4: 5}, mode="volume").charge(4) == 20
    with pytest.raises(InvalidInput):
        Tariff({2: 1})


def test_tariff_has_floor_and_cap():
    t = Tariff(10, free=5, block=2, minimum=15, cap=40)
    assert [t.charge(n) for n in (5, 6, 10, 99)] == [0, 15, 30, 40]


def test_terms_fall_due_next_month():
    assert PaymentTerms("day 31").schedule(5, "2025-01-10") == [("2025-02-28", 5)]
    assert PaymentTerms("eom 5 x2").schedule(5, "2025-01-10") == [
        ("2025-02-05", 3),
        ("2025-03-05", 2),
    ]


def test_terms_are_checked():
    assert str(PaymentTerms("1.50/7 NET 7")) == "1.5%/7 net 7"
    with pytest.raises(InvalidInput):
        PaymentTerms("2/10 net 9")
    with pytest.raises(InvalidInput):
        PaymentTerms("soon")


def test_gross_price_is_split():
    assert split_gross("12", 20) == (1000, 200)
    assert late_interest(36500, "2.5", 10) == 25


def test_meetings_leave_gaps():
    assert free_hours("8:00-12:00, 12:00-24:00", ["9:00-10:00", "9:30-11:00"]) == [
        "08:00-09:00",
        "11:00-24:00",
    ]
    with pytest.raises(InvalidInput):
        free_hours("9:00-9:00")


def test_observations_are_summarised():
    assert summarise([9, 1, 2, 3]) == {
        "count": 4,
        "min": 1,
        "median": 3,
        "mean": 4,
        "p90": 9,
        "max": 9,
    }
    with pytest.raises(InvalidInput):
        percentile([], 50)


def test_odd_values_stand_out():
    assert outliers([40, 10, 11, 12, 13]) == [40]
    assert histogram([0, 2, 3, 9], [2, 3]) == {"0-2": 2, "3": 1, "4+": 1}


def test_sample_follows_the_level():
    plan = SamplingPlan(percent=10, tolerance=20)
    assert [plan.size(91, level) for level in ("reduced", "normal", "tightened")] == [5, 10, 20]
    assert plan.allowed(91, "tightened") == 3


def test_sample_is_spread_out():
    assert SamplingPlan().positions(9) == [1, 3, 5, 7]
    assert SamplingPlan(maximum=2).pass_chance(10, 1) == 80


def test_results_switch_the_level():
    assert inspection_level([False, True, False]) == "tightened"
    assert inspection_level([False] * 2 + [True] * 8) == "reduced"
    assert inspection_level([True] * 5 + [False] * 2) == "normal"
