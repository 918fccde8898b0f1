from buggy_code import double


def test_four():
    assert double(4) == 8
