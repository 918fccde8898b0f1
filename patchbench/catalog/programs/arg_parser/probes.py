from buggy_code import Parser, UsageError


def _grep():
    parser = Parser()
    parser.flag("ignore-case", "i")
    parser.counter("quiet", "q")
    parser.option("max-count", "m", convert=int, default=-1)
    parser.option("color", "c", default="auto")
    parser.option("color-depth", convert=int, choices=[8, 24])
    parser.option("exclude", "x", repeat=True)
    parser.positional("pattern", required=False)
    parser.positional("files", required=False, many=True)
    return parser


def _scale():
    parser = Parser()
    parser.positional("factor", convert=float)
    parser.option("unit", "u", required=True)
    parser.positional("label")
    return parser


def _try(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except UsageError:
        return "UsageError"
    except ValueError:
        return "ValueError"


def _run(parser, *lines):
    return [_try(parser.parse, line.split()) for line in lines]


def _declare(make, method, *args, **kwargs):
    return _try(getattr(make(), method), *args, **kwargs) == "ValueError"


def probe_defaults():
    return _run(_grep(), "", "needle")


def probe_long_values():
    return _run(_grep(), "--max-count 12 p f", "--color=k=v p", "--color= p", "--color-depth=24")


def probe_clusters():
    return _run(_grep(), "-qqiq", "-i --quiet -q", "-q")


def probe_short_values():
    return _run(_grep(), "-qciq", "-im 5 p", "-m70 p", "-qm3")


def probe_repeats():
    return _run(_grep(), "-xa -m1 --exclude b -m9 -x c", "-xz")


def probe_negation():
    return _run(
        _grep(),
        "-i --no-ignore-case",
        "--no-ignore-case -i",
        "--no-quiet",
        "--no-ignore",
        "--do-ignore-case",
        "--no-color x",
    )


def probe_prefixes():
    return _run(_grep(), "--ig --max 2", "--col 8", "--color 8", "--color- 8", "--q")


def probe_terminator():
    return _run(_grep(), "p -q -- -i -- --color", "--", "-- -q")


def probe_dash_words():
    return _run(_grep(), "-3 - -m -40", "-c - -9x")


def probe_unknown_options():
    return _run(_grep(), "--recursive", "-r", "-iqz")


def probe_value_errors():
    return _run(
        _grep(),
        "--color",
        "-ic",
        "-c -i",
        "-c -- p",
        "--quiet=2",
        "--ignore-case=",
        "-m 1.5",
        "--color-depth 16",
    )


def probe_positionals():
    return _run(_scale(), "2.5 -u cm w", "-ucm 2 w h", "-ucm 2", "2 w", "-ucm w 2")


def probe_required_many():
    parser = Parser()
    parser.positional("numbers", convert=int, many=True)
    return _run(parser, "", "4", "4 -5 6"), parser.usage("sum")


def probe_reuse():
    parser, argv = _grep(), ["-xo", "-q", "p", "f"]
    return parser.parse(argv), parser.parse(argv), argv


def probe_declarations_refused():
    return [
        _declare(_grep, "counter", "max_count"),
        _declare(_grep, "option", "files"),
        _declare(_grep, "flag", "invert", "i"),
        _declare(_grep, "flag", "invert", "iv"),
        _declare(_grep, "flag", "invert", "?"),
        _declare(_grep, "flag", "invert", "v"),
        _declare(_grep, "positional", "extra", required=False),
        _declare(_scale, "positional", "unit"),
        _declare(_scale, "positional", "extra"),
    ]


def probe_required_after_optional():
    parser = Parser()
    parser.positional("first")
    parser.positional("second", required=False)
    parser.positional("third")


def probe_usage():
    return _grep().usage("grep"), _scale().usage("scale"), Parser().usage("true")
