"""Read-only views of a ledger."""


def trial_balance(ledger, end=None):
    """List (name, debit, credit) for each account with a non-zero own balance, by name."""
    rows = []
    for name, cents in sorted(ledger.journal.totals(end=end).items()):
        if cents != 0:
            rows.append((name, max(cents, 0), max(-cents, 0)))
    return rows


def statement(ledger, name, start=None):
    """List (day, id, change, running balance) for an account's family, from `start` on."""
    sign = ledger.chart.get(name).sign
    family = ledger.chart.family(name)
    running = 0
    rows = []
    for entry in ledger.journal.between():
        amounts = [cents for account, cents in entry.postings if account in family]
        change = sign * sum(amounts)
        running += change
        if amounts and (start is None or entry.day >= start):
            rows.append((entry.day, entry.id, change, running))
    return rows


def profit(ledger, start=None, end=None):
    """Return income minus expenses within the inclusive bounds."""
    totals = ledger.journal.totals(start, end)
    return -sum(totals.get(name, 0) for name in ledger.chart.of_kinds("income", "expense"))
