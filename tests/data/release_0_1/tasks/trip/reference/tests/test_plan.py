from trip.plan import total


def test_none():
    assert total([]) == 0


def test_two():
    assert total([1, 2]) == 180
