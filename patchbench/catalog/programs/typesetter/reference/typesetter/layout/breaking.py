"""Breaking running text into lines, and justifying them."""

import re

from ..errors import LayoutError
from ..nodes import SOFT_HYPHEN
from ..settings import check_option
from .measure import align_line, cut, display_width, finish, is_mark

HYPHEN_COST = 9
_SPACE, _HYPHEN, _BARE = "space", "hyphen", "bare"
_AFTER_DASH = re.compile(r"(?<=[^\W\d_]-)(?=[^\W\d_])|(?<=\w—)(?=\w)")
_CORE = re.compile(r"([\W_]*)([^\W\d_]+)((?:[\W_].*)?)")


class _Piece:
    """Text that is never divided, and the kind of joint that follows it."""

    def __init__(self, text, joint):
        self.text = text
        self.joint = joint
        self.width = display_width(text)

    def width_at_end(self):
        return self.width + (self.joint == _HYPHEN)

    def width_inside(self):
        return self.width + (self.joint == _SPACE)


def split_words(text):
    """The words of a text; a word that is only marks joins its neighbour."""
    words = []
    pending = ""
    for word in filter(None, text.split(" ")):
        if not all(is_mark(char) for char in word):
            words.append(pending + word)
            pending = ""
        elif words:
            words[-1] += word
        else:
            pending += word
    return words + [pending] if pending else words


def _syllables(part, hyphenator):
    if SOFT_HYPHEN in part:
        return [piece for piece in part.split(SOFT_HYPHEN) if piece] or [""]
    match = _CORE.fullmatch(part) if hyphenator else None
    if match is None:
        return [part]
    pieces = hyphenator.split(match.group(2))
    pieces[0] = match.group(1) + pieces[0]
    pieces[-1] += match.group(3)
    return pieces


def _word_pieces(word, hyphenator):
    pieces = []
    parts = _AFTER_DASH.split(word)
    for part in parts:
        syllables = _syllables(part, hyphenator if len(parts) == 1 else None)
        pieces.extend(_Piece(syllable, _HYPHEN) for syllable in syllables)
        pieces[-1].joint = _BARE
    pieces[-1].joint = _SPACE
    return pieces


def _chopped(piece, width):
    if piece.width_at_end() <= width:
        return [piece]
    pieces = []
    rest = piece.text
    while rest:
        head, rest = cut(rest, width)
        pieces.append(_Piece(head, _BARE))
    pieces[-1].joint = piece.joint
    if piece.joint == _HYPHEN and pieces[-1].width >= width:
        pieces[-1].joint = _BARE
    return pieces


def _line_ends(pieces, start, width):
    """(end, spare columns) for each line that can begin with pieces[start]."""
    ends = []
    used = 0
    for index in range(start, len(pieces)):
        piece = pieces[index]
        if used + piece.width > width:
            break
        spare = width - used - piece.width_at_end()
        if spare >= 0:
            ends.append((index + 1, spare))
        used += piece.width_inside()
    return ends or [(start + 1, 0)]


def _greedy(pieces, first_width, width):
    ends = []
    start = 0
    while start < len(pieces):
        start, _ = _line_ends(pieces, start, width if start else first_width)[-1]
        ends.append(start)
    return ends


def _line_cost(pieces, end, spare):
    if end == len(pieces):
        return 0
    return spare * spare + (HYPHEN_COST if pieces[end - 1].joint == _HYPHEN else 0)


def _balanced(pieces, first_width, width):
    best = {len(pieces): (0, [])}
    for start in reversed(range(len(pieces))):
        for end, spare in _line_ends(pieces, start, width if start else first_width):
            cost = _line_cost(pieces, end, spare) + best[end][0]
            if start not in best or cost <= best[start][0]:
                best[start] = (cost, [end] + best[end][1])
    return best[0][1]


def _line_text(pieces):
    text = "".join(piece.text + (" " if piece.joint == _SPACE else "") for piece in pieces)
    return text + "-" if pieces[-1].joint == _HYPHEN else text.rstrip(" ")


def _justify(text, width, from_right):
    words = text.split(" ")
    gaps = len(words) - 1
    if not gaps:
        return text
    each, extra = divmod(width - display_width(text), gaps)
    sizes = [1 + each + (index < extra) for index in range(gaps)]
    if from_right:
        sizes.reverse()
    return "".join(word + " " * size for word, size in zip(words, sizes + [0], strict=True))


class Filler:
    """Fills text into lines with one alignment, breaking method and hyphenator."""

    def __init__(self, align="left", breaking="greedy", hyphenator=None):
        self._align = align
        self._breaking = breaking
        self._hyphenator = hyphenator

    def aligned(self, align):
        """The same filler with another alignment."""
        return Filler(align, self._breaking, self._hyphenator)

    def fill(self, text, width, indent=0, hang=0):
        """Lines of at most `width`: the first indented by `indent`, the others by `hang`."""
        if width - max(indent, hang) < 1:
            raise LayoutError("there is no room for text")
        lines = []
        for segment in text.split("\n"):
            texts = self._break(segment, width - (hang if lines else indent), width - hang)
            for count, line in enumerate(texts, 1):
                margin = hang if lines else indent
                if self._align == "justify" and count < len(texts):
                    line = _justify(line, width - margin, from_right=len(lines) % 2 == 1)
                lines.append(" " * margin + align_line(line, width - margin, self._align))
        return lines

    def _break(self, text, first_width, width):
        pieces = []
        for word in split_words(text):
            for piece in _word_pieces(word, self._hyphenator):
                pieces.extend(_chopped(piece, width if pieces else min(first_width, width)))
        if not pieces:
            return [""]
        choose = _balanced if self._breaking == "balanced" else _greedy
        ends = choose(pieces, first_width, width)
        return [_line_text(pieces[start:end]) for start, end in zip([0] + ends, ends, strict=False)]


def wrap(text, width, *, align="left", breaking="greedy", hyphenator=None, indent=0, hang=0):
    """Break plain text into a list of lines of at most `width` columns.

    `align` and `breaking` are as in a document. `hyphenator` allows words to be divided.
    `indent` moves the first line to the right and `hang` all the others.
    """
    filler = Filler(check_option("align", align), check_option("breaking", breaking), hyphenator)
    if not text.strip():
        return []
    return [finish(line) for line in filler.fill(text.replace("\t", " "), width, indent, hang)]
