import pytest
from buggy_code import Parser, UsageError


def build_tool():
    parser = Parser()
    parser.flag("dry-run", "n")
    parser.counter("verbose", "v")
    parser.option("jobs", "j", convert=int, default=1)
    parser.option("out", "o")
    parser.option("outline", choices=["short", "full"])
    parser.option("define", "D", repeat=True)
    parser.positional("targets", required=False, many=True)
    return parser


def copy_tool():
    parser = Parser()
    parser.option("mode", required=True)
    parser.positional("source")
    parser.positional("copies", convert=int, required=False)
    return parser


def refuses(parser, line):
    with pytest.raises(UsageError):
        parser.parse(line.split())


def test_empty_command_line_gives_the_defaults():
    result = build_tool().parse([])
    assert result == {
        "dry_run": False,
        "verbose": 0,
        "jobs": 1,
        "out": None,
        "outline": None,
        "define": [],
        "targets": [],
    }


def test_long_values_may_be_separate_or_attached():
    result = build_tool().parse(["--jobs", "4", "--out=a=b", "all"])
    assert (result["jobs"], result["out"], result["targets"]) == (4, "a=b", ["all"])
    assert build_tool().parse(["--out="])["out"] == ""


def test_short_switches_cluster():
    result = build_tool().parse(["-vnv", "--verbose"])
    assert (result["verbose"], result["dry_run"]) == (3, True)


def test_short_value_ends_its_cluster():
    result = build_tool().parse(["-vonv", "-vj", "8"])
    assert (result["out"], result["jobs"]) == ("nv", 8)
    assert (result["verbose"], result["dry_run"]) == (2, False)


def test_last_value_wins_unless_repeated():
    result = build_tool().parse(["-j2", "-DA", "-j3", "--define", "B"])
    assert (result["jobs"], result["define"]) == (3, ["A", "B"])


def test_flags_can_be_turned_off_again():
    assert build_tool().parse(["-n", "--no-dry-run"])["dry_run"] is False
    assert build_tool().parse(["--no-dry-run", "--dry-run"])["dry_run"] is True
    for line in ["--no-verbose", "--no-dry", "--un-dry-run"]:
        refuses(build_tool(), line)


def test_unique_prefixes_are_accepted():
    result = build_tool().parse(["--dr", "--outl", "full", "--out", "x"])
    assert (result["dry_run"], result["outline"], result["out"]) == (True, "full", "x")
    refuses(build_tool(), "--ou full")


def test_double_dash_ends_the_options():
    result = build_tool().parse(["a", "-v", "b", "--", "-n", "--"])
    assert result["targets"] == ["a", "b", "-n", "--"]
    assert result["dry_run"] is False


def test_lone_dash_and_negative_numbers_are_words():
    result = build_tool().parse(["-", "-j", "-2", "-7"])
    assert (result["jobs"], result["targets"]) == (-2, ["-", "-7"])


def test_unknown_options_are_refused():
    for line in ["--force", "-x", "-vx"]:
        refuses(build_tool(), line)


def test_missing_and_unwanted_values_are_refused():
    for line in ["--out", "-o -v", "-o -- x", "--dry-run=yes", "--verbose="]:
        refuses(build_tool(), line)


def test_bad_values_are_refused():
    for line in ["-j many", "--outline long"]:
        refuses(build_tool(), line)


def test_words_fill_positionals_in_order():
    assert copy_tool().parse(["a", "--mode=r", "2"]) == {"mode": "r", "source": "a", "copies": 2}
    assert copy_tool().parse(["--mode=r", "a"])["copies"] is None
    refuses(copy_tool(), "--mode=r a 2 3")


def test_required_arguments_must_be_given():
    refuses(copy_tool(), "a")
    refuses(copy_tool(), "--mode=r")


def test_parsing_leaves_no_trace():
    parser, argv = build_tool(), ["-DA", "x"]
    assert parser.parse(argv) == parser.parse(argv)
    assert argv == ["-DA", "x"]


def test_clashing_declarations_are_refused():
    for name, short in [("dry_run", None), ("targets", None), ("a", "v"), ("a", "ab"), ("a", "1")]:
        with pytest.raises(ValueError):
            build_tool().flag(name, short)
    with pytest.raises(ValueError):
        copy_tool().positional("mode", required=False)


def test_unreachable_positionals_are_refused():
    with pytest.raises(ValueError):
        build_tool().positional("more", required=False)
    with pytest.raises(ValueError):
        copy_tool().positional("more")


def test_synopsis_shows_every_argument():
    assert copy_tool().usage("cp") == "cp --mode MODE SOURCE [COPIES]"
    assert build_tool().usage("mk") == (
        "mk [-n|--dry-run] [-v|--verbose]... [-j|--jobs JOBS] [-o|--out OUT] "
        "[--outline {short,full}] [-D|--define DEFINE]... [TARGETS]..."
    )
