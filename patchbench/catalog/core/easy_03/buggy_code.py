"""Palindrome check for the word-games page."""


def is_palindrome(text):
    """Return whether a text reads the same in both directions."""
    chars = [char.lower() for char in text]
    return chars == chars[::-1]
