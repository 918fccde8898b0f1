"""The block structure of a document."""

import re

from .. import nodes
from .inline import parse_inline
from .lines import FENCE, Arguments, Cursor, directive_of, is_fence, split_label
from .lists import marker_of, parse_configured_list, parse_list
from .tables import parse_table

MAX_LEVEL = 4
_HEADING = re.compile(r"(=+)(\*?) +(?=\S)")
_RULE = re.compile(r"-{3,}")
_PANELS = ("note", "warning", "theorem", "example")
_ALIGNMENTS = ("center", "right")
_ENVIRONMENTS = _PANELS + _ALIGNMENTS + ("keep", "figure", "table")
_MARKERS = ("appendix", "pagebreak", "figures", "tables", "bibliography", "index")
_FRONT_MATTER = ("title", "author")
_TOP_LEVEL_ONLY = _MARKERS + _FRONT_MATTER + ("contents",)
_PLACEMENTS = ("here", "top", "bottom")


def _is_quote(line):
    return line.text == ">" or line.text.startswith("> ")


def _continues_paragraph(line):
    line = line.stripped()
    if not line.text or is_fence(line) or _is_quote(line) or marker_of(line):
        return False
    if _HEADING.match(line.text) or _RULE.fullmatch(line.text):
        return False
    return directive_of(line)[0] is None


def _dedent(lines):
    margin = min((line.indent for line in lines if line.text), default=0)
    return [line.drop(margin) for line in lines]


def _trim_blank(lines):
    filled = [index for index, line in enumerate(lines) if line.text]
    return lines[filled[0] : filled[-1] + 1] if filled else []


class BlockParser:
    """Turns preprocessed lines into blocks."""

    def __init__(self, reporter, nested=False):
        self.reporter = reporter
        self._nested = nested

    def parse(self, lines):
        """The blocks that the lines describe."""
        cursor = Cursor(lines)
        blocks = []
        while cursor.next_filled() is not None:
            cursor.take_while(lambda line: not line.text)
            blocks.append(self._block(cursor))
        return blocks

    def parse_nested(self, lines):
        """The blocks inside a container, where sections cannot start."""
        return BlockParser(self.reporter, nested=True).parse(_dedent(lines))

    def _block(self, cursor):
        first = cursor.peek()
        if marker_of(first):
            return parse_list(cursor, self)
        if _is_quote(first):
            return self._quote(cursor)
        cursor.take()
        if is_fence(first):
            return self._verbatim(first, cursor)
        line = first.stripped()
        name, rest = directive_of(line)
        if name is not None:
            return self._directive(name, line, rest, cursor)
        if _RULE.fullmatch(line.text):
            return nodes.Simple(line.position, "rule")
        if match := _HEADING.match(line.text):
            return self._heading(line, match)
        return self._paragraph(line, cursor)

    def _paragraph(self, line, cursor):
        if marker_of(line) or _is_quote(line):
            raise line.error("unexpected indentation")
        lines = [line] + cursor.take_while(_continues_paragraph)
        return nodes.Paragraph(line.position, parse_inline(lines, self.reporter))

    def _heading(self, line, match):
        if self._nested:
            raise line.error("a heading cannot be inside another block")
        level = len(match.group(1)) + line.shift
        if level > MAX_LEVEL:
            raise line.error(f"headings go down to level {MAX_LEVEL}")
        title, label = split_label(line.drop(match.end()))
        children = parse_inline([title], self.reporter)
        return nodes.Heading(line.position, children, level, not match.group(2), label)

    def _quote(self, cursor):
        lines = cursor.take_while(_is_quote)
        inner = [line.drop(2) for line in lines]
        children = []
        if len(inner) > 1 and inner[-1].text.startswith("-- "):
            children = parse_inline([inner.pop().drop(3)], self.reporter)
        blocks = self.parse_nested(inner)
        if children:
            blocks.append(nodes.Simple(children[0].position, "attribution", children))
        return nodes.Simple(lines[0].position, "quote", blocks=blocks)

    def _verbatim(self, opener, cursor):
        rest = opener.stripped().drop(len(FENCE)).stripped()
        arguments = Arguments(opener, rest, ("start",), subject=True)
        body = cursor.take_fenced(opener)[:-1]
        lines = [line.drop(min(line.indent, opener.indent)) for line in body]
        language = arguments.subject.text if arguments.subject else None
        return nodes.Verbatim(opener.position, lines, language, arguments.number("start", None, 0))

    def _directive(self, name, line, rest, cursor):
        if self._nested and name in _TOP_LEVEL_ONLY:
            raise line.error(f"@{name} cannot be inside another block")
        if name in _ENVIRONMENTS:
            body = cursor.take_body(line, _ENVIRONMENTS, "end")
            return self._environment(name, line, rest, body)
        if name == "list":
            return parse_configured_list(line, rest, cursor, self)
        if name == "contents":
            depth = Arguments(line, rest, ("depth",)).number("depth", 2, 1)
            return nodes.Contents(line.position, depth)
        if name in _FRONT_MATTER:
            if not rest.text:
                raise line.error(f"@{name} needs some text")
            return nodes.Simple(line.position, name, parse_inline([rest], self.reporter))
        if name not in _MARKERS:
            raise line.error(f"unexpected @{name}")
        return _bare(name, line, rest)

    def _environment(self, name, line, rest, body):
        if name == "figure":
            return self._figure(line, rest, body)
        if name == "table":
            return self._table(line, rest, body)
        if name not in _PANELS:
            return _bare(name, line, rest, self.parse_nested(body))
        arguments = Arguments(line, rest, ("label",), subject=True)
        title = self._caption(arguments)
        return nodes.Panel(line.position, title, self.parse_nested(body), name, arguments.label())

    def _caption(self, arguments):
        if arguments.subject is None:
            return []
        return parse_inline([arguments.subject], self.reporter)

    def _float_details(self, line, arguments):
        caption = self._caption(arguments)
        label = arguments.label()
        if label is not None and not caption:
            raise line.error("a label needs a caption")
        placement = arguments.choice("float", _PLACEMENTS, "here")
        if self._nested and placement != "here":
            raise line.error("a float cannot be inside another block")
        return caption, label, placement

    def _figure(self, line, rest, body):
        arguments = Arguments(line, rest, ("label", "float"), subject=True)
        caption, label, placement = self._float_details(line, arguments)
        drawing = _dedent(_trim_blank(body))
        if not drawing:
            raise line.error("a figure needs a drawing")
        return nodes.Figure(line.position, caption, drawing, label, placement)

    def _table(self, line, rest, body):
        arguments = Arguments(line, rest, ("label", "float", "align", "widths"), subject=True)
        caption, label, placement = self._float_details(line, arguments)
        table = parse_table(line, arguments, caption, body, self.reporter)
        table.label = label
        table.placement = placement
        return table


def _bare(name, line, rest, blocks=()):
    if rest.text:
        raise line.error(f"@{name} takes no arguments")
    return nodes.Simple(line.position, name, blocks=blocks)
