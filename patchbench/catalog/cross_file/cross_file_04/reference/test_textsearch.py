from textsearch import Index, find_all, find_phrase, rank, tokenize


def index_of(*texts):
    index = Index()
    for doc_id, text in enumerate(texts):
        index.add(doc_id, text)
    return index


def test_words_are_lowered_and_numbered():
    assert tokenize("Hello, big World!") == [("hello", 0), ("big", 1), ("world", 2)]


def test_every_term_must_be_present():
    assert find_all(index_of("red fox", "red hen", "fox is red"), "fox red") == [0, 2]


def test_query_of_stop_words_finds_nothing():
    assert find_phrase(index_of("the end of it"), "of the") == []


def test_document_can_be_replaced():
    index = index_of("old text")
    index.add(0, "new text")
    assert (find_all(index, "old"), find_all(index, "new")) == ([], [0])


def test_most_occurrences_rank_first():
    assert rank(index_of("tea", "tea for tea lovers", "coffee"), "tea") == [1, 0]


def test_phrase_order_matters():
    assert find_phrase(index_of("dog bites man", "man bites dog"), "man bites") == [1]


def test_phrase_with_stop_words_finds_itself():
    assert find_phrase(index_of("state of the art design"), "state of the art") == [0]


def test_phrase_does_not_jump_over_words():
    index = index_of("the bank of the account holder", "my bank account")
    assert find_phrase(index, "bank account") == [1]


def test_stop_word_in_a_phrase_takes_up_a_place():
    assert find_phrase(index_of("rock roll", "rock and roll"), "rock and roll") == [1]


def test_positions_point_at_the_words():
    assert index_of("the cat and the other cat").positions("cat", 0) == [1, 5]
