from textsearch.index import Index
from textsearch.query import find_all, find_phrase
from textsearch.tokens import tokenize

DOCUMENTS = {
    "a": "Bread and butter",
    "b": "bread, butter, jam",
    "c": "Bread with butter is the best bread",
    "d": "butter on the bread",
    "e": "bread in a butter dish",
}


def pantry():
    index = Index()
    for doc_id, text in DOCUMENTS.items():
        index.add(doc_id, text)
    return index


def probe_stop_words_are_counted():
    return tokenize("The Lord of the Rings, in 3 parts")


def probe_texts_without_gaps():
    return [tokenize(text) for text in ("", "to the", "x-ray R2D2 on")]


def probe_positions():
    return [pantry().positions("bread", doc_id) for doc_id in DOCUMENTS]


def probe_all_terms():
    return [find_all(pantry(), query) for query in ("JAM and bread", "butter", "bread tea", "")]


def probe_adjacent_terms():
    return [find_phrase(pantry(), phrase) for phrase in ("bread butter", "butter bread")]


def probe_stop_word_stands_for_any_word():
    return [find_phrase(pantry(), phrase) for phrase in ("bread or butter", "bread of the butter")]


def probe_stop_words_at_the_ends_are_ignored():
    return [find_phrase(pantry(), phrase) for phrase in ("in the bread butter", "butter dish of")]


def probe_repeated_term_in_a_phrase():
    return find_phrase(pantry(), "bread and butter to a best bread")


def probe_removed_document():
    index = pantry()
    index.remove("b")
    return [index.documents("jam"), index.documents("butter"), index.positions("bread", "b")]
