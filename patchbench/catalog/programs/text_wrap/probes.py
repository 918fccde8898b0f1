from buggy_code import align, columns, fill, numbered, paragraphs, shorten, wrap


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"


PROSE = "Rain fell on the old tin roof all night"


def probe_greedy_lines():
    return [wrap(PROSE, width) for width in (4, 11, 12, 39)]


def probe_whitespace():
    return [wrap(text, 7) for text in ("\tup\r\n\n and   away ", "", "   ")]


def probe_long_words():
    return [wrap("an extraordinary cat", width) for width in (1, 5, 9, 13)]


def probe_hyphens():
    texts = ["mother-in-law", "e-mailing", "-verbosely", "seven-up", "a re-do"]
    return [[wrap(text, width) for width in (5, 10)] for text in texts]


def probe_indents():
    return wrap(PROSE, 14, "Note: ", "> "), wrap("abcdefgh", 5, indent="   ")


def probe_indent_limits():
    return [attempt(wrap, "hi", 4, *pair) for pair in [("####", ""), ("", "####"), ("###", "###")]]


def probe_padding():
    return [
        [align("  cat ", width, mode) for width in (1, 3, 4, 9)]
        for mode in ("left", "right", "center")
    ]


def probe_justifying():
    return [align("to be or not", width, "justify") for width in (10, 11, 12, 13, 17, 18)]


def probe_justifying_few_words():
    return [align(line, 8, "justify") for line in ("solo", "", "we two")]


def probe_paragraph_breaks():
    return [paragraphs(text) for text in ("a\n b\n\t\nc  d\n\n\n\ne", "\n\nx\n\n", "")]


def probe_fill_justified():
    return fill(PROSE + "\n\nIt was wet", 14, "justify")


def probe_fill_other_modes():
    return fill(PROSE, 15), fill(PROSE, 15, "right"), fill(PROSE, 15, "center"), fill("\n", 15)


def probe_shortening():
    return [shorten(PROSE, width) for width in (3, 6, 7, 11, 12, 38, 39)]


def probe_placeholders():
    return (
        shorten("go  somewhere up", 9, " [+]"),
        shorten("a  b c", 3, ""),
        attempt(shorten, "a", 3, "more"),
    )


def probe_numbered_lists():
    items = ["wash the red car", " ", "rest"]
    return [numbered(items, 13, start) for start in (97, 98)], numbered(items, 11), numbered([], 3)


def probe_columns():
    texts = ["tea", "bread and jam", "", "figs too"]
    return columns(texts, 6), columns(texts, 7, gap=0), columns([], 2)


def probe_bad_arguments():
    return [
        attempt(wrap, "x", 0),
        attempt(align, "", 0, "right"),
        attempt(align, "long", 2, "top"),
        attempt(fill, " ", 0),
        attempt(shorten, "x", 0, ""),
        attempt(numbered, (), 0),
        attempt(columns, (), 0),
    ]
