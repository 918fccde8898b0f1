"""Amortisation schedules in whole cents, with prepayments and rate changes."""


def _require_positive(name, value):
    if value < 1:
        raise ValueError(f"{name} must be at least 1")


def _monthly(rate):
    """Return a yearly percentage as the (numerator, denominator) of a month's rate."""
    whole, _, decimals = str(rate).partition(".")
    numerator = int(whole + decimals)
    if numerator < 0:
        raise ValueError("the rate must not be negative")
    return numerator, 1200 * 10 ** len(decimals)


def _annuity(rate, months):
    """Return the payment for each cent borrowed as (numerator, denominator)."""
    _require_positive("months", months)
    top, bottom = _monthly(rate)
    if top == 0:
        return 1, months
    grown = (bottom + top) ** months
    return top * grown, bottom * (grown - bottom**months)


def interest(balance, rate):
    """Return one month's interest on the balance, rounded half up."""
    top, bottom = _monthly(rate)
    cents, rest = divmod(balance * top, bottom)
    return cents + 1 if 2 * rest >= bottom else cents


def payment(principal, rate, months):
    """Return the level monthly payment that clears the principal, rounded up."""
    _require_positive("principal", principal)
    top, bottom = _annuity(rate, months)
    cents, rest = divmod(principal * top, bottom)
    return cents + 1 if rest else cents


def affordable(budget, rate, months):
    """Return the largest principal whose monthly payment is within the budget."""
    _require_positive("budget", budget)
    top, bottom = _annuity(rate, months)
    return budget * bottom // top


class Loan:
    """A loan, and the prepayments and rate changes planned for it."""

    def __init__(self, principal, rate, months, interest_only=0):
        _require_positive("principal", principal)
        _monthly(rate)
        if not 0 <= interest_only < months:
            raise ValueError("the term needs at least one month of repayment")
        self._principal = principal
        self._rate = rate
        self._months = months
        self._interest_only = interest_only
        self._rates = {}
        self._extras = {}
        self._recalculations = {interest_only + 1}

    def _require_month(self, month, first=1):
        if not first <= month <= self._months:
            raise ValueError(f"month {month} is outside the term")

    def change_rate(self, month, rate):
        """Charge a new rate from this month on, working the instalment out again."""
        self._require_month(month)
        _monthly(rate)
        self._rates[month] = rate
        self._recalculations.add(month)

    def prepay(self, month, amount, recast=False):
        """Pay extra in a month; recast lowers later instalments instead of ending sooner."""
        self._require_month(month)
        _require_positive("amount", amount)
        self._extras[month] = self._extras.get(month, 0) + amount
        if recast:
            self._recalculations.add(month + 1)

    def _repayment(self, month, balance, instalment, charged):
        """Return how much of the balance this month pays off."""
        if month == self._months:
            return balance
        regular = instalment - charged if month > self._interest_only else 0
        return min(balance, regular + self._extras.get(month, 0))

    def schedule(self):
        """List (month, paid, interest, repaid, balance) until nothing is owed."""
        rows = []
        balance = self._principal
        rate = self._rate
        instalment = None
        for month in range(1, self._months + 1):
            rate = self._rates.get(month, rate)
            if month in self._recalculations:
                instalment = payment(balance, rate, self._months - month + 1)
            charged = interest(balance, rate)
            repaid = self._repayment(month, balance, instalment, charged)
            balance -= repaid
            rows.append((month, charged + repaid, charged, repaid, balance))
            if balance == 0:
                break
        return rows

    def balance_after(self, month):
        """Return what is owed after a month of the term; month 0 gives the principal."""
        self._require_month(month, first=0)
        return self._principal - sum(repaid for _, _, _, repaid, _ in self.schedule()[:month])

    def totals(self):
        """Return the number of months, the sum paid and the interest within it."""
        rows = self.schedule()
        total = sum(paid for _, paid, _, _, _ in rows)
        return {"months": len(rows), "paid": total, "interest": total - self._principal}

    def yearly(self):
        """List (year, interest, repaid) for each twelve months, counting years from 1."""
        years = {}
        for month, _, charged, repaid, _ in self.schedule():
            year = (month - 1) // 12 + 1
            charged_so_far, repaid_so_far = years.get(year, (0, 0))
            years[year] = (charged_so_far + charged, repaid_so_far + repaid)
        return [(year, charged, repaid) for year, (charged, repaid) in years.items()]

    def crossover(self):
        """Return the first month that repays more than its interest, or None."""
        for month, _, charged, repaid, _ in self.schedule():
            if repaid > charged:
                return month
        return None
