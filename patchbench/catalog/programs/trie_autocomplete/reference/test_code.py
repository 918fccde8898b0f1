import pytest
from buggy_code import Trie


def sample():
    trie = Trie()
    for word, weight in ("dog", 1), ("cat", 5), ("Cart", 5), ("car", 2), ("carbon", 9), ("do", 1):
        trie.add(word, weight)
    return trie


def test_repeats_add_weight_but_not_words():
    trie = Trie()
    assert [trie.add("tea"), trie.add("TEA", 3)] == [1, 4]
    assert (len(trie), trie.weight("Tea")) == (1, 4)


def test_only_whole_words_are_members():
    trie = sample()
    assert "DOG" in trie
    assert "carb" not in trie and "cats" not in trie


def test_prefixes_select_words_alphabetically():
    trie = sample()
    assert trie.words() == ["car", "carbon", "cart", "cat", "do", "dog"]
    assert trie.words("CAR") == ["car", "carbon", "cart"]
    assert [trie.count(), trie.count("ca"), trie.count("cow")] == [6, 4, 0]


def test_popular_words_come_first():
    assert sample().complete("Ca") == ["carbon", "cart", "cat", "car"]
    assert sample().complete("x") == []


def test_completions_are_capped():
    trie = sample()
    assert trie.complete("") == ["carbon", "cart", "cat", "car", "do"]
    assert trie.complete("c", 1) == ["carbon"]
    assert trie.complete("c", 0) == []


def test_deleting_a_prefix_keeps_longer_words():
    trie = sample()
    assert trie.remove("CAR") == 2
    assert trie.words("c") == ["carbon", "cart", "cat"]
    assert (len(trie), trie.count("car")) == (5, 2)


def test_deleted_words_no_longer_hold_up_tab_completion():
    trie = sample()
    trie.remove("cat")
    assert trie.extend("c") == "car"


def test_tab_completion_stops_at_a_fork_or_a_word():
    trie = sample()
    assert [trie.extend(prefix) for prefix in ("C", "carb", "d", "z")] == [
        "ca",
        "carbon",
        "do",
        None,
    ]


def test_short_forms_are_unambiguous():
    trie = sample()
    assert [trie.abbreviate(word) for word in ("Carbon", "car", "dog")] == ["carb", "car", "dog"]


def test_text_starts_with_its_longest_known_word():
    trie = sample()
    assert [trie.longest_match(text) for text in ("CARTOON", "carbs", "dot", "ca", "cxat")] == [
        "cart",
        "car",
        "do",
        None,
        None,
    ]


def test_a_wildcard_stands_for_one_letter():
    trie = sample()
    assert trie.match("???") == ["car", "cat", "dog"]
    assert trie.match("CAR?") == ["cart"]
    assert trie.match("?o") == ["do"]


def test_near_misses_are_ordered_by_distance_then_weight():
    assert sample().suggest("Car") == [("car", 0), ("cart", 1), ("cat", 1)]
    assert sample().suggest("cax") == [("cat", 1), ("car", 1)]


def test_edits_count_at_either_end():
    trie = sample()
    assert trie.suggest("og") == [("dog", 1)]
    assert trie.suggest("xdogs", 2) == [("dog", 2)]
    assert trie.suggest("cat", 0) == [("cat", 0)]


def test_rare_words_fade_away():
    trie = sample()
    assert trie.decay() == ["do", "dog"]
    assert [trie.weight(word) for word in trie.words()] == [1, 4, 2, 2]
    assert len(trie) == 4


def test_absent_words_raise():
    trie = sample()
    for method in trie.remove, trie.abbreviate:
        with pytest.raises(KeyError):
            method("carb")


def test_bad_arguments_are_rejected():
    trie = sample()
    for method, *args in (
        (trie.add, ""),
        (trie.add, "a", 0),
        (trie.complete, "a", -1),
        (trie.suggest, "a", -1),
    ):
        with pytest.raises(ValueError):
            method(*args)
