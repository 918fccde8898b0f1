from buggy_code import Table, format_value, pad, truncate, wrap


def _try(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def _table(headers, *rows):
    table = Table(headers)
    for row in rows:
        table.add_row(row)
    return table


def _stock():
    return _table(
        ["part", "count", "price", "sold"],
        ["hex bolt M8", 950, 0.4, True],
        ["nut", None, 1099.99, False],
        ["washer", 75],
        ["pin", 950, 0.0, True],
    )


def probe_values():
    return (
        [format_value(value) for value in (None, False, True, 1, 1000000, -9876.543, "7000", [2])],
        format_value(1500.75, 0),
        format_value(3, 4),
    )


def probe_padding():
    return [
        _try(pad, "abc", width, align)
        for width in (2, 3, 4, 8)
        for align in ("left", "right", "center", "up")
    ]


def probe_truncation():
    return [_try(truncate, "abcdef", width) for width in (0, 1, 2, 5, 6, 7)]


def probe_wrapping():
    return (
        [wrap(" the cat  sat on a mat ", width) for width in (3, 6, 7, 40)],
        wrap("", 3),
        wrap("x y\n\nz\n", 3),
    )


def probe_wrapping_long_words():
    return [_try(wrap, "an extraordinary a day", width) for width in (1, 5, 13)], _try(wrap, " ", 0)


def probe_default_layout():
    return _stock().render()


def probe_automatic_alignment():
    return _table(
        ["mixed", "blank", "zeros", "truth"], [1, None, 0, True], ["-", None, 0, None]
    ).render()


def probe_no_rows():
    table = _table(["first", "x", "last"])
    return table.render(), table.markdown()


def probe_shapes():
    refusals = [_try(Table, []), _try(Table, ["p", "q", "p"])]
    table, row = _table(["p", "q"], []), ["u", "v"]
    table.add_row(row)
    row[1] = "w"
    return refusals, _try(table.add_row, [1, 2, 3]), table.render()


def probe_settings():
    table = _stock()
    table.configure("part", align="right")
    table.configure("count", align="left")
    table.configure("price", align="center", decimals=3)
    first = table.render()
    table.configure("price", max_width=20)
    return first, table.render()


def probe_bad_settings():
    table = _stock()
    settings = [{"align": "justify"}, {"max_width": 0}, {"max_width": -2}, {"overflow": "clip"}]
    return (
        [_try(table.configure, "part", **each) for each in settings],
        _try(table.configure, "size"),
        _try(table.sort_by, "size"),
    )


def probe_wrapped_cells():
    table = _table(["id", "long title", "tags"], [1, "one two three", "a\nb"], [22, "", "c\nd\ne"])
    table.configure("long title", max_width=7)
    return table.render()


def probe_truncated_cells():
    table = _table(["message", "n"], ["ok\nnot so good", 1], ["exact", 2])
    table.configure("message", max_width=5, overflow="truncate")
    return table.render()


def probe_sorting():
    table = _stock()
    table.sort_by("count", descending=True)
    first = table.markdown()
    table.sort_by("price")
    return first, table.markdown()


def probe_totals():
    table = _stock()
    return table.render(totals=True), table.markdown(), _table(["v"], [-4], [4]).render(True)


def probe_markdown():
    table = _table(["cmd\nline", "s", "ok"], ["ls | wc", 0.1234, True], ["a\nb"])
    table.configure("s", decimals=3, max_width=2)
    table.configure("ok", align="center")
    return table.markdown()
