from buggy_code import Config, InterpolationError, ParseError


def _load(*lines):
    config = Config()
    config.read("\n".join(lines))
    return config


def _try(call, *args):
    try:
        return call(*args)
    except ParseError as error:
        return "ParseError", error.line
    except InterpolationError:
        return "InterpolationError"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def _items(config, section):
    return [(key, _try(config.get, section, key)) for key in config.keys(section)]


def _convert(getter, *values):
    config = Config()
    results = []
    for value in values:
        config.set("t", "Value", value)
        results.append(_try(getattr(config, getter), "t", "value"))
    return results


def probe_separators():
    return _items(_load("[  mail]", "at=12:30", "sum : 1+1=2", "blank:", "to  =   me  "), "mail")


def probe_case():
    config = _load("[App]", "LogLevel = Warn")
    return config.keys("App"), config.get("App", "LOGLEVEL"), config.has("app", "loglevel")


def probe_comments():
    return _items(_load(";hi", "[ui]\t# look", "", "   # no", "fg = red ;warm", "id = x;y#z"), "ui")


def probe_continuations():
    return _items(_load("[m]", "body = Dear", " all, # c", "", "\t bye  ", "sig = me"), "m")


def probe_header_errors():
    return [_try(_load, text) for text in ["[]", "#\n\n[half", "[ok]\n[   ]", "#\nk: v"]]


def probe_line_errors():
    texts = [
        "[s]\n\nbare",
        "[s]\nk=1\n: 2",
        "[s]\nk=1\n[t]\n[s]\n\nK=1",
        " k=1",
        "[s]\nk=1\n[s]\n x",
    ]
    return [_try(_load, text) for text in texts]


def probe_layering():
    config = _load("[z]", "a = 1", "b = 2", "[m]")
    config.read("[c]\n[z]\nb = 20\nc = 30")
    return config.sections(), _items(config, "z")


def probe_failed_read():
    config = _load("[s]", "k = old")
    return _try(config.read, "[new]\n[s]\nk = new\n?"), config.sections(), _items(config, "s")


def probe_defaults():
    config = _load("[job]", "tries = 5", "cmd = ls", "[DEFAULT]", "tries = 1", "user = www")
    return _items(config, "job"), config.has("cron", "user"), _try(config.keys, "cron")


def probe_fallbacks():
    config = _load("[s]", "k = 1")
    getters = [config.get, config.get_int, config.get_float, config.get_bool, config.get_list]
    return [
        [get("s", "k", 9), get("s", "j", None), get("t", "k", "-"), _try(get, "s", "j")]
        for get in getters
    ]


def probe_references():
    return _items(_load("[p]", "v = 3", "tag = v${V}.${v}", "f = (${tag}) $$${v} $${v}"), "p")


def probe_cross_section_references():
    config = _load(
        "[DEFAULT]",
        "dir = /${env}",
        "[dev]",
        "env = d",
        "up = ${prod:dir}${dir}",
        "[prod]",
        "env = p",
    )
    return _items(config, "dev"), _items(config, "prod")


def probe_bad_references():
    return _items(
        _load(
            "[s]",
            "ok = y",
            "a = ${a}",
            "b = ${t:ok}",
            "c = x${ok",
            "d = 5$",
            "e = $[ok}",
            "f = ${g}",
            "g = ${s:f}",
        ),
        "s",
    )


def probe_numbers():
    return _convert("get_int", "007", "0xFF", "0X10", -12, "ff", "1.0"), _convert(
        "get_float", "150%", "-0.5", 4, "%", "x"
    )


def probe_booleans():
    return _convert("get_bool", "YES", True, "on", "1", "No", False, "OFF", "0", "2", "")


def probe_lists():
    return _convert("get_list", "a ,b\nc d\n\n,e", "", "solo", " , ")


def probe_removal():
    config = _load("[DEFAULT]", "u = base", "[s]", "u = own", "w =")
    removed = [config.remove(*at) for at in [("s", "U"), ("s", "u"), ("s", "w"), ("no", "u")]]
    return removed, _items(config, "s")


def probe_dumps():
    config = _load("[y]", "[x]", "Q = $$1", "p = a", "  b", "  c")
    before = config.dumps()
    config.set("DEFAULT", "Debug", False)
    return before, config.dumps(), Config().dumps()
