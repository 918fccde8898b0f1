from ledger import (
    Ledger,
    LedgerError,
    allocate,
    format_amount,
    parse_amount,
    profit,
    statement,
    trial_balance,
)


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except LedgerError:
        return "LedgerError"


KINDS = {
    "worth": "equity",
    "wages": "income",
    "food": "expense",
    "food:cafe": "expense",
    "foodbank": "expense",
    "card": "liability",
}


def may(day):
    return f"2025-05-{day:02d}"


def household():
    book = Ledger()
    book.open("bank", "asset", overdraft=False)
    for name, kind in KINDS.items():
        book.open(name, kind)
    book.transfer(may(2), "wages", "bank", 5000)
    book.post(may(20), [("food:cafe", 120), ("food", 400), ("card", -550), ("food", 30)])
    book.transfer(may(10), "bank", "food", 700)
    book.transfer(may(10), "bank", "foodbank", 250)
    return book


def probe_reading_amounts():
    texts = ["-12,000.3", "\t7", "0.99", ".5", "3.141", "3.", "3.x", "-", "1-2"]
    return [attempt(parse_amount, text) for text in texts]


def probe_writing_amounts():
    return [format_amount(cents) for cents in (0, 3, -1, 100, -98765432)]


def probe_allocation():
    cases = [
        (17, [2, 2, 2]),
        (-50, [3, 0, 4]),
        (0, [2, 1]),
        (1, [0, 1]),
        (99, [5, 2, 1]),
        (4, []),
        (4, [0, 0]),
        (4, [-1, 5]),
    ]
    return [attempt(allocate, *case) for case in cases]


def probe_opening_accounts():
    book = household()
    cases = [
        ("food:cafe:tea", "expense"),
        ("card", "liability"),
        ("art", "hobby"),
        ("car:fuel", "expense"),
        ("bank:fees", "expense"),
    ]
    return [attempt(lambda: (book.open(name, kind), book.balance(name))[1]) for name, kind in cases]


def probe_balances():
    book = household()
    book.transfer(may(1), "worth", "bank", 1)
    return {name: attempt(book.balance, name) for name in [*KINDS, "bank", "nobody"]}


def probe_balances_by_date():
    book = household()
    bounds = [(may(10), None), (may(11), None), (None, may(10)), (None, may(9)), (may(20), may(20))]
    return [book.balance("food", *pair) for pair in bounds]


def probe_refused_entries():
    book = household()
    entries = [
        [],
        [("food", 4)],
        [("food", 4), ("card", -5)],
        [("food", 4), ("card", -4), ("bank", 0)],
        [("food", 4), ("ghost", -4)],
        [("food", 4), ("card", -4)],
    ]
    return [attempt(book.post, may(25), postings) for postings in entries], trial_balance(book)


def probe_transfer_amounts():
    book = household()
    return [attempt(book.transfer, may(25), "card", "food", cents) for cents in (-3, 0, 1)]


def probe_overdrafts():
    book = household()
    book.open("deposit", "liability", False)
    moves = [
        ("bank", "card", 4051),
        ("bank", "card", 4050),
        ("card", "deposit", 1),
        ("deposit", "card", 9),
        ("card", "deposit", 9),
    ]
    split = [("bank", -3000), ("food", 6000), ("bank", -3000)]
    return attempt(book.post, may(25), split), [
        attempt(book.transfer, may(25), *move) for move in moves
    ]


def probe_reversals():
    book = household()
    cases = [(2, 19), (2, 20), (2, 21), (0, 21), (6, 21), (5, 22)]
    return [
        (attempt(book.reverse, entry_id, may(day)), book.balance("food")) for entry_id, day in cases
    ]


def probe_reversal_after_a_refusal():
    book = household()
    return [attempt(book.reverse, entry_id, may(28)) for entry_id in (1, 4, 3, 1, 1)]


def probe_closing():
    book = household()
    return [(book.close_period(may(day), "worth"), trial_balance(book)) for day in (10, 15, 31)]


def probe_locking():
    book = household()
    closes = [
        attempt(book.close_period, may(day), name)
        for day, name in [(12, "card"), (12, "worth"), (12, "worth"), (1, "worth")]
    ]
    return closes, [attempt(book.transfer, may(day), "card", "food", 5) for day in (11, 12, 13)]


def probe_breaking_even():
    book = household()
    book.transfer(may(21), "card", "food", 3500)
    return book.close_period(may(21), "worth"), trial_balance(book), statement(book, "worth")


def probe_trial_balances():
    return [trial_balance(household(), end) for end in (None, may(1), may(10))]


def probe_statements():
    book = household()
    return (
        statement(book, "food"),
        statement(book, "bank", may(10)),
        statement(book, "card", may(3)),
    )


def probe_profit():
    book = household()
    return (
        profit(book),
        profit(book, may(10)),
        profit(book, end=may(10)),
        profit(book, may(3), may(19)),
    )
