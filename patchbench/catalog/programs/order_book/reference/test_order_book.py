import pytest
from order_book import Exchange


def market():
    book = Exchange()
    book.submit("s3", "sell", 4, 103)
    book.submit("s1", "sell", 5, 101, owner="ann")
    book.submit("s2", "sell", 3, 101)
    book.submit("b2", "buy", 6, 98)
    book.submit("b1", "buy", 2, 99)
    return book


def test_levels_are_totalled_best_first():
    book = market()
    assert book.depth("sell") == [(101, 8), (103, 4)]
    assert book.depth("buy", 1) == [(99, 2)]
    assert (book.quote(), book.spread()) == ((99, 101), 2)


def test_one_sided_book_has_no_spread():
    book = Exchange()
    for price in range(1, 7):
        book.submit(price, "buy", 1, price)
    assert (book.quote(), book.spread(), book.summary()) == ((6, None), None, None)
    assert len(book.depth("buy")) == 5


def test_best_price_then_oldest_trades_first():
    book = market()
    assert book.submit("t", "buy", 6, 105) == [("s1", "t", 101, 5), ("s2", "t", 101, 1)]
    assert [book.status(name) for name in ("s1", "s2", "t")] == [
        ("filled", 5, 0),
        ("open", 1, 2),
        ("filled", 6, 0),
    ]
    assert book.depth("buy") == [(99, 2), (98, 6)]


def test_remainder_rests_at_its_limit():
    book = market()
    assert book.submit("t", "sell", 3, 99) == [("b1", "t", 99, 2)]
    assert book.quote() == (98, 99)


def test_market_order_sweeps_and_never_rests():
    book = market()
    assert len(book.submit("t", "sell", 10)) == 2
    assert book.status("t") == ("cancelled", 8, 2)
    assert (book.quote(), book.spread()) == ((None, 101), None)


def test_immediate_order_drops_its_remainder():
    book = market()
    book.submit("t", "buy", 9, 101, "ioc")
    assert book.status("t") == ("cancelled", 8, 1)
    assert book.quote() == (99, 103)


def test_all_or_nothing():
    book = market()
    assert book.submit("t", "buy", 9, 102, "fok") == []
    assert book.status("t") == ("cancelled", 0, 9)
    assert len(book.submit("u", "buy", 8, 102, "fok")) == 2


def test_nobody_trades_with_themselves():
    book = market()
    assert book.submit("t", "buy", 4, 101, "fok", "ann") == []
    assert book.submit("u", "buy", 2, 101, owner="ann") == [("s2", "u", 101, 2)]
    assert book.status("s1") == ("cancelled", 0, 5)


def test_cancelled_order_is_gone():
    book = market()
    assert book.cancel("b1") == 2
    assert book.quote() == (98, 101)
    for call in (lambda: book.cancel("b1"), lambda: book.amend("b1", 1), lambda: book.status("x")):
        with pytest.raises(KeyError):
            call()


def test_shrinking_keeps_the_place():
    book = market()
    assert book.amend("s1", 5) == book.amend("s1", 1, 101) == []
    assert book.submit("t", "buy", 2) == [("s1", "t", 101, 1), ("s2", "t", 101, 1)]


def test_growing_loses_the_place():
    book = market()
    book.amend("s1", 6)
    assert book.submit("t", "buy", 1) == [("s2", "t", 101, 1)]
    assert book.depth("sell", 1) == [(101, 8)]


def test_repricing_can_trade():
    book = market()
    assert book.amend("s3", 3, 99) == [("b1", "s3", 99, 2)]
    assert book.depth("sell") == [(99, 1), (101, 8)]


def test_day_is_summarised():
    book = market()
    book.submit("t", "buy", 10)
    book.submit("u", "sell", 2)
    book.submit("v", "buy", 1, 100)
    book.submit("w", "sell", 1)
    assert book.summary() == dict(
        open=101, high=103, low=99, close=100, volume=13, vwap=pytest.approx(1312 / 13)
    )


def test_units_and_cash_change_hands():
    book = market()
    book.submit("t", "buy", 7, 110, owner="bob")
    assert [book.position(owner) for owner in ("ann", "bob", "cy")] == [
        (-5, 505),
        (7, -707),
        (0, 0),
    ]


def test_bad_orders_are_refused():
    book = Exchange(5)
    book.submit("a", "buy", 1, 10)
    for order in (
        ("a", "buy", 1, 5),
        ("b", "hold", 1),
        ("b", "buy", 0),
        ("b", "buy", 1, 0),
        ("b", "buy", 1, 7),
        ("b", "buy", 1, 5, "day"),
    ):
        with pytest.raises(ValueError):
            book.submit(*order)
    for call in (lambda: Exchange(0), lambda: book.amend("a", 1, 7), lambda: book.depth("both")):
        with pytest.raises(ValueError):
            call()
    assert book.depth("buy") == [(10, 1)]
