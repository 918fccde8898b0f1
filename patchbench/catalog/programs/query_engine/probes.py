from query_engine import Query, QueryError


def _orders():
    return Query(
        [
            {"id": 1, "item": "pen", "qty": 4, "buyer": "u"},
            {"id": 2, "item": "pencil", "qty": 0, "buyer": "v"},
            {"id": 3, "item": "ink", "buyer": "u"},
            {"id": 4, "item": "Pen", "qty": 9, "buyer": None},
            {"id": 5, "item": "open", "qty": 4, "buyer": "u"},
            {"id": 6, "item": "", "qty": 15, "buyer": "w"},
        ]
    )


def _buyers():
    return Query(
        [
            {"buyer": "z", "id": 70},
            {"buyer": "v", "id": 71, "vip": True},
            {"id": 72},
            {"buyer": "v", "id": 73},
        ]
    )


def _ids(query):
    return [row["id"] for row in query.rows()]


def _where(*conditions):
    return [_ids(_orders().where(condition)) for condition in conditions]


def _rows(call, *args, **kwargs):
    try:
        return call(*args, **kwargs).rows()
    except QueryError:
        return "QueryError"


def probe_comparisons():
    return _where(*[(op, "qty", 4) for op in ("=", "!=", "<", "<=", ">", ">=")])


def probe_nulls():
    return _where(
        ("null", "qty"),
        ("not", ("null", "buyer")),
        ("!=", "qty", None),
        ("not", ("=", "qty", None)),
    )


def probe_ranges_and_lists():
    return _where(
        ("between", "qty", (4, 9)),
        ("between", "qty", (5, 8)),
        ("in", "buyer", ["v", "w"]),
        ("not", ("in", "qty", [4])),
    )


def probe_like():
    return _where(
        *[
            ("like", "item", pattern)
            for pattern in ["pen", "%pen%", "_en", "%", "p%l", "%n%_", "x%", ""]
        ]
    )


def probe_logic():
    few, mine = ("<", "qty", 5), ("=", "buyer", "u")
    return _where(
        ("and", few, mine),
        ("or", few, mine),
        ("not", ("and", few, mine)),
        ("not", ("or", few, mine)),
    )


def probe_select():
    query = _orders().limit(2, 1)
    return [
        _rows(query.select, "qty"),
        _rows(query.select, "id", n="qty"),
        _rows(query.select, id="item", item="id"),
        _rows(query.select),
    ]


def probe_ordering():
    return [
        _ids(_orders().order_by(*columns))
        for columns in [["qty"], ["-qty"], ["-buyer", "item"], ["buyer", "-qty", "-id"]]
    ]


def probe_distinct():
    ragged = Query([{"x": 0, "y": None}, {"y": 0}, {"x": 0}, {"x": 0, "y": 0}])
    return _orders().select("buyer", "qty").distinct().rows(), ragged.distinct().rows()


def probe_limit():
    query = _orders().select("id")
    return [
        _rows(query.limit, *window) for window in [(1,), (0, 2), (2, 3), (9, 4), (-1, 2), (2, -1)]
    ]


def probe_inner_join():
    return _orders().join(_buyers(), "buyer").rows()


def probe_left_join():
    stock = Query([{"sku": "ink", "qty": 2}, {"sku": "cap", "qty": 1}])
    return _orders().limit(2, 1).join(stock, "item", "sku", "left").rows()


def probe_full_join():
    return _orders().limit(3, 1).join(_buyers(), "buyer", how="full").rows()


def probe_groups():
    return (
        _orders()
        .group_by(
            "buyer",
            n=("count", "*"),
            known=("count", "qty"),
            kinds=("count_distinct", "qty"),
            ids=("list", "id"),
            total=("sum", "qty"),
        )
        .rows()
    )


def probe_compound_groups():
    return (
        _orders()
        .group_by("qty", "buyer", low=("min", "id"), high=("max", "id"), mean=("avg", "qty"))
        .rows()
    )


def probe_medians():
    values = [{"v": value} for value in (8, 1, 20, 3, 13, 2)]
    return [
        Query(values[:size]).group_by(mid=("median", "v"), mean=("avg", "v")).rows()
        for size in range(7)
    ]


def probe_empty_groups():
    none = _orders().limit(0)
    return none.group_by(
        n=("count", "*"), ids=("list", "id"), top=("max", "id")
    ).rows(), none.group_by("item").rows()


def probe_isolation():
    source = [{"id": 8}, {"id": 7}]
    query = Query(source)
    source[1].clear()
    query.rows()[0]["id"] = 0
    query.order_by("id")
    return query.rows(), source


def probe_misuse():
    none = _orders().limit(0)
    return [
        _rows(none.where, ("or", ("null", "id"), ("==", "id", 1))),
        _rows(none.join, _buyers(), "buyer", how="right"),
        _rows(none.group_by, "id", s=("stddev", "qty")),
    ]
