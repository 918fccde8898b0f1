"""Whether a line ends inside a long string, where a fence or a tag is only text."""

import re

# Escapes, comments and quotes are all that decides whether a line ends inside a string.
LEXEME = re.compile(r"""\\.|#|\"\"\"|'''|"|'""")
HEREDOC = re.compile(r"""(?<!<)<<-? ?\\?['"]?([A-Za-z_]\w*+)""")


def string_after(line: str, quote: str) -> str:
    """The triple quote that is open after a line of Python, given the one open before it."""
    for lexeme in LEXEME.findall(line):
        if not quote:
            if lexeme == "#":
                break
            quote = "" if lexeme[0] == "\\" else lexeme
        elif lexeme.startswith(quote):
            quote = ""
    return quote if len(quote) == 3 else ""


def heredoc_after(line: str, word: str) -> str:
    """The word that will end the here-document that is open after a line of shell."""
    if word:
        return "" if line.strip() == word else word
    return opened[1] if (opened := HEREDOC.search(line)) else ""
