from buggy_code import is_palindrome


def probe_words():
    return [is_palindrome(word) for word in ("noon", "Kayak", "x", "ab", "abca")]


def probe_numbers():
    return [is_palindrome(text) for text in ("12321", "1231", "7e7")]


def probe_ordinary_sentences():
    return [is_palindrome(text) for text in ("Not a palindrome, no.", "Was it a dog I saw?")]


def probe_questions():
    return [is_palindrome(text) for text in ("Was it a car or a cat I saw?", "Is it?")]


def probe_apostrophes():
    return [is_palindrome(text) for text in ("Madam, I'm Adam.", "Madam, I'm Eve.")]


def probe_tabs_and_newlines():
    return [is_palindrome(text) for text in ("top\tspot\n", "top\tstop\n")]


def probe_dates():
    return [is_palindrome(text) for text in ("2020-02-02", "2020-03-02")]


def probe_only_punctuation():
    return is_palindrome("?! ...")
