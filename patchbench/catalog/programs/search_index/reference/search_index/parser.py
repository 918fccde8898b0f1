"""Parses a query into a tree of (kind, value) nodes.

The kinds are "phrase" (tokens), "prefix" (text), "not" (a node), "and" and "or" (nodes).
"""

from .tokens import tokenize


class QueryError(Exception):
    """The query is not well formed."""


def _lex(query):
    pieces = query.split('"')
    if len(pieces) % 2 == 0:
        raise QueryError("a quote is not closed")
    symbols = []
    for number, piece in enumerate(pieces):
        if number % 2 == 1:
            symbols.append(f'"{piece}"')
        else:
            symbols.extend(piece.replace("(", " ( ").replace(")", " ) ").split())
    return symbols


def _accept(symbols, wanted):
    if symbols and symbols[0] == wanted:
        symbols.pop(0)
        return True
    return False


def _parse_or(symbols):
    parts = [_parse_and(symbols)]
    while _accept(symbols, "OR"):
        parts.append(_parse_and(symbols))
    return "or", parts


def _parse_and(symbols):
    parts = [_parse_operand(symbols)]
    while symbols and symbols[0] not in ("OR", ")"):
        _accept(symbols, "AND")
        parts.append(_parse_operand(symbols))
    return "and", parts


def _parse_operand(symbols):
    if not symbols or symbols[0] in ("AND", "OR", ")", "*"):
        raise QueryError("expected a word, a phrase or a group")
    symbol = symbols.pop(0)
    if symbol == "NOT":
        return "not", _parse_operand(symbols)
    if symbol == "(":
        node = _parse_or(symbols)
        if not _accept(symbols, ")"):
            raise QueryError("a parenthesis is not closed")
        return node
    if symbol.endswith("*"):
        return "prefix", symbol[:-1]
    return "phrase", tokenize(symbol)


def parse(query):
    """Return the tree for a query, or raise QueryError."""
    symbols = _lex(query)
    node = _parse_or(symbols)
    if symbols:
        raise QueryError(f"unexpected {symbols[0]!r}")
    return node
