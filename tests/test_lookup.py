import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench.limits import LOOKUP_CHARS
from patchbench.lookup import read, search

FILES = {"pkg/a.py": "one\ntwo\fstill two\nthree two\n", "pkg/b.py": "two\r\nend", "empty.py": ""}


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("pkg/a.py", "pkg/a.py, lines 1-3 of 3:\n1| one\n2| two\fstill two\n3| three two"),
        ("./pkg/a.py:3-99", "pkg/a.py, lines 3-3 of 3:\n3| three two"),
        ("/testbed/pkg/b.py:2", "pkg/b.py, lines 2-2 of 2:\n2| end"),
        ("pkg/b.py:1", "pkg/b.py, lines 1-1 of 2:\n1| two"),
        ("pkg/b.py:2-", "pkg/b.py, lines 2-2 of 2:\n2| end"),
        ("empty.py", "empty.py is empty."),
        ("pkg/", "'pkg/' is a folder. Read one of its files:\npkg/a.py\npkg/b.py"),
    ],
)
def test_read_numbers_the_lines_asked_for(target, text):
    assert read(FILES, target) == text


@pytest.mark.parametrize("span", ["9-12", "3-1", "x", "1-" + "9" * 5000, "-2"])
def test_a_bad_range_is_answered_with_the_length(span):
    assert "which has 3" in read(FILES, f"pkg/a.py:{span}")


@pytest.mark.parametrize("path", ["b.py", "pgk/b.py", "../pkg/b.py:1-2"])
def test_a_bad_path_is_answered_with_the_nearest(path):
    assert "The nearest paths:\npkg/b.py" in read(FILES, path)


def test_following_the_notes_reads_all_of_a_long_file():
    lines = [f"value_{number} = {number}" for number in range(2000)]
    seen, target = [], ["big.py"]
    while target:
        text = read({"big.py": "\n".join(lines)}, target[0])
        assert len(text) <= LOOKUP_CHARS
        seen += re.findall(r"\d\| (.*)", text)
        target = re.findall(r"For the rest, read (.*)\]", text)
    assert seen == lines


def test_the_far_end_of_a_huge_line_can_be_reached_by_search():
    files = {"a.py": "x" * 50_000 + "needle" + "y" * 50_000 + "\nnext\n"}
    text = read(files, "a.py")
    assert len(text) <= LOOKUP_CHARS
    assert "Line 1 is cut" in text and "read a.py:2-2" in text
    assert re.search(r"a.py:1: \[cut\] x+needley+ \[cut\]$", search(files, "needle"))


def test_search_lists_each_matching_line_once():
    assert search(FILES, "two") == (
        "3 lines match 'two':\npkg/a.py:2: two\fstill two\npkg/a.py:3: three two\npkg/b.py:1: two"
    )
    assert search(FILES, "two\nend").endswith("pkg/b.py:1: two")
    assert "No file contains 't.o'" in search(FILES, "t.o")
    assert "empty" in search(FILES, "")


def test_search_counts_what_it_leaves_out():
    text = search({"a.py": "hit\n" * 5000}, "hit")
    assert len(text) <= LOOKUP_CHARS
    assert text.count("a.py:") + int(re.search(r"Cut: (\d+) more", text)[1]) == 5000


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from([*"pkg/a.py:-19\n\0\ud800\U000e0001"])), st.sampled_from([1, 3000]))
def test_any_request_gets_a_bounded_encodable_answer(request, times):
    for answer in (read(FILES, request * times), search(FILES, request * times)):
        assert 0 < len(answer.encode().decode()) <= LOOKUP_CHARS
