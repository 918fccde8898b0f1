from stats import median

def test_unsorted():
    assert median([3, 1, 2]) == 2
