"""The chart of accounts."""

from .money import LedgerError

SIGNS = {"asset": 1, "expense": 1, "liability": -1, "equity": -1, "income": -1}


class Account:
    """`sign` is 1 if debits raise the balance and -1 if credits do."""

    def __init__(self, name, kind, overdraft):
        self.name = name
        self.kind = kind
        self.overdraft = overdraft
        self.sign = SIGNS[kind]


class Chart:
    """Accounts by name; a colon separates a parent from its child."""

    def __init__(self):
        self._accounts = {}

    def add(self, name, kind, overdraft):
        """Add a new account of a known kind, which must be its parent's if it has one."""
        if kind not in SIGNS:
            raise LedgerError(f"unknown kind {kind!r}")
        if name in self._accounts:
            raise LedgerError(f"{name} already exists")
        parent, colon, _ = name.rpartition(":")
        if colon and self.get(parent).kind != kind:
            raise LedgerError(f"{name} must be of the same kind as {parent}")
        self._accounts[name] = Account(name, kind, overdraft)

    def get(self, name):
        """Return the account, or raise LedgerError."""
        if name not in self._accounts:
            raise LedgerError(f"unknown account {name!r}")
        return self._accounts[name]

    def family(self, name):
        """List the names of an account and all its descendants."""
        return [other for other in self._accounts if other == name or other.startswith(name + ":")]

    def of_kinds(self, *kinds):
        """List the names of the accounts of these kinds."""
        return [account.name for account in self._accounts.values() if account.kind in kinds]
