"""The marks that a study gives, held to a model of a suite with one piece of state."""

from hypothesis import given
from hypothesis import strategies as st

from patchbench.backends.interface import ANYTHING, Mark, Studied
from patchbench.grading.study import Study


def studied(footprint, seconds=1.0, look=0.0):
    return Studied(footprint, False, False, seconds, look, 0.0, "")


def study_of(footprints, reached, **costs):
    tests = {f"t{at}": studied(footprint, **costs) for at, footprint in enumerate(footprints)}
    return Study(tests, {"f": sum(1 << at for at in reached)})


def play(tests, marks):
    """The state in which each test that runs starts, and the last. This is what a child does."""
    state, unseen, starts, on_course = "", "", {}, True
    for at, (left, mark) in enumerate(zip(tests, marks, strict=True)):
        if on_course and mark == Mark.SPARE:
            continue
        starts[at], state, unseen = state, state + left, unseen + left
        if mark not in (Mark.RUN, Mark.SPARE) and (mark or any(marks[at + 1 : at + 2])):
            on_course &= mark in (Mark.LOOK, Mark.GLANCE, unseen)
            unseen = ""
    return starts, state


LEFT = st.sampled_from(["", "", "a", "b"])


@given(st.lists(st.tuples(LEFT, st.none() | LEFT), max_size=9), st.integers(0, 12), st.booleans())
def test_every_test_runs_as_in_the_whole_suite_or_starts_as_on_the_reference(tests, seen, followed):
    """Each test has what it leaves on the reference, and with the patch if that reaches it."""
    reference = [left for left, _ in tests]
    patched = [left if other is None else other for left, other in tests]
    reached = {at for at, (_, other) in enumerate(tests) if other is not None}
    footprints = [left if at < seen else None for at, left in enumerate(reference)]
    plan = study_of(footprints, reached).marks(["f"], (), followed)
    if plan is None:
        return
    starts, end = play(patched, list(plan.values()))
    assert reached <= starts.keys()
    for at in range(len(tests)):
        whole = "".join(patched[:at])
        if at in reached:
            assert starts[at] == whole
        elif at not in starts:
            assert whole == "".join(reference[:at])
    assert not followed or end == "".join(patched)


def test_a_test_runs_for_its_state_only_if_a_later_one_needs_it():
    study = study_of(["a", "b", "", "", "c", ""], {3})
    marks = [Mark.RUN, Mark.LOOK, Mark.SPARE, "", Mark.SPARE, Mark.SPARE]
    assert list(study.marks(["f"], (), False).values()) == marks
    assert list(study.marks(["f"], (), True).values()) == [*marks[:4], Mark.RUN, Mark.SPARE]


def test_selected_tests_and_those_that_any_patch_reaches_are_never_spared():
    study = Study({name: studied("") for name in "abcd"}, {ANYTHING: 0b10})
    plan = study.marks(["f"], {"c"}, False)
    assert [name for name, mark in plan.items() if mark == Mark.SPARE] == ["a", "d"]


def test_tests_are_not_spared_where_watching_costs_more():
    assert study_of(["", "", ""], {0}, seconds=0.01, look=0.02).marks(["f"], (), False) is None
    assert study_of(["", "", ""], {0}, seconds=0.1, look=0.02).marks(["f"], (), False)
