"""Demand forecasts and the classic stock formulas."""

import math

from . import checks
from .errors import InvalidInput

METHODS = ("average", "weighted", "smooth", "trend", "seasonal")
_Z_SCORES = {50: 0.0, 80: 0.84, 90: 1.28, 95: 1.65, 98: 2.05, 99: 2.33}


def _mean(values):
    return sum(values) / len(values)


def _weighted(values):
    weights = range(1, len(values) + 1)
    return sum(value * weight for value, weight in zip(values, weights, strict=True)) / sum(weights)


def _smooth(values, alpha):
    level = values[0]
    for value in values[1:]:
        level += alpha * (value - level)
    return level


def _trend(values, periods):
    middle = (len(values) - 1) / 2
    mean = _mean(values)
    spread = sum((index - middle) ** 2 for index in range(len(values)))
    rise = sum((index - middle) * value for index, value in enumerate(values))
    slope = rise / spread if spread else 0
    return [mean + slope * (len(values) + ahead - middle) for ahead in range(periods)]


def _seasonal(values, periods, season):
    if len(values) < season:
        raise InvalidInput("a seasonal forecast needs a whole season of history")
    return [_mean(values[(len(values) + ahead) % season :: season]) for ahead in range(periods)]


def _level(values, method, alpha):
    if method == "weighted":
        return _weighted(values)
    if method == "smooth":
        return _smooth(values, alpha)
    return _mean(values)


def _history(history):
    values = [checks.whole(value, "demand") for value in history]
    if not values:
        raise InvalidInput("there is no history")
    return values


def forecast(history, periods=1, method="average", *, window=None, alpha=0.5, season=7):
    """Predict the demand of coming periods, to two decimals and never below zero.

    Args:
        method: ``average``, ``weighted``, ``smooth``, ``trend`` or ``seasonal``.
        window: Use only this many of the latest periods.
        alpha: How far ``smooth`` moves towards each new value.
        season: The periods in one cycle, for ``seasonal``.
    """
    values = _history(history)
    checks.positive(periods, "periods")
    checks.choice(method, METHODS, "method")
    if not 0 < alpha <= 1:
        raise InvalidInput("alpha must be above 0 and at most 1")
    if window is not None:
        values = values[-checks.positive(window, "window") :]
    if method == "trend":
        raw = _trend(values, periods)
    elif method == "seasonal":
        raw = _seasonal(values, periods, checks.positive(season, "season"))
    else:
        raw = [_level(values, method, alpha)] * periods
    return [round(max(0.0, value), 2) for value in raw]


def backtest(history, method="average", *, warmup=1, **options):
    """Measure how well a method would have predicted each period from those before it.

    Args:
        warmup: The first periods, which are only learnt from.
    """
    values = _history(history)
    checks.whole(warmup, "warmup", 1, len(values) - 1)
    errors = [
        forecast(values[:index], 1, method, **options)[0] - values[index]
        for index in range(warmup, len(values))
    ]
    return {
        "error": round(_mean([abs(error) for error in errors]), 2),
        "bias": round(_mean(errors), 2),
    }


def whole_units(amount):
    """Round a computed need up, ignoring the dust of floating-point arithmetic."""
    return math.ceil(round(amount, 6))


def safety_stock(history, lead_time, service=95):
    """Return the buffer that covers swings in demand over a lead time.

    Args:
        service: The percentage of lead times that should pass without running out.
    """
    values = _history(history)
    score = _Z_SCORES[checks.choice(service, _Z_SCORES, "service level")]
    checks.whole(lead_time, "lead_time")
    if len(values) < 2:
        return 0
    mean = _mean(values)
    variance = sum((value - mean) ** 2 for value in values) / (len(values) - 1)
    return whole_units(score * math.sqrt(variance * lead_time))


def economic_quantity(yearly_demand, order_cost, holding_cost):
    """Return the order size that balances the cost of ordering with that of holding."""
    checks.whole(yearly_demand, "yearly_demand")
    checks.whole(order_cost, "order_cost")
    checks.positive(holding_cost, "holding_cost")
    return whole_units(math.sqrt(2 * yearly_demand * order_cost / holding_cost))
