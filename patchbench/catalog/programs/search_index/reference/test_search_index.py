from math import log

import pytest
from search_index import Index, QueryError, rank, search, tokenize


def library():
    index = Index()
    index.add("c", "Red fox, red hen")
    index.add("a", "The fox in socks")
    index.add("b", "Hen of red forests")
    return index


def found(query):
    return "".join(search(library(), query))


def test_words_are_split_at_punctuation():
    assert tokenize("Don't re-run  B2!") == [(0, "dont"), (1, "re"), (2, "run"), (3, "b2")]


def test_stop_words_leave_a_gap():
    assert tokenize("The end of an era") == [(1, "end"), (4, "era")]


def test_plurals_are_reduced():
    assert [term for _, term in tokenize("flies ties cats gas glass")] == [
        "fly",
        "tie",
        "cat",
        "gas",
        "glass",
    ]


def test_query_words_are_treated_like_document_words():
    assert (found("FOX"), found("hens"), found("sock")) == ("ac", "bc", "a")
    assert found("wolf") == found("the") == ""


def test_neighbouring_words_must_all_match():
    assert found("red fox") == found("fox AND red AND hen") == "c"


def test_operators_have_precedence():
    assert found("sock OR red forest") == "ab"
    assert found("(sock OR red)forest") == "b"
    assert found("sock OR forest OR wolf") == "ab"


def test_exclusion():
    assert (found("NOT fox"), found("NOT sock red"), found("NOT NOT sock")) == ("b", "bc", "a")


def test_phrases_need_order_and_adjacency():
    assert (found('"red hen"'), found("fox-red"), found('"hen red"')) == ("c", "c", "")
    assert found('sock OR "red forest" hen') == "ab"


def test_stop_word_in_a_phrase_stands_for_one_word():
    assert (found('"red a red"'), found('"fox to sock"'), found('"fox sock"')) == ("c", "a", "")


def test_prefixes_match_stored_terms():
    assert (found("Fo*"), found("for*"), found("socks*")) == ("abc", "b", "")


def test_malformed_queries_are_refused():
    for query in ["", "fox AND", "OR fox", "NOT", "(fox", "fox)", "()", 'fox "red', "*"]:
        with pytest.raises(QueryError):
            found(query)


def test_removed_documents_leave_no_trace():
    index = library()
    index.remove("b")
    assert (len(index), search(index, "hen"), index.complete("fo")) == (2, ["c"], ["fox"])
    with pytest.raises(KeyError):
        index.remove("b")


def test_same_id_replaces_the_document():
    index = library()
    index.add("c", "wolf")
    assert (len(index), search(index, "fox")) == (3, ["a"])
    assert rank(index, "wolf") == [("c", pytest.approx(log(8 / 3) * 2.2 / 1.75))]


def test_common_terms_are_suggested_first():
    assert library().complete("F") == ["fox", "forest"]
    assert library().complete("", limit=1) == ["fox"]
    assert library().complete("") == ["fox", "hen", "red", "forest", "sock"]


def test_repeats_and_brevity_raise_the_score():
    assert rank(library(), "red") == [
        ("c", pytest.approx(log(1.6) * 4.4 / 3.5)),
        ("b", pytest.approx(log(1.6))),
    ]
    assert [doc for doc, _ in rank(library(), "fox")] == ["a", "c"]


def test_each_wanted_term_scores_once():
    assert rank(library(), "hen hens for*") == [("b", pytest.approx(log(1.6) + log(8 / 3)))]
    assert dict(rank(library(), "forest OR sock"))["b"] == pytest.approx(log(8 / 3))


def test_excluded_terms_do_not_score_and_ties_go_by_id():
    assert rank(library(), "NOT (red sock)") == [("a", 0), ("b", 0), ("c", 0)]


def test_results_are_limited():
    assert [doc for doc, _ in rank(library(), "red", limit=1)] == ["c"]
    with pytest.raises(ValueError):
        rank(library(), "red", limit=0)
    with pytest.raises(ValueError):
        library().complete("r", limit=0)
