from fees import postage, rebate


def test_rebate():
    assert rebate(200, 10) == 180
    assert rebate(99, 100) == 0


def test_heavy():
    assert postage(600) == 500
