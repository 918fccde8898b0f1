from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from patchbench.forge.bugs.spread import EASY, Caps, copies_elsewhere, shapes_of, spread_out

PLACES = [f"file{n % 10}.py::f{n}" for n in range(100)]
# Skewed, so that the caps are met.
ITEMS = st.lists(
    st.tuples(
        st.sampled_from(PLACES[:1] * 40 + PLACES[::10] * 4 + PLACES),
        st.sampled_from("aaaabcdefg"),
        st.booleans(),
    ),
    min_size=40,
    max_size=120,
)


def keys(item):
    place, kind, easy = item
    found = {("function", place), ("file", place.partition("::")[0]), ("kind", kind)}
    return found | ({EASY} if easy else set())


def spread(items):
    waiting = []
    return list(spread_out(items, keys, Caps(PLACES), waiting)), waiting


@given(ITEMS)
def test_the_caps_hold_at_every_count_and_nothing_is_lost(items):
    kept, waiting = spread(items)
    assert Counter(kept + waiting) == Counter(items)
    uses = Counter()
    for count, item in enumerate(kept, 1):
        uses.update(keys(item))
        for what, share in {"function": 0.1, "file": 0.4, "kind": 0.25}.items():
            assert max(n for key, n in uses.items() if key[0] == what) < max(4, share * count) + 1
        assert uses[EASY] < count / 2 + 1


@given(ITEMS, st.integers(0, 40))
def test_more_items_extend_what_fewer_gave(items, fewer):
    start, _ = spread(items[:fewer])
    assert spread(items)[0][: len(start)] == start


def test_hard_tasks_may_all_share_a_file_and_a_kind_but_not_a_function():
    def kept(places):
        items = [(place, "a", False) for place in places]
        return len(list(spread_out(items, keys, Caps(PLACES, only_hard=True), [])))

    assert kept(PLACES[::10]) == 10
    assert kept(PLACES[:1] * 10) == 4


def test_an_item_waits_until_the_set_has_room_for_it():
    first, second = (PLACES[0], "a", True), (PLACES[1], "b", True)
    other = (PLACES[2], "c", False)
    assert spread([first, second, other]) == ([first, other, second], [])


def test_a_function_that_differs_only_in_names_and_values_stays_out_of_a_second_split():
    body = (
        "def {0}({1}):\n    t = 0\n    for x in {1}:\n        if x {2}:\n            t += g(x, 1)\n"
    )
    body += "    return t, len({1})\n"
    sources = {
        "a.py": body.format("gains", "xs", "> 0") + "def get(self):\n    return self.x\n",
        "b.py": body.format("losses", "ys", "< 5") + "def get(self):\n    return self.y\n",
    }
    shapes = shapes_of(sources)
    assert copies_elsewhere(shapes, lambda place: place[0]) == {"b.py::losses"}
    assert copies_elsewhere(shapes, lambda place: "one") == set()
