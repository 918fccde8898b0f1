import pytest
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

JAN, FEB, MAR, APR = "2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"


def shop():
    book = Ledger()
    book.open("cash", "asset", overdraft=False)
    book.open("cash:till", "asset")
    book.open("cashback", "asset")
    book.open("loan", "liability", overdraft=False)
    book.open("capital", "equity")
    book.open("sales", "income")
    book.open("rent", "expense")
    book.transfer(JAN, "sales", "cash", 900)
    book.transfer(MAR, "sales", "cash:till", 50)
    book.transfer(FEB, "cash", "rent", 300)
    return book


def refused(function, *args):
    with pytest.raises(LedgerError):
        function(*args)


def test_amounts_are_read_as_cents():
    assert [parse_amount(text) for text in (" 1,234.5 ", "-0.07", "12")] == [123450, -7, 1200]
    for text in "", "x", "1.234", "1.", "--1":
        refused(parse_amount, text)


def test_negative_amounts_are_written_in_parentheses():
    assert [format_amount(cents) for cents in (123405, -1, 0)] == ["1,234.05", "(0.01)", "0.00"]


def test_splits_lose_no_cent():
    assert allocate(101, [1, 1, 1]) == [34, 34, 33]
    assert allocate(-10, [1, 0, 2]) == [-3, 0, -7]
    assert (allocate(0, [1]), allocate(5, [1])) == ([0], [5])
    for weights in [], [0], [3, -1]:
        refused(allocate, 5, weights)


def test_the_chart_stays_consistent():
    book = shop()
    book.open("cash:till:coins", "asset")
    for name, kind in ("cash", "asset"), ("x", "gold"), ("x:y", "asset"), ("cash:y", "income"):
        refused(book.open, name, kind)


def test_each_kind_grows_on_its_own_side():
    book = shop()
    assert book.post(APR, [("cashback", 30), ("loan", -25), ("capital", -10), ("cashback", 5)]) == 4
    names = "cashback", "loan", "capital", "sales", "rent"
    assert [book.balance(name) for name in names] == [35, 25, 10, 950, 300]


def test_parents_include_children_but_not_lookalikes():
    book = shop()
    book.transfer(APR, "sales", "cashback", 1)
    assert (book.balance("cash"), book.balance("cash:till")) == (650, 50)


def test_date_bounds_are_inclusive():
    book = shop()
    assert book.balance("cash", FEB) == -250
    assert book.balance("cash", end=FEB) == 600
    assert [profit(book), profit(book, FEB), profit(book, JAN, FEB)] == [650, -250, 600]


def test_bad_entries_leave_no_trace():
    book = shop()
    for postings in (
        [],
        [("rent", 2), ("cash", -1)],
        [("rent", 0), ("cash", 0)],
        [("rent", 1), ("x", -1)],
    ):
        refused(book.post, APR, postings)
    refused(book.transfer, APR, "cash", "rent", -1)
    assert book.transfer(APR, "cash", "rent", 1) == 4


def test_protected_accounts_stop_at_zero():
    book = shop()
    refused(book.transfer, APR, "cash", "rent", 601)
    refused(book.transfer, APR, "cash", "loan", 1)
    book.transfer(APR, "cash", "rent", 600)
    book.transfer(APR, "cash:till", "rent", 80)
    assert book.balance("cash") == -30


def test_an_entry_is_undone_only_once():
    book = shop()
    assert book.reverse(3, FEB) == 4
    assert book.balance("rent") == 0
    refused(book.reverse, 3, APR)
    assert book.reverse(1, APR) == 5


def test_a_refused_reversal_can_be_tried_again():
    book = shop()
    for entry_id, day in (0, APR), (4, APR), (2, FEB), (1, APR):
        refused(book.reverse, entry_id, day)
    book.transfer(APR, "loan", "cash", 300)
    assert book.reverse(1, APR) == 5


def test_closing_moves_profit_into_equity():
    book = shop()
    assert book.close_period(FEB, "capital") == 600
    assert [book.balance(name) for name in ("capital", "sales", "rent")] == [600, 50, 0]
    assert book.close_period(MAR, "capital") == 50


def test_closed_days_are_locked():
    book = shop()
    refused(book.close_period, FEB, "loan")
    book.close_period(FEB, "capital")
    refused(book.transfer, FEB, "cash", "rent", 1)
    refused(book.close_period, "2023-12-31", "capital")
    assert book.transfer(MAR, "cash", "rent", 1) == 5


def test_breaking_even_leaves_equity_alone():
    book = shop()
    book.transfer(MAR, "cashback", "rent", 650)
    assert book.close_period(MAR, "capital") == 0
    assert book.close_period(APR, "capital") == 0
    assert trial_balance(book) == [("cash", 600, 0), ("cash:till", 50, 0), ("cashback", 0, 650)]


def test_debits_and_credits_are_listed_by_name():
    assert trial_balance(shop(), FEB) == [("cash", 600, 0), ("rent", 300, 0), ("sales", 0, 900)]


def test_statements_run_in_date_order():
    book = shop()
    assert statement(book, "cash", FEB) == [(FEB, 3, -300, 600), (MAR, 2, 50, 650)]
    assert statement(book, "sales") == [(JAN, 1, 900, 900), (MAR, 2, 50, 950)]
