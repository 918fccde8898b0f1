from buggy_code import clamp


def test_high():
    assert clamp(30, 1, 7) == 7
