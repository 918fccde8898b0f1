from search_index import Index, QueryError, rank, search, tokenize


def _recipes():
    index = Index()
    index.add("tart", "Plum tart and plum jam")
    index.add("pie", "A pie of berries")
    index.add("jam", "Berry jam in plain jars to keep")
    index.add("bun", "Plain buns")
    return index


def _try(call, *args):
    try:
        return call(*args)
    except QueryError:
        return "QueryError"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def _search(*queries):
    index = _recipes()
    return [_try(search, index, query) for query in queries]


def probe_splitting():
    return [tokenize(text) for text in ["We'll ship_it: 3.14,OK", "", " -- "]]


def probe_stop_words():
    return tokenize("To be OR not in a hurry, and an end of THE day")


def probe_stemming():
    return tokenize("cries pies bus maps boss is cities series dress mix")


def probe_words():
    return _search("Berries", "JAR", "plum", "cake", "of", '""')


def probe_conjunction():
    return _search("jam plain", "berry AND jam AND keep", "plum pie", "jam and plum")


def probe_precedence():
    return _search(
        "pie OR plain jam", "(pie OR plain) jam", "bun OR pie OR tart", "plain(bun OR(keep))"
    )


def probe_negation():
    return _search(
        "NOT jam", "NOT plum jam", "NOT (plum OR berry)", "NOT NOT pie", "plain AND NOT bun"
    )


def probe_phrases():
    return _search(
        '"plum jam"',
        '"jam plum"',
        "berry/jam",
        '"the plain bun"',
        'pie OR "plum tart" jam',
        '"cake jam"',
    )


def probe_phrase_gaps():
    return _search('"pie in berry"', '"pie berry"', '"plum of the plum"', '"berry a in plain jar"')


def probe_prefixes():
    return _search("PL*", "ja* NOT jar", "berries*", "b*", "lum*")


def probe_malformed_queries():
    return _search(
        "  ",
        "jam OR",
        "AND jam",
        "jam NOT",
        "((jam)",
        "jam) pie",
        "jam ()",
        '"plum" "jam',
        "jam *",
        "jam OR OR pie",
    )


def probe_removal():
    index = _recipes()
    index.remove("tart")
    return (
        len(index),
        _try(index.remove, "tart"),
        index.complete("p"),
        search(index, "NOT pie"),
        rank(index, "jam"),
    )


def probe_replacement():
    index = _recipes()
    index.add("jam", "Fig jam")
    index.add("blank", "the")
    return len(index), search(index, "berry"), index.complete("k"), rank(index, "jam")


def probe_completion():
    index = _recipes()
    return [_try(index.complete, *ask) for ask in [("P",), ("",), ("b", 1), ("z",), ("b", 0)]]


def probe_scores():
    return [rank(_recipes(), query) for query in ["plum", "berry", "jam OR bun"]]


def probe_scoring_terms():
    return [
        rank(_recipes(), query)
        for query in ["jam jam j*", '"plain jar"', "berry NOT (jam plum)", "NOT plum"]
    ]


def probe_rank_limits():
    index = Index()
    for name in "lkjihgfedcba":
        index.add(name, "same")
    return (
        rank(index, "same"),
        [_try(rank, index, "same", limit) for limit in (0, 1)],
        rank(Index(), "NOT x"),
    )
