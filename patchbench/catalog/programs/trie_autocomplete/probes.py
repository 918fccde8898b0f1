from buggy_code import Trie


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"
    except KeyError:
        return "KeyError"


WEIGHTS = {"to": 3, "tent": 7, "Ten": 1, "tea": 7, "teapot": 2, "ink": 1, "inn": 4, "zebra": 6}


def stocked():
    trie = Trie()
    for word, weight in WEIGHTS.items():
        trie.add(word, weight)
    return trie


def probe_adding():
    trie = Trie()
    return [
        (trie.add(*args), len(trie))
        for args in [("Sun",), ("sun", 5), ("s", 2), ("sunny",), ("S",)]
    ]


def probe_lookup():
    trie = stocked()
    return [(word in trie, trie.weight(word)) for word in ("TEN", "te", "teapots", "", "inn")]


def probe_listing():
    trie = stocked()
    return trie.words(), trie.words("TEa"), trie.words("q")


def probe_counting():
    trie = stocked()
    return trie.count(), [trie.count(prefix) for prefix in ("T", "te", "ten", "tex", "zebra")]


def probe_ranking():
    return [stocked().complete(prefix) for prefix in ("TE", "in", "", "tx")]


def probe_limits():
    return [attempt(stocked().complete, "t", limit) for limit in (-1, 0, 1, 3, 9)]


def probe_removal():
    trie = stocked()
    return [
        (trie.remove(word), len(trie), trie.words(), trie.count("te"))
        for word in ("Tea", "tent", "ink")
    ]


def probe_reuse_after_removal():
    trie = stocked()
    trie.remove("ink")
    trie.remove("to")
    return trie.extend("i"), trie.extend("t"), trie.abbreviate("inn"), trie.add("ink", 2), len(trie)


def probe_tab_completion():
    trie = stocked()
    return [trie.extend(prefix) for prefix in ("", "I", "z", "tea", "teap", "tb")], Trie().extend(
        ""
    )


def probe_abbreviations():
    trie = stocked()
    return [trie.abbreviate(word) for word in WEIGHTS]


def probe_longest_matches():
    trie = stocked()
    return [
        trie.longest_match(text)
        for text in ("Tenth", "tennis", "teapo", "teapot", "in", "", "atoll")
    ]


def probe_wildcards():
    trie = stocked()
    return [trie.match(pattern) for pattern in ("TE?", "???", "?e??", "to", "?", "")]


def probe_single_edits():
    trie = stocked()
    return [trie.suggest(word) for word in ("TEN", "inx", "ebra", "sto", "teapt", "qq")]


def probe_other_distances():
    trie = stocked()
    return [attempt(trie.suggest, "to", edits) for edits in (-1, 0, 2)], trie.suggest("", 2)


def probe_decay():
    trie = stocked()
    return [
        (trie.decay(), len(trie), {word: trie.weight(word) for word in trie.words()})
        for _ in range(3)
    ]


def probe_refusals():
    trie = stocked()
    return (
        [attempt(trie.add, *args) for args in [("", 2), ("new", 0), ("to", -3)]],
        [
            attempt(method, word)
            for method in (trie.remove, trie.abbreviate)
            for word in ("zeb", "yak")
        ],
        len(trie),
    )
