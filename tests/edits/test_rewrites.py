import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench.edits import BadEdit, Diff, NoEdit, Replacement, Replacements, Rewrite, apply
from patchbench.limits import PATCH_BYTES

ONE = {"buggy_code.py": "x = 1\n"}
MANY = {"pkg/a.py": "x = 1\ny = 2\n", "pkg/b.py": "y = 2\nz = 3"}


def replacing(*triples):
    return Replacements(tuple(Replacement(*triple) for triple in triples))


@pytest.mark.parametrize(
    "text",
    [
        "x = 2\n",
        "x = 2",
        "\ufeffx = 2\r\n",
        "```python\nx = 2\n```",
        "\n```\r\nx = 2\r\n```\r\n\r\n",
        "\ufeff~~~py\nx = 2\n~~~\n",
    ],
)
def test_how_a_text_is_saved_or_fenced_changes_nothing(text):
    assert apply(Rewrite({None: text}), ONE) == {"buggy_code.py": "x = 2\n"}


def test_a_fence_inside_a_docstring_stays():
    code = '"""Use:\n```\nf()\n```\n"""\n'
    for text in (code, f"```python\n{code}```"):
        assert apply(Rewrite({None: text}), ONE)["buggy_code.py"] == code


def test_files_that_do_not_change_keep_their_object():
    edited = apply(Rewrite({"./pkg/a.py": "x = 5", "pkg/b.py": "y = 2\r\nz = 3\r\n"}), MANY)
    assert edited["pkg/a.py"] == "x = 5\n"
    assert edited["pkg/b.py"] is MANY["pkg/b.py"]


@pytest.mark.parametrize(
    "path", ["conftest.py", "test_code.py", "../pkg/a.py", "/pkg/a.py", "pkg/../pkg/a.py", "", None]
)
def test_only_a_source_can_be_written_and_the_refusal_lists_them(path):
    with pytest.raises(BadEdit, match=r"You can edit: pkg/a\.py, pkg/b\.py"):
        apply(Rewrite({"pkg/b.py": "", path: "x"}), MANY)


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (Rewrite({}), "names no file"),
        (Rewrite({"pkg/a.py": "1", "./pkg/a.py": "2"}), "two texts"),
        (replacing(), "empty"),
        (replacing(("pkg/a.py", "", "x")), "empty search"),
        (replacing((None, "y = 2", "")), r"pkg/a\.py:2 and pkg/b\.py:1"),
        (replacing((None, "x = 1", "q"), (None, "x = 1", "")), "Edit 2 of 2 matches nothing"),
        (replacing((None, "x  =  1", "")), "whitespace"),
        (replacing((None, "x = 1\ny =\n", "")), "stops within a line .* after 'y ='"),
        (NoEdit("The reply is empty."), "The reply is empty"),
    ],
)
def test_a_refusal_says_why(edit, why):
    with pytest.raises(BadEdit, match=why):
        apply(edit, MANY)


def test_replacements_are_made_in_order_and_find_their_file():
    edit = replacing((None, "z = 3\r\n", "z = 4\r\n"), ("pkg/b.py", "= 4", "= 5"))
    assert apply(edit, MANY) == {**MANY, "pkg/b.py": "y = 2\nz = 5\n"}


def test_matches_that_overlap_are_two_places():
    with pytest.raises(BadEdit, match="more than one place"):
        apply(replacing((None, "aa", "b")), {"f.py": "aaa\n"})


@pytest.mark.parametrize(
    "edit",
    [
        Rewrite({None: "é" * (PATCH_BYTES // 2 + 1)}),
        Diff("+" * (PATCH_BYTES + 1)),
        replacing((None, "x", "y" * (PATCH_BYTES - 2))),
    ],
)
def test_an_edit_or_its_result_over_the_limit_is_refused(edit):
    with pytest.raises(BadEdit, match="over the limit"):
        apply(edit, ONE)


def test_a_file_that_is_over_the_limit_already_can_be_edited():
    long = "#" * PATCH_BYTES
    assert apply(replacing((None, "x", "y")), {"f.py": f"{long}x\n"}) == {"f.py": f"{long}y\n"}


def test_endless_parts_on_a_large_file_are_refused_rather_than_ground_through():
    sources = {"f.py": "#" * 900_000 + "\nx\n"}
    with pytest.raises(BadEdit, match="too many parts"):
        apply(replacing(*[(None, "x", "x")] * 100_000), sources)


def test_text_that_the_grader_will_refuse_passes_through():
    assert apply(Rewrite({None: "\ud800\0\n"}), ONE) == {"buggy_code.py": "\ud800\0\n"}


NASTY = st.text(st.sampled_from([*"x =1\n\r\0\x1b\u2028\ud800@+-", "\U000e0001"]), max_size=30)


@settings(derandomize=True, deadline=None)
@given(NASTY, NASTY, st.sampled_from([1, 500]))
def test_every_refusal_is_a_short_printable_line(one, other, times):
    one *= times
    edits = [Rewrite({one: other}), Diff(f"@@\n-{one}"), replacing((None, one, other)), NoEdit(one)]
    for edit in edits:
        try:
            assert apply(edit, MANY).keys() == MANY.keys()
        except BadEdit as refusal:
            assert str(refusal).isprintable()
            assert 0 < len(str(refusal)) <= 1000


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.text("ab \n\f", max_size=5), min_size=1, max_size=12), st.randoms())
def test_an_edit_list_from_a_to_b_gives_b(changes, random):
    before = [f"line({number})\n" for number in range(len(changes))]
    after = [old if new is None else new + "\n" for old, new in zip(before, changes, strict=True)]
    triples = [(None, old, new) for old, new in zip(before, after, strict=True)]
    random.shuffle(triples)
    assert apply(replacing(*triples), {"f.py": "".join(before)}) == {"f.py": "".join(after)}
