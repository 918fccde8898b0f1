import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.service.web.markdown import elements

TEXT_TAGS = {"p", "h3", "hr", "pre", "code", "em", "strong", "a", "ul", "ol", "li"}
TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
PIECES = [*"*_`[]()<>|#-\n \\!x", "```", "**", "\n\n", "1. ", "javascript:", "https://a.b", "|-|"]


def text_of(nodes):
    return "".join(node if isinstance(node, str) else text_of(node[2]) for node in nodes)


def walk(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from walk(node[2])


def test_markdown_becomes_elements():
    assert elements("# Title\nA **bold** `x`\n\n3. one\n\n```py\n<b>\n```") == [
        ("h3", {}, ["Title"]),
        ("p", {}, ["A ", ("strong", {}, ["bold"]), " ", ("code", {}, ["x"])]),
        ("ol", {"start": 3}, [("li", {}, ["one"])]),
        ("pre", {}, ["<b>\n"]),
    ]


@pytest.mark.parametrize(
    "written",
    [
        "__init__ calls _a and b_",
        "x**2 + y**2 and 2*3*4 and f(*args, **kwargs)",
        ">>> re.match(r'\\.\\*', '&lt;')\nTraceback (most recent call last):",
        "handlers[0](event) and <class 'int'>",
        "[0]: first",
    ],
)
def test_code_that_nobody_fenced_stays_as_written(written):
    assert text_of(elements(written)) == written


def test_endless_nesting_is_still_shown():
    assert "word" in text_of(elements("*a " * 2000 + "word" + " a*" * 2000))


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_only_harmless_elements(text):
    for tag, attributes, _ in walk(elements(text)):
        assert tag in TEXT_TAGS | TABLE_TAGS
        assert attributes.keys() <= {"href", "target", "rel", "start"}
        assert attributes.get("href", "https://").startswith("https://")
