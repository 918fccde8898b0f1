from buggy_code import is_palindrome


def test_palindromic_word():
    assert is_palindrome("racecar")


def test_ordinary_word():
    assert not is_palindrome("python")


def test_case_is_ignored():
    assert is_palindrome("Level")


def test_empty_text():
    assert is_palindrome("")


def test_phrase_with_spaces():
    assert is_palindrome("never odd or even")


def test_phrase_with_punctuation():
    assert is_palindrome("A man, a plan, a canal: Panama")


def test_ordinary_phrase():
    assert not is_palindrome("Hello, world!")


def test_digits_count():
    assert not is_palindrome("1ana2")
