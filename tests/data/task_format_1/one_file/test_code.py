from buggy_code import double


def test_three():
    assert double(3) == 6
