"""The tokeniser, and the cursor that the parsers read tokens from."""

import re

from ..errors import ParseError

RESERVED = frozenset(
    """all and any as between by case cast check create cross current_date default delete
    distinct drop else end except exists false foreign from full group having ilike in inner
    insert intersect into is join left like limit natural not null offset on or order outer
    primary references returning right select set table then true union unique update using
    values when where with""".split()
)
_TOKEN = re.compile(
    r"""(?P<blank>\s+|--[^\n]*|/\*.*?\*/)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?![\w.]))
    |(?P<word>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<string>'(?:[^']|'')*')
    |(?P<quoted>"(?:[^"]|"")+")
    |(?P<parameter>\?|:[A-Za-z_][A-Za-z0-9_]*)
    |(?P<symbol><=|>=|<>|!=|\|\||/(?!\*)|[-+*%=<>(),.;])""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_]*")


class Token:
    """A piece of SQL text with its decoded value."""

    def __init__(self, kind, value, start, end):
        self.kind = kind
        self.value = value
        self.start = start
        self.end = end


def quote_name(name):
    """Write a name so that it reads back unchanged."""
    if _PLAIN_NAME.fullmatch(name) and name not in RESERVED:
        return name
    return '"' + name.replace('"', '""') + '"'


def _decode(kind, text):
    if kind == "word":
        return text.lower()
    if kind == "number":
        return int(text) if text.isdigit() else float(text)
    if kind in ("string", "quoted"):
        quote = text[0]
        return text[1:-1].replace(quote * 2, quote)
    return "<>" if text == "!=" else text


def tokenize(text):
    """Split SQL text into tokens, the last of which marks the end."""
    tokens = []
    offset = 0
    while offset < len(text):
        match = _TOKEN.match(text, offset)
        if match is None:
            raise ParseError(f"cannot read {text[offset : offset + 10]!r}", text, offset)
        kind = match.lastgroup
        if kind != "blank":
            tokens.append(Token(kind, _decode(kind, match.group()), offset, match.end()))
        offset = match.end()
    tokens.append(Token("end", None, offset, offset))
    return tokens


class Cursor:
    """A position in a list of tokens; it also collects the placeholders that were read."""

    def __init__(self, text):
        self.text = text
        self.tokens = tokenize(text)
        self._words = tuple(
            token.value if token.kind in ("word", "symbol") else None for token in self.tokens
        )
        self.position = 0
        self.placeholders = []

    def peek(self):
        """The next token, which stays unread."""
        return self.tokens[self.position]

    def advance(self):
        """Read one token."""
        token = self.peek()
        self.position += 1
        return token

    def error(self, message):
        """A ParseError that points at the next token."""
        return ParseError(message, self.text, self.peek().start)

    def at(self, *words):
        """Whether these keywords or symbols come next, in this order."""
        return self._words[self.position : self.position + len(words)] == words

    def accept(self, *words):
        """Read the keywords or symbols if they all come next."""
        if not self.at(*words):
            return False
        self.position += len(words)
        return True

    def choose(self, *options):
        """Read and return the option that comes next, or return None."""
        for option in options:
            if self.accept(*option.split()):
                return option
        return None

    def expect(self, *options):
        """Read and return the option that comes next, or fail."""
        option = self.choose(*options)
        if option is None:
            raise self.error("expected " + " or ".join(options).upper())
        return option

    def at_name(self):
        """Whether an identifier comes next."""
        token = self.peek()
        return token.kind == "quoted" or (token.kind == "word" and token.value not in RESERVED)

    def name(self):
        """Read an identifier."""
        if not self.at_name():
            raise self.error("expected a name")
        return self.advance().value

    def integer(self):
        """Read an unsigned integer literal."""
        if not isinstance(self.peek().value, int):
            raise self.error("expected an integer")
        return self.advance().value

    def separated(self, read):
        """Read one or more items with commas between them."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def enclosed(self, read):
        """Read one item in parentheses."""
        self.expect("(")
        item = read()
        self.expect(")")
        return item

    def enclosed_list(self, read):
        """Read one or more items in parentheses."""
        return self.enclosed(lambda: self.separated(read))

    def optional_names(self):
        """Read names in parentheses if they come next, or return None."""
        return self.enclosed_list(self.name) if self.at("(") else None

    def with_text(self, read):
        """Read an item and return it together with the text it was written as."""
        start = self.peek().start
        item = read()
        return item, self.text[start : self.tokens[self.position - 1].end]
