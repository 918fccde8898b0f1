from stats import median

def test_never_run():
    assert median([3, 1, 2]) == 2
