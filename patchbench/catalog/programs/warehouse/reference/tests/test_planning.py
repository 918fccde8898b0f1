import pytest

from warehouse import InvalidInput, Warehouse, backtest, economic_quantity, forecast, safety_stock


def shop():
    return Warehouse("2025-03-03", bins=["B1"], items=["A", "B", "C"])


def test_level_forecasts_favour_recent_demand():
    assert forecast([2, 4, 9], 2) == [5.0, 5.0]
    assert forecast([2, 4, 9], window=2) == [6.5]
    assert forecast([2, 4, 9], 1, "weighted") == [6.17]
    assert forecast([2, 4, 9], 1, "smooth") == [6.0]


def test_falling_trend_stops_at_zero():
    assert forecast([9, 7, 5], 3, "trend") == [3.0, 1.0, 0.0]
    assert forecast([4], 1, "trend") == [4.0]
    assert forecast([1, 8], 1, "smooth", alpha=1) == [8.0]


def test_seasonal_forecast_continues_the_cycle():
    assert forecast([1, 10, 3, 20, 5], 3, "seasonal", season=2) == [15.0, 3.0, 15.0]
    assert forecast([1, 2], 1, "seasonal", season=2) == [1.0]
    with pytest.raises(InvalidInput):
        forecast([1, 2], 1, "seasonal")


def test_forecast_needs_sensible_input():
    with pytest.raises(InvalidInput):
        forecast([])
    with pytest.raises(InvalidInput):
        forecast([1], alpha=0)
    with pytest.raises(InvalidInput):
        forecast([1], 1, "guess")


def test_backtest_shows_a_lagging_average():
    assert backtest([2, 4, 0]) == {"error": 2.5, "bias": 0.5}
    assert backtest([1, 2, 3, 4], "trend", warmup=2) == {"error": 0.0, "bias": 0.0}
    with pytest.raises(InvalidInput):
        backtest([1, 2], warmup=2)


def test_buffer_grows_with_the_service_level():
    assert [safety_stock([0, 10, 20], 4, level) for level in (50, 90, 95, 99)] == [0, 26, 33, 47]
    assert safety_stock([5], 4) == 0
    assert [economic_quantity(1000, 20, 4), economic_quantity(10, 1, 1)] == [100, 5]


def test_weekly_demand_leaves_out_today():
    w = shop()
    w.orders.create({"A": 5})
    w.orders.reduce("SO-1", "A", 1)
    w.advance(7)
    w.orders.create({"A": 2})
    w.advance(7)
    w.orders.create({"A": 9})
    assert w.planning.demand("A", 2, days=7) == [4, 2]
    assert w.planning.demand("A", 1, days=7) == [2]


def test_rule_is_tuned_from_recent_orders():
    w = shop()
    w.orders.create({"A": 6})
    w.advance(2)
    assert w.planning.tune_rule("A", 2, 5, history=2) == (16, 31)
    assert w.planning.suggestions() == [("A", 37, None)]
    assert w.planning.tune_rule("B", 2, 5) == (0, 1)


def test_cover_is_measured_in_whole_days():
    w = shop()
    w.stock.add("A", 10)
    assert w.analysis.days_of_cover("A") is None
    w.orders.create({"A": 6})
    w.advance()
    assert w.analysis.days_of_cover("A", history=4) == 6


def test_best_sellers_are_class_a():
    w = shop()
    w.stock.add("A", 1, cost=15)
    w.stock.add("B", 1, cost=80)
    w.stock.add("C", 1, cost=5)
    w.shipping.fulfil(w.orders.create({"A": 1, "B": 1, "C": 1}))
    assert w.analysis.abc() == {"A": "B", "B": "A", "C": "C"}
    assert w.analysis.abc(a=81, b=96) == {"A": "A", "B": "A", "C": "B"}


def test_stock_ages_into_the_next_band():
    w = shop()
    w.stock.add("A", 3)
    w.advance()
    w.stock.add("B", 2)
    w.advance(30)
    assert w.analysis.ageing() == {"0-30": 2, "31-90": 3, "91+": 0}
    assert w.analysis.ageing("A", limits=[7]) == {"0-7": 0, "8+": 3}
    with pytest.raises(InvalidInput):
        w.analysis.ageing(limits=[7, 7])


def test_recent_sale_keeps_an_item_off_the_slow_list():
    w = shop()
    w.stock.add("A", 3)
    w.stock.add("B", 3)
    w.advance(10)
    w.shipping.fulfil(w.orders.create({"A": 1}))
    w.advance(5)
    assert w.analysis.slow_movers(5) == [("B", 15), ("A", 5)]
    assert w.analysis.slow_movers(6) == [("B", 15)]


def test_late_and_short_orders_lower_the_service_level():
    w = shop()
    w.stock.add("A", 3)
    w.shipping.fulfil(w.orders.create({"A": 1}, due=w.today))
    w.orders.create({"A": 2}, due=w.today)
    w.advance()
    w.shipping.fulfil("SO-2")
    w.orders.create({"A": 1})
    assert w.analysis.service() == {"orders": 3, "fill_rate": 75, "on_time": 50}
    assert w.analysis.service(since=w.today) == {"orders": 1, "fill_rate": 0, "on_time": None}
