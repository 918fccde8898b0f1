from lib import add, negate


def test_add():
    assert add(1, 2) == 3


def test_negate():
    assert negate(1) == -1
