import pytest

from buggy_code import apply_discount


def test_quarter_off():
    assert apply_discount(80, 25) == 60


def test_half_off():
    assert apply_discount(30, 50) == 15


def test_no_discount():
    assert apply_discount(12.5, 0) == 12.5


def test_result_is_rounded_to_cents():
    assert apply_discount(19.99, 15) == 16.99


def test_free_item_stays_free():
    assert apply_discount(0, 30) == 0


def test_negative_price_is_refused():
    with pytest.raises(ValueError):
        apply_discount(-5, 10)


def test_percent_above_100_is_refused():
    with pytest.raises(ValueError):
        apply_discount(10, 120)
