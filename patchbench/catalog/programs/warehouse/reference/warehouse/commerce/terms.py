"""When invoices fall due, and what paying early earns."""

import re

from .. import checks, money
from ..calendars import add_days, days_between
from ..common.periods import add_months, month_end
from ..common.tariffs import apply_rate, basis_points, format_rate
from ..errors import InvalidInput

_TERMS = r"(?:([\d.]+%?)/(\d+) )?(net|eom|day) (\d+)(?: x(\d+))?"


def _normalise(text):
    words = " ".join(text.lower().split()).replace("cash", "net 0")
    return re.sub(r"eom(?! \d)", "eom 0", words)


class PaymentTerms:
    """The credit that a customer is given."""

    def __init__(self, text):
        match = re.fullmatch(_TERMS, _normalise(text))
        if match is None:
            raise InvalidInput(f"bad payment terms: {text!r}")
        rate, window, self._kind, days, parts = match.groups()
        self._points = basis_points(rate or 0)
        self._window = int(window or 0)
        self._days = int(days)
        self._parts = checks.whole(int(parts or 1), "instalments", 1, 12)
        self._check()

    def _check(self):
        if self._kind == "day":
            checks.whole(self._days, "day of the month", 1, 31)
        if self._kind == "net" and self._window > self._days:
            raise InvalidInput("the discount outlasts the credit")
        if self._points and self._parts > 1:
            raise InvalidInput("instalments earn no discount")

    def __str__(self):
        words = [self._kind, str(self._days)]
        if self._points:
            words.insert(0, f"{format_rate(self._points)}/{self._window}")
        if self._parts > 1:
            words.append(f"x{self._parts}")
        return " ".join(words)

    def _first_due(self, issued):
        if self._kind == "net":
            return add_days(issued, self._days)
        if self._kind == "eom":
            return add_days(month_end(issued), self._days)
        last = month_end(add_months(issued, 1))
        return last.replace(day=min(self._days, last.day))

    def instalments(self, amount, issued):
        """Divide an amount into dated parts."""
        first = self._first_due(issued)
        parts = money.apportion(amount, [1] * self._parts)
        return [(add_months(first, index), part) for index, part in enumerate(parts)]

    def schedule(self, amount, issued):
        """List what is to be paid, and when."""
        parts = self.instalments(money.cents(amount), checks.day(issued))
        return [(checks.iso(due), part) for due, part in parts]

    def discount(self, amount, issued, paid):
        """Return what early payment takes off an amount."""
        elapsed = days_between(checks.day(issued), checks.day(paid))
        if elapsed < 0:
            raise InvalidInput("the payment comes before the invoice")
        amount = money.cents(amount)
        return apply_rate(amount, self._points) if elapsed <= self._window else 0


def unpaid_parts(instalments, settled):
    """List the dated parts that a settled amount does not cover."""
    left = []
    for due, part in instalments:
        covered = min(part, settled)
        settled -= covered
        if covered < part:
            left.append((due, part - covered))
    return left


def late_interest(amount, rate, days):
    """Return the interest on an overdue amount."""
    yearly = money.cents(amount) * basis_points(rate)
    return money.share(yearly, checks.whole(days, "days"), 365 * 10000)
