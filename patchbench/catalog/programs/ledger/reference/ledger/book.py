"""The rules for changing the books."""

from .accounts import Chart
from .journal import Journal, net_amounts
from .money import LedgerError


class Ledger:
    """A chart of accounts with its journal."""

    def __init__(self):
        self.chart = Chart()
        self.journal = Journal()
        self._reversed = set()
        self._locked_through = None

    def _check_unlocked(self, day):
        if self._locked_through is not None and day <= self._locked_through:
            raise LedgerError(f"{day} is in a closed period")

    def open(self, name, kind, overdraft=True):
        """Add an account; without `overdraft` its own balance may never be negative."""
        self.chart.add(name, kind, overdraft)

    def post(self, day, postings):
        """Record balanced (account, cents) pairs, debits positive, and return the id."""
        self._check_unlocked(day)
        amounts = net_amounts(postings)
        totals = self.journal.totals()
        for name, cents in amounts.items():
            account = self.chart.get(name)
            after = (totals.get(name, 0) + cents) * account.sign
            if after < 0 and not account.overdraft:
                raise LedgerError(f"{name} would be overdrawn")
        return self.journal.append(day, postings)

    def transfer(self, day, source, target, cents):
        """Credit `source` and debit `target` a positive amount, and return the id."""
        if cents <= 0:
            raise LedgerError("the amount must be positive")
        return self.post(day, [(source, -cents), (target, cents)])

    def reverse(self, entry_id, day):
        """Post an entry's opposite, at most once and not before its day; return the new id."""
        entry = self.journal.get(entry_id)
        if entry_id in self._reversed:
            raise LedgerError(f"entry {entry_id} is already reversed")
        if day < entry.day:
            raise LedgerError("a reversal cannot precede its entry")
        new_id = self.post(day, [(name, -cents) for name, cents in entry.postings])
        self._reversed.add(entry_id)
        return new_id

    def balance(self, name, start=None, end=None):
        """Return the balance of an account and its descendants, in its natural sign."""
        sign = self.chart.get(name).sign
        totals = self.journal.totals(start, end)
        return sign * sum(totals.get(member, 0) for member in self.chart.family(name))

    def close_period(self, day, equity):
        """Move income and expenses up to `day` into `equity`, lock, and return the profit."""
        self._check_unlocked(day)
        if self.chart.get(equity).kind != "equity":
            raise LedgerError(f"{equity} is not an equity account")
        totals = self.journal.totals(end=day)
        names = self.chart.of_kinds("income", "expense")
        postings = [(name, -totals[name]) for name in names if totals.get(name)]
        earned = sum(cents for _, cents in postings)
        if earned != 0:
            postings.append((equity, -earned))
        if postings:
            self.post(day, postings)
        self._locked_through = day
        return earned
