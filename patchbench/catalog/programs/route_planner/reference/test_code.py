import pytest
from buggy_code import NoRoute, RoadMap


def town():
    roads = RoadMap()
    for start, end, cost in [
        ("a", "c", 4),
        ("a", "b", 1),
        ("b", "c", 2),
        ("c", "d", 1),
        ("b", "d", 6),
    ]:
        roads.add_road(start, end, cost)
    roads.add_road("d", "e", 2, one_way=True)
    roads.add_place("z")
    return roads


def test_roads_bring_their_places():
    roads = town()
    roads.add_place("a")
    assert roads.places() == ["a", "b", "c", "d", "e", "z"]
    assert roads.neighbours("a") == [("b", 1), ("c", 4)]
    assert roads.neighbours("e") == []


def test_nonsensical_roads_are_refused():
    roads = RoadMap()
    for road in [("a", "a", 1), ("a", "b", 0), ("a", "b", -2)]:
        with pytest.raises(ValueError):
            roads.add_road(*road)
    assert roads.places() == []


def test_cheapest_route_beats_the_direct_one():
    assert town().shortest("a", "e") == (6, ["a", "b", "c", "d", "e"])
    assert town().shortest("d", "a") == (4, ["d", "c", "b", "a"])
    assert town().shortest("z", "z") == (0, ["z"])


def test_ties_go_to_the_alphabetically_first_path():
    roads = town()
    roads.add_road("a", "c", 3)
    assert roads.shortest("a", "c") == (3, ["a", "b", "c"])
    assert roads.shortest("c", "a") == (3, ["c", "a"])


def test_one_way_roads_cannot_be_driven_backwards():
    with pytest.raises(NoRoute):
        town().shortest("e", "d")


def test_avoided_places_are_not_entered():
    assert town().shortest("a", "d", avoid=["a", "b"]) == (5, ["a", "c", "d"])
    with pytest.raises(NoRoute):
        town().shortest("a", "d", avoid=["d"])


def test_closures_last_until_reopened():
    roads = town()
    roads.close("c", "b")
    assert roads.shortest("b", "c") == (5, ["b", "a", "c"])
    roads.reopen("b", "c")
    roads.reopen("b", "c")
    assert roads.shortest("b", "c") == (2, ["b", "c"])


def test_only_existing_roads_can_be_closed():
    for pair in ["ed", "de"]:
        roads = town()
        roads.close(*pair)
        assert roads.neighbours("d") == [("b", 6), ("c", 1)]
    with pytest.raises(ValueError):
        town().close("a", "d")


def test_unknown_places_are_reported():
    roads = town()
    for call, args in [
        (roads.shortest, ("a", "?")),
        (roads.nearest, ("a", ["b", "?"])),
        (roads.fewest_roads, ("a", "?")),
        (roads.alternatives, ("a", "?", 1)),
        (roads.path_cost, (["a", "?"],)),
        (roads.via, (["a", "z", "?"],)),
    ]:
        with pytest.raises(KeyError):
            call(*args)


def test_given_paths_are_priced():
    assert town().path_cost(["a", "c", "b", "d"]) == 12
    assert town().path_cost(["a"]) == 0
    with pytest.raises(NoRoute):
        town().path_cost(["a", "d"])
    with pytest.raises(ValueError):
        town().path_cost([])


def test_budget_is_inclusive():
    assert town().within("a", 4) == {"a": 0, "b": 1, "c": 3, "d": 4}
    assert town().within("a", 0) == {"a": 0}


def test_closest_candidate_is_chosen():
    assert town().nearest("d", ["a", "z", "b"]) == (3, ["d", "c", "b"])
    with pytest.raises(NoRoute):
        town().nearest("a", ["z"])


def test_counting_roads_ignores_cost():
    assert [town().fewest_roads("a", end) for end in "acde"] == [0, 1, 2, 3]
    with pytest.raises(NoRoute):
        town().fewest_roads("a", "z")


def test_legs_are_joined_without_repeating_junctions():
    assert town().via(["b", "a", "c"]) == (4, ["b", "a", "b", "c"])
    assert town().via(["c", "d"]) == (1, ["c", "d"])
    with pytest.raises(ValueError):
        town().via(["a"])


def test_all_loop_free_routes_come_in_order():
    assert town().alternatives("a", "d", 9) == [
        (4, list("abcd")),
        (5, list("acd")),
        (7, list("abd")),
        (12, list("acbd")),
    ]


def test_number_of_routes_is_limited():
    assert town().alternatives("a", "c", 1) == [(3, list("abc"))]
    assert town().alternatives("a", "z", 2) == []
    with pytest.raises(ValueError):
        town().alternatives("a", "c", 0)


def test_round_trip_follows_the_cheap_direction():
    roads = RoadMap()
    for start, end in ["ac", "cb", "ba"]:
        roads.add_road(start, end, 1, one_way=True)
    assert roads.tour("a", ["b", "c", "b"]) == (3, list("acba"))
    assert town().tour("b", ["c", "a"]) == (6, list("babcb"))
