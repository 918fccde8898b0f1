from patchbench.forge.newer_syntax import parse
from patchbench.syntax import outermost

NEWER = """type Pair[T] = tuple[
    T, T
]

class Box[
    T,
]:
    def label(self, names):
        return "é" f"{names["first"]} {
            len(names)
        }"

def first[T](pair: Pair[T]) -> T:
    try:
        return pair[0]
    except IndexError, KeyError:
        return t"{pair}"
"""


def test_functions_keep_their_names_and_lines():
    lines = {name: (f.lineno, f.end_lineno) for name, f in outermost(parse(NEWER))}
    assert lines == {"Box.label": (8, 11), "first": (13, 17)}


def test_what_no_python_3_reads_is_still_refused():
    assert parse("print 'old'\n") is None
    assert parse(NEWER + "def broken(:\n") is None
