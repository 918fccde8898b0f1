from trip.plan import total


def test_one():
    assert total([5]) == 300
