"""Writing SQL text safely."""

from ..datatypes import in_range, is_number, to_literal, type_of
from ..errors import ParameterError
from ..syntax.statements import StatementParser
from ..syntax.tokens import quote_name, tokenize


def literal(value):
    """SQL text for a Python value, fit to stand beside any operator."""
    if type_of(value) is None:
        raise ParameterError(f"SQL cannot hold a {type(value).__name__}")
    text = to_literal(in_range(value) if is_number(value) else value)
    return f"({text})" if text.startswith("-") else text


def name_list(names):
    """Names with commas between them."""
    return ", ".join(quote_name(name) for name in names)


def dotted(name):
    """SQL text for a column name that may start with its table."""
    return ".".join(part if part == "*" else quote_name(part) for part in name.split(".", 1))


def as_names(names):
    """A list of names, from one name or several."""
    return [names] if isinstance(names, str) else list(names)


def _placeholders(text):
    return [token for token in tokenize(text) if token.kind == "parameter"]


def _substitute(text, tokens, values):
    pieces = []
    offset = 0
    for token, value in zip(tokens, values, strict=True):
        pieces += [text[offset : token.start], f" {literal(value)} "]
        offset = token.end
    return "".join(pieces) + text[offset:]


def fill(text, values):
    """Put values in the place of the `?` placeholders of some SQL."""
    tokens = _placeholders(text)
    if len(tokens) != len(values) or any(token.value != "?" for token in tokens):
        raise ParameterError("there must be one value for each ?")
    return _substitute(text, tokens, values)


def fill_named(text, values):
    """Put values in the place of the `:name` placeholders of some SQL."""
    tokens = _placeholders(text)
    for token in tokens:
        if token.value[1:] not in values:
            raise ParameterError(f"no value for placeholder {token.value}")
    return _substitute(text, tokens, [values[token.value[1:]] for token in tokens])


def _read_whole(text, read):
    parser = StatementParser(text)
    tree, written = parser.with_text(lambda: read(parser))
    if not parser.finished():
        raise parser.error("expected the end of the text")
    return tree, written


def parse_expression(text):
    """The syntax tree of a text that is one expression."""
    return _read_whole(text, StatementParser.expression)[0]


def enclosed(text):
    """A text that is one expression, in parentheses."""
    return f"({_read_whole(text, StatementParser.expression)[1]})"


def source_sql(source):
    """A FROM item for the name of a table or view, or for a built query."""
    if isinstance(source, str):
        return quote_name(source)
    return f"({source.sql()}) AS source"


def conjunction(conditions):
    """The AND of some conditions."""
    return " AND ".join(f"({condition})" for condition in conditions) or "TRUE"


def disjunction(conditions):
    """The OR of some conditions."""
    return " OR ".join(f"({condition})" for condition in conditions) or "FALSE"


def matching(names, values):
    """The condition that columns hold these values, NULL included."""
    return conjunction(
        f"{quote_name(name)} IS NULL" if value is None else f"{quote_name(name)} = {literal(value)}"
        for name, value in zip(names, values, strict=True)
    )


def spelling(text):
    """A value that is equal for texts that differ only in spacing, comments and keyword case."""
    return [(token.kind, repr(token.value)) for token in tokenize(text)]
