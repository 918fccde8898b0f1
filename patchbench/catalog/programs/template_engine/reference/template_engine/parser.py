"""Turn tokens into a tree of (kind, ...) tuples."""

from .lexer import TemplateError, tokenize


def _binding(text, separator):
    name, found, expression = text.partition(separator)
    if not found or not name.strip().isidentifier():
        raise TemplateError(f"expected NAME{separator}VALUE, not {text!r}")
    return name.strip(), expression


def _parse_if(tokens, condition):
    body, kind, rest = _parse_block(tokens, ("elif", "else", "endif"))
    otherwise = []
    if kind == "elif":
        otherwise = [_parse_if(tokens, rest)]
    elif kind == "else":
        otherwise = _parse_block(tokens, ("endif",))[0]
    return "if", condition, body, otherwise


def _parse_for(tokens, header):
    name, expression = _binding(header, " in ")
    body, kind, _ = _parse_block(tokens, ("else", "endfor"))
    otherwise = _parse_block(tokens, ("endfor",))[0] if kind == "else" else []
    return "for", name, expression, body, otherwise


def _parse_block(tokens, enders):
    nodes = []
    for kind, text in tokens:
        if kind in enders:
            return nodes, kind, text
        if kind == "if":
            nodes.append(_parse_if(tokens, text))
        elif kind == "for":
            nodes.append(_parse_for(tokens, text))
        elif kind == "set":
            nodes.append(("set", *_binding(text, "=")))
        elif kind in ("text", "print", "include"):
            nodes.append((kind, text))
        else:
            raise TemplateError(f"unexpected {kind!r}")
    if enders:
        raise TemplateError(f"missing {enders[-1]}")
    return nodes, None, None


def parse(source):
    """Return a template's nodes; TemplateError if its statements do not nest properly."""
    return _parse_block(iter(tokenize(source)), ())[0]
