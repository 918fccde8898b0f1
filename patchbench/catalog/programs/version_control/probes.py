from version_control import (
    Constraint,
    ContentRules,
    DirtyError,
    MergeQueue,
    MessageStyle,
    Notes,
    Owners,
    People,
    Policy,
    Releases,
    Repository,
    Review,
    SparseView,
    Stack,
    Version,
    absorb,
    absorb_plan,
    activity,
    add_subtree,
    apply_delta,
    apply_series,
    backport,
    branches_with_change,
    bundle_info,
    changed_lines,
    changelog_entries,
    changes_since,
    churn,
    co_changes,
    collect_trailers,
    compare_series,
    compose_message,
    conflict_lines,
    contributors,
    deleted_files,
    diff_lines,
    drop_larger,
    fix_whitespace,
    format_changelog,
    format_comparison,
    format_review,
    format_series,
    format_table,
    format_time,
    glob_match,
    grep_history,
    keep_paths,
    key_people,
    likely_forgotten,
    line_ages,
    line_history,
    line_shares,
    make_delta,
    map_people,
    merge_text,
    missing_backports,
    missing_patches,
    move_path,
    moved_blocks,
    normalize_path,
    parse_message,
    parse_time,
    patch_text,
    read_changelog,
    read_mails,
    reflow,
    replace_text,
    review_size,
    revive,
    rewrite_history,
    search,
    series_files,
    similarity,
    sparkline,
    split_commit,
    split_subtree,
    subtrees,
    suggest_reviewers,
    tidy_messages,
    track_lines,
    unified_diff,
    update_subtree,
    word_diff,
)


def _plain(value):
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in sorted(value.items())}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    return value


def _try(call):
    try:
        return _plain(call())
    except DirtyError as error:
        return ["DirtyError", error.paths]
    except Exception as error:
        return type(error).__name__


def _text(letters):
    return "".join(letter + "\n" for letter in letters)


def _repo(files, **options):
    r = Repository(**options)
    r.record("root", files)
    return r


def _line(names):
    r = Repository()
    for name in names:
        r.tick()
        r.record(name, {name: name + "\n"})
    return r


def _fork(base, ours, theirs):
    r = _repo(base)
    r.switch("side", create=True)
    r.record("right", theirs)
    r.switch("main")
    r.record("left", ours)
    return r


def _woven():
    r = _repo({"f": _text("abcde")}, user="Max <m@x>")
    r.tick()
    r.record("m1", {"f": _text("Mbcde")})
    r.switch("side", create=True)
    r.tick()
    r.record("s1", {"f": _text("MbcdS")}, author="Sam <s@x>")
    r.switch("main")
    r.tick()
    r.record("m2", {"g": "g\n"})
    r.tick()
    r.merge("side", "join")
    r.tick()
    r.record("m3", {"h": "h\n"}, author="Sam <s@x>")
    r.switch("side")
    r.tick()
    r.record("s2", {"f": _text("MbTdS")}, author="Sam <s@x>")
    r.switch("main")
    return r


def _team():
    hub = _line("pq").clone(bare=True)
    return hub, hub.clone(), hub.clone()


def _state(r):
    return [r.format_status(), r.subjects(), dict(sorted(r.files.items())), r.tree(None)]


def _names(r, *revisions):
    return [_try(lambda name=name: r.show(name).subject) for name in revisions]


def _moves(r, name="HEAD"):
    return [(r.show(m.commit).subject, m.action, m.time) for m in r.reflog(name)]


def _blame(r, *args, **options):
    return [(line.commit.subject, *line[1:]) for line in r.blame(*args, **options)]


def _step(step):
    return [step.status, [commit.subject for commit in step.commits], step.remaining]


def _merged(base, ours, theirs, **options):
    r = _fork(base, ours, theirs)
    return [r.merge("side", **options), r.conflicts(), _state(r)]


def _merged_subject(name):
    r = _fork({"p": "1"}, {"q": "2"}, {"s": "3"})
    r.tag("t", "side", "note")
    r.rename_branch("main", "work")
    r.merge(name)
    return r.show().subject


def probe_add_selections():
    out = []
    r = Repository(
        {"lib/m.py": "m", "lib/t/n.py": "n", "lib/r.txt": "r", "libx": "x", "top.py": "t"}
    )
    out.append(r.add("*.py"))
    out.append(r.add("lib", "!lib/t"))
    out.append(r.status())
    out.append(_try(lambda: r.add("li")))
    out.append(r.add("./"))
    out.append(r.add())
    out.append(r.format_status(paths="lib/*"))
    return _plain(out)


def probe_status_codes():
    out = []
    r = _repo({"p": "p\n", "q": "q\n", "s": "s\n", "t": "t\n", "u": "u\n", ".vcignore": "*.tmp"})
    r.write({"p": "P\n", "q": None, "n": "n\n", "x.tmp": ""})
    r.add()
    r.move("s", "z")
    r.remove("u", keep=True)
    r.write({"p": None, "n": "N\n", "t": "T\n", "z": "Z\n", "w": ""})
    out.append(r.status())
    out.append(r.status(ignored=True))
    out.append(r.add(tracked_only=True))
    out.append(r.status())
    return _plain(out)


def probe_layout_changes():
    out = []
    r = _repo({"k/one": "1", "m": "2"})
    out.append(_try(lambda: r.write({"k": "3"})))
    out.append(_try(lambda: r.write({"": "3"})))
    r.write({"k/one": None, "k": "3", "m": None, "m/two": "4"})
    r.add("m/two")
    out.append(r.tree(None))
    out.append(_try(lambda: r.commit("part", paths="m/two")))
    r.add()
    out.append(r.status())
    r.files["./z"] = ""
    out.append(_try(lambda: r.add()))
    return _plain(out)


def probe_path_forms():
    return _plain(
        [
            _try(lambda p=p: normalize_path(p))
            for p in ("x//y/", "x/../y", "..", "/x", "x\ny", ".", "x/y/../../z")
        ]
    )


def probe_partial_staging():
    out = []
    r = _repo({"f": _text("abcdefghijkl")})
    r.write({"f": _text("a12cdefhijk3")})
    out.append(_try(lambda: r.add_hunks("f", [0], 1)))
    out.append(_try(lambda: r.add_hunks("f", [4], 1)))
    r.add_hunks("f", [3, 1], 0)
    out.append(r.read("f", None))
    out.append(r.diff())
    r.write({"f": None})
    out.append(_try(lambda: r.add_hunks("f", [1])))
    return _plain(out)


def probe_unstage_and_restore():
    out = []
    r = _repo({"p": "1", "q": "1", "s": "1"})
    r.write({"p": "2", "q": None, "n": "2"})
    r.add()
    r.unstage("q", "n")
    out.append(r.status())
    r.restore("q")
    out.append(_state(r))
    out.append(_try(lambda: r.restore("n")))
    r.restore("p", source="HEAD")
    out.append(_state(r))
    return _plain(out)


def probe_remove_guards():
    out = []
    r = _repo({"p": "1", "q": "1", "s": "1", "t": "1"})
    r.write({"p": "2", "q": "2"})
    r.add()
    r.write({"q": "3", "s": "3", "t": None})
    out.append(_try(lambda: r.remove(".")))
    out.append(_try(lambda: r.remove(".", keep=True)))
    out.append(r.remove("t"))
    out.append(r.remove("p", "s", keep=True))
    out.append(r.remove("q", force=True))
    out.append(_state(r))
    return _plain(out)


def probe_moves():
    out = []
    r = _repo({"d/p": "p\n", "d/e/q": "q\n", "s": "s\n", "t": "t\n"})
    out.append(_try(lambda: r.move("s", "t")))
    out.append(_try(lambda: r.move("d", "d/e")))
    out.append(_try(lambda: r.move("u", "v")))
    out.append(r.move("s", "d/e"))
    out.append(r.move("d/e", "top/"))
    out.append(r.move("d/p", ""))
    out.append(r.move("p", "t", force=True))
    out.append(_state(r))
    return _plain(out)


def probe_clean():
    out = []
    r = _repo({".vcignore": "b/", "k": ""})
    r.write({"b/x": "", "c/y": "", "z": ""})
    out.append(r.clean(ignored=True, dry_run=True))
    out.append(r.clean("!z"))
    out.append(dict(sorted(r.files.items())))
    out.append(r.clean("b", ignored=True))
    out.append(dict(sorted(r.files.items())))
    return _plain(out)


def probe_grep():
    out = []
    r = _repo({"p": "Cat\ndog\ncat\r\n", "d/q": "a cat", "b": "cat\0"})
    r.write({"d/q": "x\ncats\n", "u": "cat"})
    out.append(r.grep("cat"))
    out.append(r.grep("cat$", "HEAD", ignore_case=True))
    out.append(r.grep("cat", paths="d"))
    out.append(r.tree(paths="d"))
    out.append(_try(lambda: r.read("u")))
    return _plain(out)


def probe_ignore_rules():
    out = []
    r = Repository(
        {".vcignore": "#x\n*.a\n!k.a\n/top\nd/e\nb/\n!b/k", "s/.vcignore": "k.a\n!m.a\nt/*.c"}
    )
    out.append(
        [
            r.check_ignore(p)
            for p in [
                "#x",
                "z.a",
                "k.a",
                "s/k.a",
                "s/m.a",
                "top",
                "s/top",
                "d/e/f",
                "s/d/e",
                "b",
                "b/k",
                "s/b/z.a",
                "s/t/x.c",
                "t/x.c",
                "Z.A",
            ]
        ]
    )
    return _plain(out)


def probe_ignore_tracked():
    out = []
    r = Repository(
        {".vcignore": "*.LOG", "x.log": "1", "y.log": "2"}, config={"core.ignorecase": 1}
    )
    out.append(_try(lambda: r.add("x.log")))
    out.append(r.add("*.log"))
    out.append(r.add("x.log", force=True))
    r.write({"x.log": "3"})
    out.append(r.add())
    out.append(r.status(ignored=True))
    return _plain(out)


def probe_globs():
    out = []
    for g in ("*", "**", "**/b", "a/**", "a/*/b", "?", "[a-b]", "[!a]", "[b-a]", "\\?", "a[!x]b"):
        out.append([p for p in ("a", "b", "B", "?", "a/b", "a/x/b", "a/x/y/b") if glob_match(g, p)])
    out.append(glob_match("[a-c]", "B", True))
    return _plain(out)


def probe_attributes():
    out = []
    r = Repository(
        {".vcattributes": "* k=v=w on\n*.z binary\nd/* -on", "d/.vcattributes": "*.z !k diff"}
    )
    out.append([r.attributes(p) for p in ("p", "p.z", "d/p", "d/p.z", "d/e/p")])
    return _plain(out)


def probe_line_endings():
    out = []
    r = _repo(
        {
            ".vcattributes": "*.t text\n*.w eol=crlf\n*.u eol=lf\nn.w -text",
            **dict.fromkeys(["+.t", "a.w", "a.u", "n.w", "o"], "1\r\n2\n"),
        }
    )
    out.append(r.tree())
    out.append(r.clone().files)
    out.append(r.clone(config={"core.eol": "crlf"}).files)
    r.write({"a.w": "1\n2\r\n"})
    out.append(r.status())
    return _plain(out)


def probe_settings():
    out = []
    c = Repository(config={"GC.depth": "2", "pull.rebase": "ON", "merge.style": "diff3"}).config
    out.append(c.changed())
    c.unset("gc.DEPTH")
    c.set("pull.rebase", "no")
    out.append(c.changed())
    out.append([c.get(k) for k in ("gc.depth", "gc.expire", "diff.threshold")])
    out.append(
        [
            _try(lambda p=p: c.set(*p))
            for p in [
                ("core.abbrev", 41),
                ("core.abbrev", 40),
                ("diff.threshold", 0),
                ("diff.threshold", 1),
                ("gc.depth", "x"),
                ("core.eol", "cr"),
                ("diff.renames", 2),
                ("a.b", 1),
            ]
        ]
    )
    return _plain(out)


def probe_parse_times():
    return _plain(
        [
            _try(lambda t=t: parse_time(t, 10**9))
            for t in (
                12,
                "2024-02-29",
                "2001-09-09T01:46:40",
                "2020-05-06 07:08 -0945",
                "2020-13-01",
                "Yesterday",
                "NOW",
                "1 year 2 months ago",
                "5.seconds.ago",
                "2 hours",
                "ago",
                "x days ago",
                "2020-01-01 +1500",
            )
        ]
    )


def probe_format_times():
    out = []
    out.append(
        [
            format_time(1700000000, o, s)
            for o in (0, 345, -30)
            for s in ("iso", "short", "utc", "raw")
        ]
    )
    out.append(
        [
            format_time(0, 0, "relative", n)
            for n in (-1, 0, 1, 59, 60, 7199, 86400, 604799, 604800, 2592000, 31535999, 63072000)
        ]
    )
    out.append(_try(lambda: format_time(0, 0, "x")))
    return _plain(out)


def probe_clock():
    out = []
    r = Repository(time="2020-01-01", zone="+0545")
    out.append(r.tick(5))
    out.append(r.tick())
    out.append(_try(lambda: r.tick(-3)))
    r.record("x", {"x": ""})
    r.set_time("2 days ago", "-0800")
    r.record("y", {"y": ""})
    out.append([c.committer for c in r.log()])
    out.append(_try(lambda: r.set_time(0, "0800")))
    out.append(_try(lambda: Repository(user="A <a b>")))
    return _plain(out)


def probe_messages():
    out = []
    r = Repository(user=" Di Yu  <d@y> ")
    for m in ("\n\nA  \nB\n\n\n\nC\n\nD ", "K: v", "T\n\nK: v\nplain", "T\n\nK-x:  v\nL: w"):
        r.commit(m, allow_empty=True, signoff=True)
    out.append([(c.message, c.subject, c.body, c.trailers, c.author.identity) for c in r.log()])
    out.append(_try(lambda: r.commit("", allow_empty=True)))
    out.append(_try(lambda: r.commit("m")))
    return _plain(out)


def probe_partial_commit():
    out = []
    r = _repo({"p": "1", "q": "1"})
    r.write({"p": None, "q": "2", "n": "2"})
    r.add()
    r.commit("some", paths=["p", "n"], author="E <e@e>", when="1971-01-01")
    out.append(_state(r))
    out.append(r.show()[3:])
    out.append(_try(lambda: r.commit("none", paths="n")))
    return _plain(out)


def probe_amend():
    out = []
    r = _line("pq")
    r.set_time(900, "+0300")
    r.user = "F <f@f>"
    r.amend(author="G <g@g>")
    out.append(r.show()[3:])
    r.remove("p")
    r.amend("new", when=50, signoff=True)
    out.append(r.show()[3:])
    out.append(_state(r))
    out.append(_try(lambda: r.amend("")))
    out.append(_try(lambda: Repository().amend()))
    return _plain(out)


def probe_names():
    out = []
    r = _line("p")
    out.append(
        [
            _try(lambda n=n: r.create_branch(n))
            for n in (
                "-x",
                "x.",
                "x/",
                "x~",
                "ORIG_HEAD",
                "a+b_c.d-e",
                "u/v",
                "u",
                "u/v/w",
                "u/vw",
                "main",
                "",
            )
        ]
    )
    out.append(r.branches())
    out.append(_try(lambda: Repository(branch="a b")))
    return _plain(out)


def probe_switch_carries_changes():
    out = []
    r = _fork({"p": "1", "q": "1"}, {"q": "2"}, {"q": "3", "n": "3"})
    r.write({"p": "9", "s": "9"})
    r.add("s")
    r.switch("side")
    out.append(_state(r))
    r.write({"q": "8", "n": "8"})
    out.append(_try(lambda: r.switch("-")))
    r.switch("-", force=True)
    out.append(_state(r))
    return _plain(out)


def probe_switch_staged_and_blocked():
    out = []
    r = _fork({"q": "1"}, {"q": "2"}, {"q": "3", "d": "3"})
    r.write({"q": "7"})
    r.add()
    r.write({"q": "2", "d/x": "7"})
    out.append(_try(lambda: r.switch("side")))
    out.append(_try(lambda: r.switch("new", create=True, start="side")))
    out.append(r.branches())
    r.detach("side", force=True)
    out.append(_state(r))
    return _plain(out)


def probe_previous_positions():
    out = []
    r = _line("pqs")
    r.detach("@~2")
    r.switch("n", create=True, start="main~")
    r.switch("n")
    out.append(_names(r, "@{-1}", "@{-2}", "@{-2}~", "@{-3}", "@{-0}"))
    r.switch("-")
    out.append(_state(r))
    r.switch("-")
    out.append(r.branch)
    out.append(_moves(r))
    return _plain(out)


def probe_branch_admin():
    out = []
    r = _fork({"p": "1"}, {"q": "2"}, {"s": "3"})
    r.create_branch("old", "@~")
    out.append([r.branches(contains="old"), r.branches(merged="side"), r.branches("?i*")])
    out.append(_try(lambda: r.delete_branch("side")))
    out.append(_try(lambda: r.rename_branch("old", "side")))
    r.create_branch("old", "@", True)
    r.rename_branch("old", "old/x")
    out.append(_moves(r, "old/x"))
    out.append(r.delete_branch("old/x") == r.head)
    r.create_branch("old/x")
    out.append(_moves(r, "old/x"))
    r.rename_branch("main", "top")
    out.append(r.branch)
    out.append(_names(r, "@{-1}"))
    return _plain(out)


def probe_reset_soft():
    out = []
    r = _line("pqs")
    r.write({"p": "edit", "u": "loose"})
    r.reset("@~2", "soft")
    out.append(_state(r))
    out.append(_names(r, "ORIG_HEAD", "@{1}"))
    out.append(_moves(r))
    out.append(_try(lambda: r.reset("@", "x")))
    return _plain(out)


def probe_reset_mixed():
    out = []
    r = _line("pqs")
    r.write({"p": "edit", "u": "loose"})
    r.reset("@~2", "mixed")
    out.append(_state(r))
    out.append(_names(r, "ORIG_HEAD", "@{1}"))
    out.append(_moves(r))
    out.append(_try(lambda: r.reset("@", "x")))
    return _plain(out)


def probe_reset_hard():
    out = []
    r = _line("pqs")
    r.write({"p": "edit", "u": "loose"})
    r.reset("@~2", "hard")
    out.append(_state(r))
    out.append(_names(r, "ORIG_HEAD", "@{1}"))
    out.append(_moves(r))
    out.append(_try(lambda: r.reset("@", "x")))
    return _plain(out)


def probe_reset_keep():
    out = []
    r = _line("pqs")
    r.write({"p": "edit", "u": "loose"})
    r.reset("@~2", "keep")
    out.append(_state(r))
    out.append(_names(r, "ORIG_HEAD", "@{1}"))
    out.append(_moves(r))
    out.append(_try(lambda: r.reset("@", "x")))
    return _plain(out)


def probe_reflog_selectors():
    out = []
    r = _line("pqs")
    r.tick(100)
    r.switch("n", create=True, start="@~")
    out.append(
        _names(
            r,
            "@{0}",
            "@{1}",
            "HEAD@{1}",
            "main@{2}",
            "main@{3}",
            "main@{100 seconds ago}",
            "main@{101 seconds ago}",
            "main@{1 day ago}",
            "zz@{0}",
            "HEAD@{now}^",
        )
    )
    r.detach()
    out.append(_names(r, "@{2}"))
    return _plain(out)


def probe_suffixes():
    out = []
    r = _woven()
    out.append(
        _names(
            r,
            "@~",
            "@^^2",
            "@~1^1",
            "@~^2~",
            "@~^3",
            "@~0",
            "@^0",
            "@~4",
            "@~9",
            "@~x",
            "",
            "a@b",
            ":/s1",
            ":/S1",
            "side^{/m}",
            "@^{/s}~",
            r.head[:5].upper(),
            r.head[:3],
            "ORIG_HEAD",
        )
    )
    return _plain(out)


def probe_name_precedence():
    out = []
    r = _line("pqs")
    r.create_branch("x", "@~")
    r.tag("x", "@~2", "note")
    out.append(_names(r, "x", "heads/x", "tags/x", "x^0", "remotes/x"))
    r.config.set("core.abbrev", 11)
    out.append(r.short_id("x") == r.resolve("x")[:11])
    return _plain(out)


def probe_ranges():
    out = []
    r = _woven()
    out.append(
        [
            r.subjects(*t.split())
            for t in (
                "",
                "side..",
                "..side",
                "side...",
                "@~2...side",
                "@~^!",
                "@~^@",
                "--all",
                "side main ^@~3",
            )
        ]
    )
    return _plain(out)


def probe_ancestry():
    out = []
    r = _woven()
    out.append([r.ahead_behind("main", "side"), r.ahead_behind("side", "@~2")])
    out.append(_names(r, *r.merge_bases("main", "side")))
    out.append([r.is_ancestor(x) for x in ("side", "side~", "@")])
    out.append(r.subjects("side~..", ancestry_path=True))
    out.append(r.subjects(first_parent=True))
    return _plain(out)


def probe_log_filters():
    out = []
    r = _woven()
    out.append(
        [
            r.subjects(**f)
            for f in (
                {"merges": True},
                {"merges": False},
                {"since": 120, "until": 240},
                {"grep": "M"},
                {"author": "SAM <"},
                {"skip": 2, "limit": 3, "reverse": True},
                {"author": "sam", "limit": 1},
                {"limit": 0},
            )
        ]
    )
    out.append(_try(lambda: r.log(limit=-1)))
    out.append(Repository().log())
    return _plain(out)


def probe_log_content():
    out = []
    r = _woven()
    out.append([r.subjects(paths=p) for p in ("f", "g", "h", "!f")])
    out.append([r.subjects(pickaxe=t) for t in ("S", "a\n", "\n")])
    return _plain(out)


def probe_log_ties():
    out = []
    r = _fork({"p": "1"}, {"q": "2"}, {"s": "3"})
    r.record("again", {"q": "4"})
    out.append(r.subjects("side", "main"))
    out.append(r.subjects("main", "side", "main"))
    r.merge("side")
    out.append(r.subjects())
    return _plain(out)


def probe_shortlog():
    out = []
    r = _woven()
    out.append(r.shortlog())
    out.append(r.shortlog("side", email=True))
    out.append(r.shortlog(limit=4))
    return _plain(out)


def probe_follow():
    out = []
    r = _repo({"p": _text("abcd")})
    r.record("one", {"p": None, "q": _text("abcd")})
    r.record("two", {"z": "z"})
    r.record("three", {"q": None, "d/s": _text("abcX")})
    out.append([(c.subject, p) for c, p in r.follow("d//s")])
    out.append([(c.subject, p) for c, p in r.follow("q", "@~")])
    out.append([(c.subject, p) for c, p in r.follow("z")])
    return _plain(out)


def probe_cherry():
    out = []
    r = _fork({"f": _text("abcde")}, {"f": _text("0abcde")}, {"f": _text("abcdX")})
    r.cherry_pick("side")
    r.record("last", {"g": "1"})
    out.append([(s, c.subject) for s, c in r.cherry("side")])
    out.append([(s, c.subject) for s, c in r.cherry("main", "side")])
    return _plain(out)


def probe_templates():
    out = []
    r = _repo({"p": ""})
    r.set_time(90000, "-0100")
    r.record("Add 2 (new) Things\n\nWhy\n\nRef: a\nREF: b", {"q": ""}, author="Io <i@o>", when=30)
    out.append(
        [
            _try(lambda t=t: r.format_log(template=t))
            for t in (
                "{subject:slug:upper}",
                "{author:>4}|{email:<3}|{subject:>3}|{subject:<2}",
                "{body:indent}",
                "{trailer.ref:wrap}",
                "{date}/{committed}/{committer}",
                "{{{message}}}",
                "}",
                "{x}",
                "{id:x}",
            )
        ]
    )
    out.append(r.format_log(template="{date}", date="relative"))
    out.append(r.format_log(template="{parents}") == [r.short_id("@~"), ""])
    return _plain(out)


def probe_presets():
    out = []
    r = _line("pq").clone()
    r.tag("t")
    r.create_branch("b")
    r.tag("a", "@~", "n")
    out.append([x[7:] for x in r.format_log()])
    r.detach()
    out.append([x[47:] for x in r.format_log(template="medium", date="short")])
    return _plain(out)


def probe_graph():
    out = []
    r = _woven()
    out.append(r.format_graph())
    out.append(r.format_graph("--all", template="{subject}{refs:wrap}"))
    out.append(r.format_graph("@~3.."))
    return _plain(out)


def probe_tag_listing():
    out = []
    r = _line("pqs")
    for n, v in (
        ("r2.0", "@"),
        ("r10.0", "@~2"),
        ("r2.0-b10", "@~"),
        ("r2.0-b9", "@~"),
        ("r2.0.1", "@"),
    ):
        r.tag(n, v)
    r.tick()
    r.tag("a", "@~2", "n")
    out.append(
        [
            _try(lambda s=s: r.tags(sort=s))
            for s in ("name", "-name", "version", "time", "-time", "x")
        ]
    )
    out.append([r.tags("r2*", merged="@~"), r.tags(contains="@~")])
    return _plain(out)


def probe_tag_admin():
    out = []
    r = _line("pq")
    r.tag("t", "@~", "\nNote \n\n\nmore")
    out.append(r.annotation("t")[1:])
    out.append(_names(r, r.annotation("t").target))
    out.append(_try(lambda: r.tag("t")))
    out.append(_try(lambda: r.tag("t/u")))
    r.tag("t", force=True)
    out.append(r.annotation("t"))
    r.delete_tag("t")
    out.append(_try(lambda: r.delete_tag("t")))
    out.append(_try(lambda: r.tag("e", message=" ")))
    return _plain(out)


def probe_describe():
    out = []
    r = _woven()
    out.append(_try(lambda: r.describe()))
    r.tag("old", "@~3", "n")
    r.tag("a", "side~")
    r.tag("b", "side~", "n")
    r.tag("far", "side", "n")
    out.append(
        [
            r.describe(**o)[:-7]
            for o in ({}, {"plain": True}, {"pattern": "o*"}, {"pattern": "a", "plain": True})
        ]
    )
    r.tick()
    r.tag("c", "side~", "n")
    out.append(r.describe("side~"))
    out.append(r.describe("side", long=True)[:-7])
    r.remove("f")
    out.append(r.describe("side", dirty=True))
    return _plain(out)


def probe_blame_merge():
    out = []
    r = _woven()
    out.append(_blame(r, "f"))
    out.append(_blame(r, "f", first_parent=True))
    out.append(_blame(r, "f", "side", lines=(2, 3)))
    out.append(r.ownership("f"))
    return _plain(out)


def probe_blame_options():
    out = []
    r = _repo({"p": "a\nb c\nd\ne\n"})
    r.record("fmt", {"p": "a\nb  c\nD\nD2\ne\n"})
    r.record("mv", {"p": None, "q": "0\na\nb  c\nD\nD2\ne\n"})
    out.append(_blame(r, "q"))
    out.append(_blame(r, "q", whitespace="change"))
    out.append(_blame(r, "q", ignore=["@~"]))
    out.append(
        [_try(lambda n=n: _blame(r, "q", lines=n)) for n in ((0, 1), (6, 99), (7, 7), (3, 2))]
    )
    out.append(_try(lambda: r.blame("p")))
    return _plain(out)


def probe_bisect_runs():
    out = []
    r = _line("abcdefghi")
    seen = []
    for bad in "bei":
        out.append(
            _step(r.bisect_run("@", "@~8", lambda f, bad=bad: seen.append(max(f)) or bad not in f))
        )
    out.append(seen)
    out.append(_state(r))
    return _plain(out)


def probe_bisect_manual():
    out = []
    r = _line("abcdefg")
    out.append(_step(r.bisect_start("@", "@~6", "@~5")))
    out.append(r.format_status())
    out.append(_try(lambda: r.rename_branch("main", "x")))
    out.append(r.gc("now"))
    out.append([_step(r.bisect_mark(v)) for v in ("skip", "bad")])
    out.append(_step(r.bisect_mark("good", "main~4")))
    out.append(_try(lambda: r.bisect_mark("bad", "main~6")))
    out.append(_try(lambda: r.bisect_mark("x")))
    out.append(_try(lambda: r.bisect_start("main", "main~")))
    r.bisect_reset()
    out.append(_state(r))
    out.append(_try(lambda: r.bisect_mark("good")))
    return _plain(out)


def probe_bisect_merge_history():
    out = []
    r = _woven()
    r.detach()
    out.append(_step(r.bisect_run("@", "@~4", lambda f: "S" not in f["f"])))
    out.append(_try(lambda: r.bisect_run("@", "@~4", lambda f: f["missing"])))
    out.append(_state(r))
    return _plain(out)


def probe_line_scripts():
    out = []
    out.append(
        [
            diff_lines(_text(a), _text(b))
            for a, b in (
                ("abcd", "acxd"),
                ("", "ab"),
                ("aa", "aaa"),
                ("xab", "bax"),
                ("pqrs", "rspq"),
            )
        ]
    )
    out.append(diff_lines("a\rb\n", "a\rb"))
    return _plain(out)


def probe_whitespace_modes():
    return _plain(
        [
            _try(lambda w=w: diff_lines("a \nb\tc\nde\n f\n", "a\nb  c\nd e\nf\n", w))
            for w in (None, "trailing", "change", "all", "x")
        ]
    )


def probe_hunks():
    out = []
    out.append(
        [
            _try(lambda n=n: unified_diff(_text("abcdefghijkl"), _text("aXYbcdfghijZl"), n))
            for n in (-1, 0, 1, 2, 3)
        ]
    )
    out.append([unified_diff("", "x"), unified_diff("x\ny", ""), unified_diff("x", "x")])
    return _plain(out)


def probe_words():
    return _plain(
        [
            word_diff(a, b)
            for a, b in (
                ("one two\nsix", "one ten\nsix up"),
                ("p  q", "p q"),
                ("gone", ""),
                ("", "new"),
            )
        ]
    )


def probe_deltas():
    out = []
    base = "alpha\nbeta\ngamma\ndelta"
    steps = make_delta(base, "zero\nalpha\ngamma\nomega\n")
    out.append(steps)
    out.append(apply_delta(base, steps))
    out.append(
        [
            _try(lambda s=s: apply_delta("abc", [("copy", *s)]))
            for s in ((1, 2), (2, 2), (-1, 1), (0, 0))
        ]
    )
    out.append(make_delta(base, ""))
    return _plain(out)


def probe_similarity():
    return _plain(
        [
            similarity(a, b)
            for a, b in (
                ("", ""),
                ("a\n", ""),
                ("a\nb\n", "b\na\n"),
                ("a\na\nlong\n", "a\nlong\n"),
                ("x\n", "x\nx\nx\n"),
            )
        ]
    )


def probe_rename_pairing():
    out = []
    r = _repo({"p": _text("abcd"), "d/q": _text("wxyz"), "e": ""})
    r.record(
        "mv",
        {
            "p": None,
            "d/q": None,
            "e": None,
            "f": "",
            "m": _text("abc"),
            "n": _text("abcd"),
            "a": _text("wxy"),
            "k/q": _text("wxy"),
        },
    )
    out.append(r.changes("@^!"))
    out.append([c.path for c in r.changes("@^!", renames=False)])
    r.config.set("diff.threshold", 76)
    out.append(r.numstat("@^!"))
    return _plain(out)


def probe_diff_sides():
    out = []
    r = _fork({"p": "1\n"}, {"p": "2\n"}, {"q": "3\n"})
    r.write({"p": "4\n"})
    r.add()
    r.write({"p": "5\n", "u": ""})
    out.append(
        [
            r.diff(*a)
            for a in (
                (),
                ("@~",),
                ("@", "side"),
                ("side..",),
                ("...side",),
                ("side^!",),
                ("@~^!",),
                (None, "side"),
            )
        ]
    )
    out.append([r.diff(staged=True), r.diff("side", staged=True, paths="q")])
    return _plain(out)


def probe_diff_options():
    out = []
    r = _repo(
        {"p": _text("abcde"), "q": "x\n", "b": "\0", "m": "\0m", "e": ""},
        config={"diff.context": 1},
    )
    r.move("m", "n")
    r.write({"p": _text("abXde"), "q": " x\n", "b": "\0\0", "e": None})
    out.append(r.diff("@"))
    out.append(r.diff(context=0, whitespace="all"))
    out.append(r.numstat())
    out.append(_try(lambda: r.diff(context=-1)))
    return _plain(out)


def probe_diffstat():
    out = []
    r = _repo({"long/name": _text("abcd"), "s": "1\n", "b": "\0", "m": "m\n"})
    out.append(r.diffstat())
    r.move("m", "n")
    r.write({"long/name": _text("0123456789"), "s": "", "b": ""})
    out.append([_try(lambda w=w: r.diffstat("@", width=w)) for w in (14, 13, 1, 0)])
    out.append(r.diffstat(paths="s"))
    return _plain(out)


def probe_patch_round_trips():
    out = []
    for a, b in (("", "x"), ("a\nb", "a\nc"), (_text("abcdefghi"), _text("Xabdefgh")), ("q\n", "")):
        out.append(
            [
                (patch_text(a, p), patch_text(b, p, reverse=True))
                for p in (unified_diff(a, b, n) for n in (0, 2))
            ]
        )
    return _plain(out)


def probe_patch_placement():
    out = []
    p = "@@ -3 +3 @@\n-x\n+Y\n"
    out.append(
        [_try(lambda t=t: patch_text(_text(t), p)) for t in ("axaxa", "xaaxa", "xaaaaax", "aaa")]
    )
    out.append(patch_text(_text("000axbx"), "@@ -1 +1 @@\n-a\n+A\n@@ -4 +4 @@\n-x\n+X\n"))
    out.append(_try(lambda: patch_text(_text("xa"), "@@ -1 +1 @@\n-a\n+A\n@@ -2 +2 @@\n-x\n+X\n")))
    return _plain(out)


def probe_patch_fuzz():
    out = []
    p = "--- f\n+++ f\n" + unified_diff(_text("abcdefg"), _text("abcXefg"), 2)
    for t in ("0abcdefg", "bcdeZ", "00ZcdeZ", "0ZdZ"):
        out.append(
            [_try(lambda t=t, n=n: Repository({"f": _text(t)}).apply(p, fuzz=n)) for n in (0, 1, 2)]
        )
    out.append(patch_text(_text("ZdZ"), p[12:], fuzz=2))
    return _plain(out)


def probe_patch_errors():
    out = []
    out.append(
        [
            _try(lambda p=p: patch_text("x\n\n", p))
            for p in (
                "@@ x",
                "@@ -1,2 +1 @@\n-x\n",
                "@@ -1 +1 @@\n+a\n+b\n-x\n",
                "@@ -1 +1 @@\n*\n",
                "text",
                "",
                "@@ -1,2 +1 @@ note\n-x\n\n",
            )
        ]
    )
    r = Repository({"f": "x\n", "g": ""})
    out.append(
        [
            _try(lambda p=p: r.apply(p))
            for p in (
                "",
                "--- f\nx",
                "--- h\n+++ h\n",
                "--- f\n+++ g\n",
                "--- f\n+++ /dev/null\n",
                "--- /dev/null\n+++ /dev/null\n",
                "--- f\n+++ f\nBinary files differ\n",
                "--- f\n+++ g/h\n",
            )
        ]
    )
    out.append(dict(sorted(r.files.items())))
    return _plain(out)


def probe_apply_commit():
    out = []
    r = _repo({"p": _text("abcd"), "q": "q\n", "e": ""})
    r.record("mv", {"p": None, "d/p": _text("abcX"), "q": None, "n": "new", "e": None})
    p = r.diff("@^!")
    out.append(r.apply(p, reverse=True, check=True))
    out.append(r.status())
    r.apply(p, reverse=True, stage=True)
    out.append(_state(r))
    out.append(r.apply("From me\n" + p + "bye\n"))
    out.append(dict(sorted(r.files.items())))
    return _plain(out)


def probe_apply_series():
    out = []
    r = _repo({".vcattributes": "f eol=crlf", "f": "1\r\n"})
    p = "--- a/f\tx\n+++ b/f\n@@ -1 +1 @@\n-1\n+2\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-2\n+3\n"
    out.append(r.apply(p))
    out.append(r.files["f"])
    out.append(_try(lambda: r.apply(p, reverse=True, stage=True)))
    r.apply(p, reverse=True)
    out.append(_state(r))
    return _plain(out)


def probe_text_merge_merge():
    out = []
    out.append(
        [
            merge_text(*map(_text, t.split(",")), style="merge")
            for t in (
                "abcde,aXcde,abcYe",
                "abcde,1bcd2,3bcd4",
                "abc,ac,aXc",
                "ab,aPQRb,aPZRb",
                "abc,aXc,aXc",
                ",p,q",
            )
        ]
    )
    out.append(merge_text("a", "b", "c", "merge", labels=("L", "R")))
    return _plain(out)


def probe_text_merge_diff3():
    out = []
    out.append(
        [
            merge_text(*map(_text, t.split(",")), style="diff3")
            for t in (
                "abcde,aXcde,abcYe",
                "abcde,1bcd2,3bcd4",
                "abc,ac,aXc",
                "ab,aPQRb,aPZRb",
                "abc,aXc,aXc",
                ",p,q",
            )
        ]
    )
    out.append(merge_text("a", "b", "c", "diff3", labels=("L", "R")))
    return _plain(out)


def probe_text_favor():
    out = []
    out.append(
        [
            _try(lambda f=f: merge_text("a\nb\nc\nd", "1\nb\ns\nX", "a\nb\ns\nY", favor=f))
            for f in ("ours", "theirs", "union", "x")
        ]
    )
    out.append(merge_text("a\n", "b\n", "", favor="union"))
    out.append(merge_text("a\n", "", "b\n", favor="ours"))
    out.append(_try(lambda: merge_text("", "", "", "x")))
    return _plain(out)


def probe_conflict_blocks():
    return _plain(
        conflict_lines(
            "x\n<<<<<<< a\n<<<<<<< b\n=======\n>>>>>>> c\n>>>>>>> d\n"
            + "<<<<<<< e\n>>>>>>> f\n=======\n>>>>>>> g"
        )
    )


def probe_fast_forward():
    out = []
    r = _line("pqs")
    r.switch("n", create=True, start="@~2")
    r.write({"p": "edit"})
    out.append(r.merge("main~", ff="only"))
    out.append(_state(r))
    out.append(_try(lambda: r.merge("main", ff="never")))
    r.restore()
    out.append(r.merge("main", squash=True))
    out.append(r.merge("main~2"))
    out.append(_state(r))
    out.append(_moves(r, "n"))
    out.append(_try(lambda: r.merge("main", ff="x")))
    return _plain(out)


def probe_merge_messages():
    out = []
    for name in ("side", "t", "side~0"):
        out.append(_merged_subject(name))
    return _plain(out)


def probe_merge_conflict_cycle():
    out = []
    r = _fork({"f": _text("abc"), "g": "1"}, {"f": _text("Xbc")}, {"f": _text("YbZ"), "g": None})
    out.append(_try(lambda: r.merge("side", ff="only")))
    out.append(r.merge("side", "Mine"))
    out.append(_state(r))
    out.append(r.conflicts())
    out.append(
        [_try(c) for c in (r.resume, r.skip, r.amend, r.stash, r.reset, r.restore, r.detach)]
    )
    out.append(_try(lambda: r.move("f", "h")))
    r.write({"f": "ok"})
    r.add()
    out.append(r.resume())
    out.append(_state(r))
    out.append(_names(r, "@^2", "ORIG_HEAD"))
    return _plain(out)


def probe_take_ours():
    out = []
    r = _fork(
        {"p": "1\n", "q": "1\n", "s": "1\n"},
        {"p": "2\n", "q": None, "s": "2\n", "n": "4\n"},
        {"p": "3\n", "q": "3\n", "s": None, "n": "5\n"},
    )
    out.append(r.preview_merge("side"))
    r.merge("side")
    out.append(r.conflicts())
    for p in "npqs":
        r.take(p, "ours")
    out.append(_state(r))
    out.append(_try(lambda: r.take("p", "ours")))
    return _plain(out)


def probe_take_theirs():
    out = []
    r = _fork(
        {"p": "1\n", "q": "1\n", "s": "1\n"},
        {"p": "2\n", "q": None, "s": "2\n", "n": "4\n"},
        {"p": "3\n", "q": "3\n", "s": None, "n": "5\n"},
    )
    out.append(r.preview_merge("side"))
    r.merge("side")
    out.append(r.conflicts())
    for p in "npqs":
        r.take(p, "theirs")
    out.append(_state(r))
    out.append(_try(lambda: r.take("p", "theirs")))
    return _plain(out)


def probe_take_base():
    out = []
    r = _fork(
        {"p": "1\n", "q": "1\n", "s": "1\n"},
        {"p": "2\n", "q": None, "s": "2\n", "n": "4\n"},
        {"p": "3\n", "q": "3\n", "s": None, "n": "5\n"},
    )
    out.append(r.preview_merge("side"))
    r.merge("side")
    out.append(r.conflicts())
    for p in "npqs":
        r.take(p, "base")
    out.append(_state(r))
    out.append(_try(lambda: r.take("p", "base")))
    return _plain(out)


def probe_take_union():
    out = []
    r = _fork(
        {"p": "1\n", "q": "1\n", "s": "1\n"},
        {"p": "2\n", "q": None, "s": "2\n", "n": "4\n"},
        {"p": "3\n", "q": "3\n", "s": None, "n": "5\n"},
    )
    out.append(r.preview_merge("side"))
    r.merge("side")
    out.append(r.conflicts())
    for p in "np":
        r.take(p, "union")
    out.append(_state(r))
    out.append(_try(lambda: r.take("p", "union")))
    return _plain(out)


def probe_merge_abort():
    out = []
    r = _fork({"p": "1"}, {"p": None}, {"p": "3", "n": "3"})
    r.write({"u": "loose"})
    r.merge("side")
    out.append(_state(r))
    out.append(_try(lambda: r.take("p", "x")))
    r.abort()
    out.append(_state(r))
    out.append(_try(lambda: r.resume()))
    return _plain(out)


def probe_merge_stopped():
    out = []
    r = _fork({"p": "1"}, {"q": "2"}, {"s": "3"})
    out.append(r.merge("side", commit=False))
    out.append(_state(r))
    r.delete_branch("side", True)
    out.append(r.gc(5))
    out.append(_try(lambda: r.resume(" ")))
    out.append(r.resume("Late"))
    out.append(_state(r))
    return _plain(out)


def probe_merge_renames():
    out = []
    for ours, theirs in (
        ({"p": None, "q": _text("Xbcd")}, {"p": _text("abcY")}),
        ({"p": _text("Xbcd")}, {"p": None, "q": _text("Ybcd")}),
        ({"p": None, "q": _text("Xbcd")}, {"p": None, "q": _text("abcY")}),
    ):
        out.append(_merged({"p": _text("abcd")}, ours, theirs))
    return _plain(out)


def probe_merge_rename_conflicts():
    out = []
    for ours, theirs in (
        ({"p": None, "q": "1\n"}, {"p": None, "s": "1\n"}),
        ({"p": None, "q": "1\n"}, {"p": None}),
        ({"p": None}, {"p": None, "s": "1\n"}),
    ):
        out.append(_merged({"p": "1\n"}, ours, theirs))
    return _plain(out)


def probe_merge_file_and_folder():
    out = []
    out.append(_merged({"k": ""}, {"x": "1"}, {"x/y": "2"}))
    out.append(_merged({"k": ""}, {"x/y": "1"}, {"x": "2"}))
    return _plain(out)


def probe_merge_drivers():
    out = []
    base = {
        ".vcattributes": "u merge=union\no merge=ours\nt merge=theirs\nb -merge",
        **dict.fromkeys("uotb", _text("abc")),
    }
    for favor in (None, "ours", "theirs", "union"):
        out.append(
            _merged(
                base,
                dict.fromkeys("uotb", _text("Xbc")),
                dict.fromkeys("uotb", _text("YbZ")),
                favor=favor,
            )
        )
    return _plain(out)


def probe_merge_criss_cross():
    out = []
    r = _fork({"f": _text("abc")}, {"f": _text("Xbc")}, {"f": _text("abY")})
    r.merge("side")
    r.record("on", {"f": _text("1bY")})
    r.switch("side")
    r.merge("main~2")
    r.record("up", {"f": _text("Xb2")})
    out.append(_names(r, *r.merge_bases("main", "side")))
    out.append(r.merge("main"))
    out.append(dict(sorted(r.files.items())))
    return _plain(out)


def probe_merge_unrelated():
    out = []
    r = _line("pq")
    r.add_remote("o", _repo({"p": "other\n", "z": "z"}))
    r.fetch("o")
    out.append(_try(lambda: r.merge("o/main")))
    out.append(_try(lambda: r.diff("o/main...")))
    out.append(r.merge("o/main", favor="theirs", unrelated=True))
    out.append(_state(r))
    return _plain(out)


def probe_pick_series():
    out = []
    r = _woven()
    r.switch("n", create=True, start="@~4")
    r.user = "Pi <p@i>"
    out.append(r.cherry_pick("@..side", "side", "main"))
    out.append(_state(r))
    out.append([(c.author, c.committer) for c in r.log(limit=2)])
    out.append(_moves(r, "n"))
    out.append(_try(lambda: r.cherry_pick()))
    return _plain(out)


def probe_pick_merge():
    out = []
    r = _woven()
    r.switch("n", create=True, start="@~2")
    out.append([_try(lambda n=n: r.cherry_pick("main~", mainline=n)) for n in (None, 0, 3)])
    out.append(r.cherry_pick("main~", mainline=1, note=True))
    out.append(dict(sorted(r.files.items())))
    out.append(r.show().message == "join\n\nPicked-from: " + r.resolve("main~"))
    return _plain(out)


def probe_pick_then_resume():
    out = []
    r = _fork({"f": "1"}, {"f": "2"}, {"g": "3"})
    r.switch("side")
    r.record("clash", {"f": "4"})
    r.record("tail", {"h": "5"})
    r.switch("main")
    out.append(r.cherry_pick("..side"))
    r.delete_branch("side", True)
    out.append(r.lost_commits())
    r.take("f", "theirs")
    out.append(r.resume())
    out.append(_state(r))
    return _plain(out)


def probe_rebase_then_resume():
    out = []
    r = _fork({"f": "1\n"}, {"f": "2\n"}, {"f": "3\n"})
    r.record("tail", {"h": "5"})
    out.append(r.rebase("side"))
    out.append(_state(r))
    out.append(_try(lambda: r.delete_branch("main", True)))
    r.take("f", "union")
    out.append(r.resume())
    out.append(_state(r))
    out.append(_moves(r, "main"))
    return _plain(out)


def probe_pick_then_skip():
    out = []
    r = _fork({"f": "1"}, {"f": "2"}, {"g": "3"})
    r.switch("side")
    r.record("clash", {"f": "4"})
    r.record("tail", {"h": "5"})
    r.switch("main")
    out.append(r.cherry_pick("..side"))
    r.delete_branch("side", True)
    out.append(r.lost_commits())
    r.take("f", "theirs")
    out.append(r.skip())
    out.append(_state(r))
    return _plain(out)


def probe_rebase_then_skip():
    out = []
    r = _fork({"f": "1\n"}, {"f": "2\n"}, {"f": "3\n"})
    r.record("tail", {"h": "5"})
    out.append(r.rebase("side"))
    out.append(_state(r))
    out.append(_try(lambda: r.delete_branch("main", True)))
    r.take("f", "union")
    out.append(r.skip())
    out.append(_state(r))
    out.append(_moves(r, "main"))
    return _plain(out)


def probe_pick_then_abort():
    out = []
    r = _fork({"f": "1"}, {"f": "2"}, {"g": "3"})
    r.switch("side")
    r.record("clash", {"f": "4"})
    r.record("tail", {"h": "5"})
    r.switch("main")
    out.append(r.cherry_pick("..side"))
    r.delete_branch("side", True)
    out.append(r.lost_commits())
    r.take("f", "theirs")
    out.append(r.abort())
    out.append(_state(r))
    return _plain(out)


def probe_rebase_then_abort():
    out = []
    r = _fork({"f": "1\n"}, {"f": "2\n"}, {"f": "3\n"})
    r.record("tail", {"h": "5"})
    out.append(r.rebase("side"))
    out.append(_state(r))
    out.append(_try(lambda: r.delete_branch("main", True)))
    r.take("f", "union")
    out.append(r.abort())
    out.append(_state(r))
    out.append(_moves(r, "main"))
    return _plain(out)


def probe_pick_guards():
    out = []
    r = _fork({"f": "1"}, {"f": "2"}, {"f": "3", "n": "3"})
    r.write({"n": "mine"})
    out.append(_try(lambda: r.cherry_pick("side")))
    out.append(r.operation)
    r.clean()
    out.append(r.resume())
    r.take("f", "base")
    r.write({"n": "edit"})
    out.append(_try(lambda: r.resume()))
    r.add()
    out.append(r.resume("Own \n"))
    out.append(_state(r))
    return _plain(out)


def probe_revert():
    out = []
    r = _line("pqs")
    r.user = "Re <r@e>"
    out.append(r.revert("@~2.."))
    out.append(r.revert("@"))
    out.append(_state(r))
    out.append(r.shortlog())
    out.append(_names(r, r.show().trailers[0][1]))
    r.record("edit", {"p": "new\n"})
    out.append(r.revert("@~6"))
    out.append(r.operation)
    return _plain(out)


def probe_revert_favor():
    out = []
    r = _repo({"f": "1\n"})
    r.record("two", {"f": "2\n"})
    r.record("three", {"f": "3\n"})
    out.append(r.revert("@~", favor="ours"))
    out.append(r.revert("@~", favor="theirs"))
    out.append(_state(r))
    out.append(_try(lambda: r.revert("@", favor="x")))
    return _plain(out)


def probe_rebase_flattens():
    out = []
    r = _woven()
    out.append([(a, r.show(c).subject) for a, c in r.rebase_plan("side")])
    out.append(_try(lambda: r.rebase("side", plan=[("pick", "@~")])))
    out.append(r.rebase("side"))
    out.append(_state(r))
    out.append(r.rebase("side"))
    out.append(_names(r, "ORIG_HEAD"))
    return _plain(out)


def probe_rebase_onto():
    out = []
    r = _line("pqstu")
    r.detach()
    out.append(r.rebase("@~2", onto="@~4"))
    out.append(_state(r))
    tip = r.head
    r.tick()
    out.append(r.rebase("@~2", onto="@~2"))
    out.append(r.head == tip)
    r.write({"p": "x"})
    out.append(_try(lambda: r.rebase("main")))
    return _plain(out)


def probe_rebase_plans():
    out = []
    r = _line("pqstuv")
    out.append(
        r.rebase(
            "@~5",
            plan=[
                ("reword", "@~", " U "),
                ("squash", "@~4"),
                ("drop", "@~3"),
                ("pick", "@"),
                ("fixup", "@~2"),
            ],
        )
    )
    out.append([(c.message, c.author.time, list(r.tree(c.id))) for c in r.log()])
    out.append(
        [
            _try(lambda s=s: r.rebase("@~", plan=[s]))
            for s in (("x", "@"), ("pick", "@", "m"), ("reword", "@"), ("squash", "@"))
        ]
    )
    return _plain(out)


def probe_rebase_autosquash():
    out = []
    r = _line(["p", "one", "only", "squash! on", "fixup! only", "fixup! one", "fixup! p"])
    out.append([(a, r.show(c).subject) for a, c in r.rebase_plan("@~6", True)])
    r.rebase("@~6", autosquash=True)
    out.append([(c.message, list(r.tree(c.id))) for c in r.log()])
    return _plain(out)


def probe_rebase_edit():
    out = []
    r = _line("pqst")
    r.detach()
    out.append(r.rebase("@~3", plan=[("edit", "@~"), ("edit", "@~2"), ("pick", "@")]))
    r.write({"n": "n"})
    r.add()
    out.append(_try(lambda: r.resume()))
    r.amend("S")
    out.append(r.resume())
    out.append(_state(r))
    r.abort()
    out.append(_state(r))
    return _plain(out)


def probe_stash_index_false():
    out = []
    r = _repo({"p": "1", "q": "1", "s": "1"})
    r.write({"p": "2", "n": "2", "s": None})
    r.add()
    r.write({"p": "3", "q": "3", "u": "3"})
    out.append(r.stash())
    out.append(_state(r))
    out.append(r.stash_changes())
    out.append(r.gc("now"))
    out.append(r.stash_pop(index=False))
    out.append(_state(r))
    out.append(r.stashes())
    return _plain(out)


def probe_stash_index_true():
    out = []
    r = _repo({"p": "1", "q": "1", "s": "1"})
    r.write({"p": "2", "n": "2", "s": None})
    r.add()
    r.write({"p": "3", "q": "3", "u": "3"})
    out.append(r.stash())
    out.append(_state(r))
    out.append(r.stash_changes())
    out.append(r.gc("now"))
    out.append(r.stash_pop(index=True))
    out.append(_state(r))
    out.append(r.stashes())
    return _plain(out)


def probe_stash_options():
    out = []
    r = _repo({"p": "1", "q": "1", ".vcignore": "i"})
    r.detach()
    out.append(r.stash())
    r.write({"p": "2"})
    r.add()
    r.write({"p": "3", "q": "3", "u": "3", "i": "3"})
    out.append(r.stash("k", paths="!q", untracked=True, keep_index=True))
    out.append(_state(r))
    out.append(_try(lambda: r.stash_apply()))
    r.stash()
    out.append(r.stashes())
    out.append(r.stash_changes(1))
    r.write({"u": "4"})
    out.append(_try(lambda: r.stash_pop(1)))
    out.append(r.stash_drop(1))
    out.append(_try(lambda: r.stash_drop(-1)))
    out.append(_try(lambda: r.stash_drop(1)))
    return _plain(out)


def probe_stash_on_new_base():
    out = []
    r = _repo({"f": _text("abc")})
    r.write({"f": _text("Xbc")})
    r.add()
    r.stash()
    r.record("end", {"f": _text("abY")})
    out.append(r.stash_apply())
    out.append(_state(r))
    r.record("start", {"f": _text("ZbY")})
    out.append(_try(lambda: r.stash_pop(index=True)))
    out.append(r.stash_pop())
    out.append(_state(r))
    out.append(_try(lambda: r.reset(mode="soft")))
    r.reset()
    out.append([r.status(), r.stashes()])
    return _plain(out)


def probe_clones():
    out = []
    r = _woven()
    r.tag("t", "side", "n")
    c = r.clone("side", user="C <c@c>")
    out.append(
        [_state(c), c.time, c.tags(), c.remotes(), c.branches(remote=True), c.upstream(), _moves(c)]
    )
    b = r.clone(bare=True, time=1)
    out.append([b.branches(), b.files, b.time])
    out.append(_try(lambda: r.clone("x")))
    c.switch("main")
    out.append(c.format_status())
    c.delete_branch("side")
    out.append(_try(lambda: c.switch("x")))
    return _plain(out)


def probe_fetch_reports():
    out = []
    r = _line("pq")
    r.create_branch("x")
    r.create_branch("y")
    c = r.clone()
    r.record("s", {"s": ""})
    r.tag("t")
    r.delete_branch("x")
    r.create_branch("y", "@~2", True)
    r.create_branch("z")
    out.append(c.fetch(branch="y"))
    out.append(c.fetch(tags=False))
    out.append(c.fetch(prune=True))
    out.append(c.fetch())
    out.append(_moves(c, "origin/main"))
    out.append(c.format_status())
    out.append(_try(lambda: c.fetch(branch="x")))
    return _plain(out)


def probe_push_rules():
    out = []
    hub, a, b = _team()
    a.record("a", {"a": ""})
    hub.set_time(777)
    out.append(a.push())
    b.record("b", {"b": ""})
    out.append(_try(lambda: b.push()))
    out.append(_try(lambda: b.push(force="lease")))
    b.fetch()
    out.append(b.format_status())
    out.append(b.push(force="lease"))
    out.append(a.push(force=True))
    hub.config.set("receive.rewrites", "no")
    out.append(_try(lambda: b.push(force=True)))
    out.append(_moves(hub, "main"))
    return _plain(out)


def probe_push_targets():
    out = []
    hub, a, b = _team()
    a.add_remote("b", b)
    a.switch("w", create=True)
    a.record("w", {"w": ""})
    out.append(a.push(to="v", set_upstream=True))
    a.record("w2", {"w": "2"})
    out.append(a.format_status())
    out.append([a.push(), a.push("b"), a.push("b", "main")])
    out.append(_try(lambda: a.push("b", to="main")))
    out.append([hub.branches(), b.branches(), a.branches(remote=True)])
    a.detach()
    out.append(_try(lambda: a.push()))
    return _plain(out)


def probe_remote_admin():
    out = []
    hub, a, b = _team()
    a.push(to="x")
    out.append(_try(lambda: a.delete_remote_branch("main")))
    out.append(_try(lambda: a.delete_remote_branch("y")))
    a.delete_remote_branch("x")
    out.append([hub.branches(), a.branches(remote=True)])
    out.append(_try(lambda: a.add_remote("x/y", b)))
    a.add_remote("b", b)
    a.fetch("b")
    a.create_branch("n", "b/main")
    a.remove_remote("origin")
    out.append([a.remotes(), a.upstream(), a.upstream("n"), a.branches(remote=True)])
    out.append(_try(lambda: a.pull()))
    a.set_upstream("main", "b/main")
    a.set_upstream("n", None)
    out.append(_names(a, "@{U}", "n@{u}"))
    out.append(_try(lambda: a.remove_remote("origin")))
    return _plain(out)


def probe_shared_tags():
    out = []
    hub, a, b = _team()
    a.record("a", {"a": ""})
    a.tag("t", message="n")
    a.tag("u", "@~")
    b.tag("u", message="mine")
    out.append([a.push_tags(), a.push_tags(), b.fetch()])
    a.push()
    out.append(b.fetch())
    out.append(b.annotation("u").message)
    b.tag("v")
    out.append(_try(lambda: b.push_tags()))
    out.append(hub.tags())
    return _plain(out)


def probe_pull_rebase_false():
    out = []
    hub, a, b = _team()
    a.record("a", {"a": "a"})
    a.push()
    b.record("b", {"b": "b"})
    out.append(_try(lambda: b.pull(ff="only")))
    out.append(b.pull(rebase=False))
    out.append(_state(b))
    out.append(b.pull(rebase=False))
    return _plain(out)


def probe_pull_rebase_true():
    out = []
    hub, a, b = _team()
    a.record("a", {"a": "a"})
    a.push()
    b.record("b", {"b": "b"})
    out.append(_try(lambda: b.pull(ff="only")))
    out.append(b.pull(rebase=True))
    out.append(_state(b))
    out.append(b.pull(rebase=True))
    return _plain(out)


def probe_pull_rewritten():
    out = []
    hub, a, b = _team()
    a.record("draft", {"a": "1"})
    a.push()
    b.pull()
    b.record("b", {"b": "b"})
    a.reset("@~", "hard")
    a.record("final", {"a": "2"})
    a.push(force=True)
    b.config.set("pull.rebase", True)
    out.append(b.pull())
    out.append(_state(b))
    return _plain(out)


def probe_bundles():
    out = []
    r = _woven()
    r.tag("t", "@~3", "n")
    out.append(bundle_info(r.bundle()))
    c = Repository()
    out.append(c.unbundle(" " + r.bundle("side", "t"), "disk"))
    text = r.bundle("main", since="side")
    out.append([bundle_info(text)["commits"], sorted(_names(r, *bundle_info(text)["requires"]))])
    out.append(_try(lambda: Repository().unbundle(text)))
    out.append(c.unbundle(text))
    out.append(c.merge("bundle/main"))
    out.append(_state(c))
    return _plain(out)


def probe_bad_bundles():
    out = []
    r = _line("p").clone()
    out.append(bundle_info(r.bundle()))
    out.append(_try(lambda: r.bundle("origin/main")))
    out.append(_try(lambda: r.unbundle(r.bundle()[:-2])))
    out.append(_try(lambda: r.unbundle("")))
    out.append(_try(lambda: Repository().bundle()))
    out.append(_names(r, *bundle_info(r.bundle(since="@"))["requires"]))
    return _plain(out)


def probe_collection():
    out = []
    r = _line("pqs")
    r.amend("S")
    r.tick()
    r.reset("@~2", "hard")
    r.tag("t", message="n")
    r.delete_tag("t")
    out.append(r.count_objects())
    out.append([c.subject for c in r.lost_commits()])
    out.append(r.gc(180))
    out.append(_moves(r))
    r.config.set("gc.expire", 60)
    out.append(r.gc())
    r.tick(1)
    out.append(r.gc())
    out.append(_names(r, "ORIG_HEAD"))
    out.append(r.gc(9999))
    out.append(_moves(r))
    return _plain(out)


def probe_packing():
    out = []
    r = Repository()
    for n in range(5):
        r.record(f"v{n}", {"f": "a long first line of text\n" + _text("abcde"[:n]), "g": str(n)})
    out.append(r.storage())
    for depth in (10, 2, 0):
        out.append([r.config.set("gc.depth", depth), r.gc(), r.storage(), r.tree("@~4")])
    return _plain(out)


_KIM = "Kim <Kim@q>"
_LEE = "Lee <lee@q>"


def _grown(*changes):
    r = Repository(user="Una <una@q>")
    for n, files in enumerate(changes):
        r.tick(40000)
        r.record(f"s{n}", files, author=[None, _KIM, _LEE][n % 3])
    return r


def _told(*messages):
    r = Repository(time="2021-03-04 23:00", zone="+0200")
    for n, message in enumerate(messages):
        r.record(message, {f"p{n % 2}/f{n}": f"{n}\n"})
    return r


def _offer(r, name, files, **options):
    r.switch(name, create=True, start="main")
    r.record(f"do {name}", files)
    return Review(r, name, **options)


def _reviewed(**options):
    r = _grown({".vcowners": "g lee@q"}, {"f": _text("abcdef")})
    return r, _offer(r, "w", {"f": _text("aBcdefg"), "g": "new\n"}, **options)


def _on_main(r, files):
    r.switch("main")
    r.record("trunk", files)
    r.switch("-")


def _queue(changes, **options):
    r = _grown({"f": "0"})
    q = MergeQueue(r, **options)
    reviews = [_offer(r, f"b{n}", files, approvals=0) for n, files in enumerate(changes)]
    return r, q, reviews, [q.add(review) for review in reviews]


def _stack():
    r = _grown({"f": "0"})
    s = Stack(r)
    for name, parent in [("y", "main"), ("z", "y"), ("x", "y")]:
        r.switch(parent)
        s.start(name)
        r.record(name, {name: name})
    return r, s


def _hits(r, *queries):
    return [_try(lambda q=q: [c.subject for c in search(r, q)]) for q in queries]


def probe_owner_rules():
    out = []
    o = Owners("# c\n@t A@q @u\n@u b@q\n@t c@q\n* z@q\n/src @t 2\n*.MD\nsrc/x d@q 3", True)
    out.append([o.of(p) for p in ("src/a/b", "a/src", "src/r.md", "./src/x")])
    out.append(o.unowned(["b.md", "a.md", "c"]))
    return _plain(out)


def probe_owner_approvals():
    out = []
    o = Owners("a a@q b@q 2\nb b@q c@q\nc c@q")
    out.append(o.unapproved("cbad", ["B@q"]))
    out.append(o.unapproved("abc", ["b@q"], "C@q"))
    out.append(o.cover("abcd"))
    out.append(
        [_try(lambda t=t: Owners(t).of("a")) for t in ("a @n", "a n", "a a@q 0", "@t @t\na @t")]
    )
    return _plain(out)


def probe_review_blockers():
    out = []
    r, v = _reviewed(approvals=2, checks=["u", "l"])
    v.vote(_KIM, "reject")
    v.report("u", False)
    v.comment(_KIM, "f", 2, "hm")
    _on_main(r, {"g": "other\n"})
    r.record("late", {"h": ""})
    out.append(v.blockers())
    out.append(_try(lambda: v.land()))
    return _plain(out)


def probe_review_rounds():
    out = []
    r, v = _reviewed(checks=["u"])
    v.vote(_LEE)
    v.report("u", True)
    _on_main(r, {"z": ""})
    out.append([v.update(), v.blockers()])
    r.rebase("main")
    out.append([v.update(), v.blockers(), v.compare(1, 2)])
    r.record("more", {"g": None, "h": "new\n"})
    out.append([v.update(), v.blockers(), v.paths(1), v.paths()])
    out.append(_try(lambda: v.paths(0)))
    return _plain(out)


def probe_review_refusals():
    out = []
    r, v = _reviewed()
    out.append(_try(lambda: v.vote("Other <UNA@q>")))
    out.append(_try(lambda: v.vote(_KIM, "yes")))
    out.append(_try(lambda: v.land("zip")))
    out.append(_try(lambda: Review(r, "main", "w")))
    out.append(_try(lambda: Review(r, "w", approvals=-2)))
    out.append(_try(lambda: v.thread(0)))
    out.append(_try(lambda: v.comment(_KIM, "nope", 1, "x")))
    out.append(_try(lambda: v.comment(_KIM, "f", (3, 2), "x")))
    out.append(_try(lambda: v.comment(_KIM, "f", 1, "\n")))
    v.close()
    out.append(v.blockers())
    out.append(_try(lambda: v.update()))
    return _plain(out)


def probe_review_survives_gc():
    r, v = _reviewed()
    r.amend("again")
    v.update()
    r.tick()
    r.gc("now")
    return _plain([v.compare(1), v.title])


def probe_review_merge():
    r, v = _reviewed(title="Big")
    v.vote(_LEE)
    v.vote(_KIM)
    c = r.show(v.land())
    return _plain([c.message, len(c.parents), v.state, _moves(r, "main")[0]])


def probe_review_squash():
    r, v = _reviewed(approvals=0)
    r.record("two\n\nCo-authored-by: Mo <mo@q>", {"h": ""}, author=_KIM)
    v.update()
    v.vote(_LEE)
    c = r.show(v.land("squash"))
    return _plain([c.message, c.author, len(c.parents), list(r.tree("main"))])


def probe_review_rebase():
    r, v = _reviewed()
    r.record("two", {"h": "1"})
    v.update()
    v.vote(_LEE)
    _on_main(r, {"h": "1"})
    v.land("rebase")
    return _plain(r.subjects("main"))


def probe_review_threads():
    out = []
    r, v = _reviewed()
    for lines in (1, (3, 4), (5, 7)):
        v.comment(_KIM, "f", lines, "look ")
    v.resolve(1, _KIM)
    r.record("more", {"f": _text("xaBcdeyfg")})
    v.update()
    out.append([[t[:4] for t in v.threads()], len(v.threads("open"))])
    out.append(_try(lambda: v.resolve(2, _LEE)))
    v.reply(1, _LEE, "no")
    out.append(v.thread(1))
    return _plain(out)


def probe_review_suggestions():
    out = []
    r, v = _reviewed()
    v.comment(_LEE, "f", (3, 4), "a", "C\n")
    v.comment(r.user, "f", 2, "b", "1\n2")
    v.comment(_KIM, "g", 1, "c", "")
    out.append(v.preview_suggestions(2, 1, context=0))
    v.apply_suggestions(3, 1, 2, 1)
    out.append([r.show().message, r.tree(paths=["f", "g"]), len(v.threads("resolved")), v.update()])
    out.append(_try(lambda: v.apply_suggestions(1)))
    return _plain(out)


def probe_review_bad_suggestions():
    out = []
    r, v = _reviewed()
    v.comment(_LEE, "f", 1, "a", "a")
    v.comment(_LEE, "f", (1, 2), "b", "z")
    v.comment(_LEE, "f", 5, "c")
    out.append([_try(lambda n=n: v.apply_suggestions(*n)) for n in ([], [1], [1, 2], [3])])
    r.record("late", {"h": ""})
    out.append(_try(lambda: v.apply_suggestions(2)))
    return _plain(out)


def probe_review_text():
    r, v = _reviewed()
    v.vote(_KIM, "reject")
    v.vote(_LEE)
    v.comment(_KIM, "f", 2, "one\n\ntwo")
    v.comment(_LEE, "f", (1, 3), "three")
    v.resolve(2, r.user)
    return _plain([format_review(v), format_review(v, True)[-2:]])


def probe_review_people():
    out = []
    r, v = _reviewed()
    out.append([suggest_reviewers(v), suggest_reviewers(v, 1), review_size(v)])
    v.vote(_LEE)
    out.append(suggest_reviewers(v))
    v.vote(_LEE, "withdraw")
    out.append(v.blockers())
    out.append([review_size(_offer(r, f"n{n}", {"n": "x\n" * n})) for n in (49, 50, 250, 1000)])
    return _plain(out)


def probe_review_interdiff():
    r, v = _reviewed()
    _on_main(r, {"f": _text("abcDef")})
    r.rebase("main")
    r.record("more", {"g": "newer\n", "bin": "\0"})
    v.update()
    return _plain([changes_since(v, 1, 0), changes_since(v, 2)])


def probe_queue_batches():
    out = []
    r, q, _, places = _queue([{name: ""} for name in "abcde"], batch=4, method="rebase")
    seen = []
    out.append([places, q.run(lambda files: seen.append("".join(files)) or "c" not in files)])
    out.append([seen, r.subjects("main")])
    return _plain(out)


def probe_queue_conflicts():
    r, q, reviews, _ = _queue([{"f": "1"}, {"a": ""}, {"f": "2"}, {"b": ""}], batch=3)
    reviews[1].close()
    return _plain([q.step(bool), q.waiting(), q.step(bool), r.tree("main"), reviews[3].state])


def probe_queue_places():
    out = []
    r, q, reviews, _ = _queue([{"a": ""}, {"b": ""}, {"c": ""}])
    out.append(_try(lambda: q.add(reviews[0])))
    q.remove(reviews[1])
    out.append(_try(lambda: q.remove(reviews[1])))
    out.append(
        [q.add(reviews[1], 2), q.add(_offer(r, "n", {"n": ""}, approvals=0), 2), q.waiting()]
    )
    out.append(_try(lambda: q.add(_offer(r, "m", {"m": ""}))))
    out.append(_try(lambda: MergeQueue(r, "b0").add(reviews[2])))
    out.append(_try(lambda: MergeQueue(r, batch=0)))
    return _plain(out)


def probe_headlines():
    return _plain(
        [
            parse_message(m)
            for m in (
                "PERF: a\nb",
                "x(y z)!: c",
                "a b: c",
                "d\n\nfixes: #4 #4\nSee: #5\nbreaking: x",
            )
        ]
    )


def probe_composed_messages():
    out = []
    out.append(
        compose_message("x\ny", "aa bb cc", kind="feat", breaking=True, issues=[8, 3, 8], width=5)
    )
    out.append([compose_message("x", kind="a", scope="b"), compose_message("y", "z")])
    out.append(_try(lambda: compose_message(" ")))
    out.append(_try(lambda: compose_message("x", scope="s")))
    return _plain(out)


def probe_message_style():
    out = []
    s = MessageStyle(subject=8, body=5)
    out.append(
        [
            s.check(m)
            for m in (
                "",
                "wipe ...",
                "squash! a.\nb",
                "a\n\nab cd\n  code here",
                "a\n\nab cde\n\nK: v",
            )
        ]
    )
    s = MessageStyle(kinds=["a"], scopes=["b"], trailers=["K", "L"])
    out.append([s.check(m) for m in ("a(b): x\n\nl: 1", "b(c): x", "x")])
    return _plain(out)


def probe_content_lines():
    r = _grown({"f": "x \n"}, {"f": "x \n\tab\n\tabc\n\t \ty\t\n>>>>>>>\n>>>>>>>>\n"})
    return _plain(ContentRules(width=6, tab=4).check(r, "@"))


def probe_content_files():
    r = _grown({"D/a": "1", "old": "gone"})
    r.write({"D/a": "2", "d/b": "üü\n", "k.pem": "abc\0", "n": "x", "old": None})
    r.add()
    return _plain(ContentRules(size=4, forbid=["*.pem", "old"]).check(r))


def probe_whitespace_fixes():
    r = _grown({".vcattributes": "m -whitespace", "a": "x \n"})
    r.write({"a": "y\t\r\nx \n", "b": "z ", "m": "m \n", "n": "\0 "})
    r.add()
    r.write({"b": "mine "})
    return _plain([fix_whitespace(r), r.tree(None, "?"), r.files["a"], r.files["b"]])


def probe_policy_commits():
    out = []
    r = _grown({"a": ""})
    r.switch("w", create=True)
    r.record("One.", {"b": "x \ny \n"}, author=_KIM, signoff=True)
    r.record("Two\n\nsigned-off-by: K <kim@Q>", {"c": ""}, author=_KIM)
    _on_main(r, {"d": ""})
    r.merge("main")
    p = Policy().protect("main", signoff=True, linear=True)
    p.protect("*n", style=MessageStyle(), content=ContentRules())
    out.append([(v.rule, r.show(v.commit).subject) for v in p.check(r, "main")])
    out.append([len(p.check(r, "fun")), p.check(r, "free")])
    return _plain(out)


def probe_policy_updates():
    out = []
    r = _grown({"a": ""}, {"b": ""})
    p = Policy().protect("main", users=["UNA@q"]).protect("x", users=[], rewrites=True)
    out.append([p.check(r, "main", "@~"), p.check(r, "x"), p.check(r, "main")])
    out.append(_try(lambda: p.update(r, "x")))
    p.update(r, "y", "@~")
    out.append([r.subjects("y"), _moves(r, "y")])
    out.append(_try(lambda: p.delete(r, "main")))
    out.append([p.delete(r, "y") == r.resolve("@~"), r.branches()])
    return _plain(out)


def probe_policy_stale():
    r = _grown({"a": ""})
    for name in "xyz":
        r.tick(10)
        _offer(r, name, {name: name})
    r.switch("main")
    r.cherry_pick("z")
    return _plain(
        [[Policy().stale(r, t) for t in (40010, 40020, 40021)], Policy().protect("z").stale(r, 0)]
    )


def probe_version_order():
    out = []
    texts = ["2.0.0", "2.0.0-rc.10", "2.0.0-rc.9", "2.0.0-beta.11", "0.10.0", "0.9.9"]
    out.append(
        [[str(v) for v in sorted(map(Version, texts))], Version("1.0.0") == Version("1.0.0")]
    )
    out.append([_try(lambda t=t: str(Version(t))) for t in ("1.0", "1.0.0-RC.1", "0.0.0-a.0")])
    return _plain(out)


def probe_version_steps():
    out = []
    for text in ("3.4.5", "3.0.0-b.2", "3.4.5-c.1"):
        v = Version(text)
        out.append([str(v.bump(level)) for level in ("major", "minor", "patch")])
        out.append(_try(lambda v=v: str(v.preview("b"))))
    out.append(_try(lambda: v.bump("tiny")))
    return _plain(out)


def probe_version_constraints():
    out = []
    known = ["0.0.3", "0.0.4", "0.1.0", "2.1.0", "2.1.7", "2.2.0", "3.0.0-a.1", "3.0.0"]
    for text in (
        "^0.0.3",
        "^0.0",
        "~2",
        "~2.1.3",
        "2.1",
        ">2.1,<3",
        "<=2|9",
        "<3.0.0-b.1",
        "<2.1",
        "*",
    ):
        out.append(
            ["".join("01"[Constraint(text).allows(v)] for v in known), Constraint(text).best(known)]
        )
    out.append(_try(lambda: Constraint("!=2.1")))
    out.append(_try(lambda: Constraint("1,")))
    return _plain(out)


def probe_changelog_sections():
    r = _told("perf(z): a", "fix(b): b", "fix: c", "docs!: d", "e", "feat: f\n\nChangelog: skip")
    return _plain([changelog_entries(r, other=True), changelog_entries(r, "@~4..", paths="p0")])


def probe_changelog_reverts():
    r = _told("fix: a\n\nFixes: #7", "fix: x\n\nChangelog: a\nCloses: #2", "feat: b")
    r.revert("@")
    return _plain([changelog_entries(r, other=True), len(changelog_entries(r, "@^!", other=True))])


def probe_changelog_text():
    out = []
    entries = changelog_entries(_told("fix(io): one two three\n\nFixes: #1 #2", "feat: x"))
    text = format_changelog("Next", entries, 14)
    out.append([text, format_changelog("None", [])])
    out.append(read_changelog("- no\n" + text + "## B\n- p q: r\n### Odd\n- s (#x)\n"))
    return _plain(out)


def probe_release_numbers():
    out = []
    r = _told("a", "feat: b", "fix: c", "fix!: d")
    r.tag("v0.3.1", "@~3")
    r.tag("v0.4.0-b.4", "@~2")
    p = Releases(r)
    out.append(
        [
            [p.next_version(f"@~{n}") for n in range(4)],
            p.next_version(stage="b"),
            p.next_version(stage="c"),
        ]
    )
    r.tag("v1.0.0", "@~2")
    out.append(
        [
            p.next_version(),
            p.next_version("@~"),
            p.first_with("@~2"),
            p.find("0"),
            p.find("7"),
            p.versions(),
        ]
    )
    return _plain(out)


def probe_release_publishing():
    out = []
    r = _told("feat: b")
    r.record("log", {"NEWS": "Intro\n\n\n"})
    p = Releases(r)
    out.append(
        [
            p.publish(stage="rc"),
            p.publish(changelog="NEWS"),
            p.publish(level="patch", changelog="NEWS"),
        ]
    )
    out.append([r.read("NEWS"), r.subjects(), r.annotation("v0.1.1").message])
    out.append(_try(lambda: p.publish()))
    return _plain(out)


def probe_release_packages():
    out = []
    r = _told("feat: a", "fix: b")
    p = Releases(r, "one-", "p1")
    out.append([p.unreleased(), p.publish(changelog=None), p.unreleased(), Releases(r).versions()])
    out.append([Releases(r).publish(), r.read("CHANGELOG.md")])
    return _plain(out)


def probe_backport_needs():
    out = []
    r = _told("a", "fix: b", "c\n\nBackport: old/1", "fix: d\n\nBackport: old/2", "fix: e")
    r.create_branch("old/1", "@~4")
    r.switch("old/2", create=True, start="@~4")
    r.cherry_pick("main")
    out.append([[c.subject for c in missing_backports(r, b, "main")] for b in ("old/1", "old/2")])
    out.append(branches_with_change(r, "main"))
    return _plain(out)


def probe_backport_runs():
    out = []
    r = _grown({"f": "0"}, {"f": "1"}, {"f": "2"}, {"g": ""})
    for n in (0, 2, 3):
        r.create_branch(f"r{n}", f"@~{n}")
    out.append([backport(r, "r?", "@~2..@", dry_run=True), r.subjects("r2")])
    out.append([backport(r, "r?", "@~2..@"), r.subjects("r2"), r.subjects("r3")])
    out.append([r.show("r2").trailers == [("Picked-from", r.head)], r.show("r2~").author.name])
    return _plain(out)


def probe_rewrite_pruning():
    out = []
    r = _grown({"x": ""}, {"a": "1"}, {"x": "long"})
    r.commit("empty", allow_empty=True)
    r.tag("first", "@~3")
    r.tag("third", "@~", "note")
    result = rewrite_history(r, keep_paths("a"))
    out.append(
        [result[1:], r.subjects(), r.tags(), r.show("third").subject, dict(r.files), _moves(r)[0]]
    )
    out.append(_try(lambda: rewrite_history(r, keep_paths("q"), after=None, prune=False)[1:]))
    return _plain(out)


def probe_rewrite_options():
    out = []
    r = _grown({"a": "éé"}, {"b": "abc"})
    r.create_branch("keep")
    r.tag("t")
    out.append(rewrite_history(r)[1:])
    rewrite_history(r, drop_larger(3), branches=["main"], move_tags=False)
    out.append([r.subjects(), r.subjects("keep"), r.subjects("t")])
    out.append(_try(lambda: rewrite_history(r, drop_larger(0))))
    return _plain(out)


def probe_rewrite_merges():
    out = []
    for ff, files in (("never", {"a": "2"}), ("allow", {"x": ""})):
        r = _grown({"a": "1"})
        _offer(r, "w", files)
        r.switch("main")
        if ff == "allow":
            r.record("trunk", {"b": ""})
        r.merge("w", "join", ff=ff)
        out.append([rewrite_history(r, keep_paths("!x"))[1:], r.subjects()])
    return _plain(out)


def probe_rewrite_texts():
    out = []
    r = _grown({"d/a": "s1", "dd": "s1"}, {"d/b": "\0s1"})
    rewrite_history(r, move_path("d", "e/f"), replace_text("s1", "t", "e"))
    out.append([r.files, r.subjects()])
    out.append(_try(lambda: rewrite_history(r, move_path("dd", "e/f/a"))))
    out.append(_try(lambda: replace_text("", "x")))
    return _plain(out)


def probe_rewrite_people():
    r = _told("a long one\n\nbb cc dd\n\nX: 1 2 3 4\nY: 2", "b\n\nY: 3")
    people = People("Zed <z@q> = <anonymous@example.org>")
    rewrite_history(
        r, map_people(people), tidy_messages(5, ["y"]), replace_text("b", "B", messages=True)
    )
    return _plain([(c.message, c.author, c.committer.name) for c in r.log()])


def probe_commit_splitting():
    out = []
    r = _grown({"a": "1"}, {"a": "2", "b": "", "c": ""})
    out.append(_try(lambda: split_commit(r, [])))
    out.append(_try(lambda: split_commit(r, [("x", "b"), ("y", "b")])))
    out.append(
        [
            len(split_commit(r, [("x", "c"), ("y", "a")])),
            r.subjects(),
            r.tree("@~2"),
            r.show("@~").author,
        ]
    )
    out.append([len(split_commit(r, [("all", ".")])), r.subjects(limit=2)])
    return _plain(out)


def probe_absorbing():
    out = []
    r = _grown({"f": _text("ab")}, {"f": _text("abcde")}, {"f": _text("abcdefg")})
    r.write({"f": _text("AbcxdeyfG"), "n": ""})
    r.add()
    out.append([absorb_plan(r, "@~2"), len(absorb(r, "@~2"))])
    out.append([r.subjects(limit=3), r.tree("@~"), r.tree(), r.status()])
    return _plain(out)


def probe_subtree_round_trip():
    out = []
    r = _grown({"app": ""})
    r.add_remote("o", _told("u0", "u1"))
    r.fetch("o")
    add_subtree(r, "x/y/", "o/main~")
    r.record("local", {"x/y/l": "", "app": "2"})
    out.append([subtrees(r), r.show(update_subtree(r, "x/y", "o/main")).message, sorted(r.files)])
    split_subtree(r, "x/y", branch="out")
    out.append(
        [sorted(r.subjects("out")), list(r.tree("out")), update_subtree(r, "x/y", "o/main~")]
    )
    return _plain(out)


def probe_subtree_refusals():
    out = []
    r = _grown({"d/a": "1"}, {"e": ""}, {"d/a": "2"})
    out.append([r.subjects(split_subtree(r, "d")), r.tree(split_subtree(r, "d", "@~"))])
    out.append(_try(lambda: add_subtree(r, "d", "@")))
    out.append(_try(lambda: add_subtree(r, "e", "@")))
    out.append(_try(lambda: update_subtree(r, "d", "@")))
    out.append(_try(lambda: split_subtree(r, "e")))
    out.append(_try(lambda: split_subtree(r, "d", branch="main")))
    return _plain(out)


def probe_stack_restack():
    r, s = _stack()
    _on_main(r, {"f": "1"})
    return _plain([s.format(), s.restack(), s.format(), s.restack(), r.files, s.chain("z")])


def probe_stack_edits():
    out = []
    r, s = _stack()
    s.move("x", "z")
    s.drop("y")
    out.append([s.format(), s.restack(), r.subjects()])
    out.append(_try(lambda: s.move("z", "x")))
    out.append(_try(lambda: s.track("main", "z")))
    out.append(_try(lambda: s.commits("y")))
    return _plain(out)


def probe_stack_landing():
    out = []
    r, s = _stack()
    s.start("fresh")
    r.switch("main")
    r.merge("y")
    r.record("clash", {"z": "other"})
    out.append([s.prune(), s.format()])
    out.append(_try(lambda: s.restack()))
    out.append(r.subjects("x"))
    return _plain(out)


def probe_mail_text():
    r = _grown({"a": "1\n"})
    r.record("many words " * 7 + "\n\nFrom patch\n>---", {"a": "2"})
    return _plain(series_files(r, "@^!", version=3, signoff=True))


def probe_mail_cover():
    out = []
    r = _grown(*({"a": f"{n}\n"} for n in range(10)))
    files = series_files(r, cover="Top\n\nWhy")
    out.append([list(files)[:2], files["0000-cover.patch"]])
    out.append(_try(lambda: series_files(r, "@..@")))
    out.append(_try(lambda: series_files(r, version=0)))
    return _plain(out)


def probe_mail_reading():
    out = []
    text = "hi\nFrom patch\nFROM: A <a@q>\ndate: 2001-02-03\n"
    text += "Subject: [PATCH v4 2/3] a\n\tb\n\n>---\n---\np\n"
    out.append([read_mails(text), missing_patches(text)])
    for old, new in (
        ("date:", "day:"),
        ("date: ", ""),
        ("PATCH", "RFC"),
        ("\n---", ""),
        ("2/3", "4/3"),
    ):
        out.append(_try(lambda old=old, new=new: missing_patches(text.replace(old, new))))
    out.append(_try(lambda: missing_patches(text + text.replace("2/3", "1/2"))))
    out.append(_try(lambda: missing_patches(text, 1)))
    return _plain(out)


def probe_mail_applying():
    out = []
    text = format_series(_grown({"a": "1\n"}, {"a": None, "b": "1\n"}, {"b": None, "c": "x"}))
    r = _grown({"a": "1\n"})
    out.append([apply_series(r, text, check=True), r.subjects()])
    apply_series(r, text, signoff=True)
    out.append([r.files, r.show().author, r.show().message, r.show().committer.time])
    return _plain(out)


def probe_mail_misfits():
    out = []
    text = format_series(_grown({"a": _text("abc")}, {"a": _text("aBc")}), "@^!")
    r = _grown({"a": _text("xbc")})
    out.append(_try(lambda: apply_series(r, text)))
    out.append([apply_series(r, text, fuzz=1), r.files])
    out.append(_try(lambda: apply_series(_grown({"b": ""}), text)))
    text = format_series(_grown({"a": "1\n"}, {"a": None}), "@^!")
    out.append(_try(lambda: apply_series(_grown({"a": "1\n2\n"}), text)))
    out.append(_try(lambda: format_series(_grown({"a": "x\0"}))))
    return _plain(out)


def probe_mail_replies():
    out = []
    text = format_series(_told("a\n\nbody", "b\n\nAcked-by: K"), cover="c")
    replies = [(1, "ok\nReviewed-by: L \nCc: M"), (0, "Acked-by: K")]
    out.append([(m.number, m.body) for m in read_mails(collect_trailers(text, replies))])
    out.append(_try(lambda: collect_trailers(text, [(3, "")])))
    return _plain(out)


def probe_series_pairing():
    out = []
    r = _grown({"z": ""}, {"a": _text("abcd")}, {"b": "1"}, {"c": "2"})
    r.detach("@~3")
    r.record("moved", {"b": "1"})
    r.record("like", {"a": _text("abcx")}, author=_KIM)
    out.append(
        [compare_series(r, "main", "@", 75), format_comparison(r, "main~3..main", "main~3..")]
    )
    out.append([row.sign for row in compare_series(r, "main", "@", 76)])
    out.append(_try(lambda: compare_series(r, "@", "@", 0)))
    return _plain(out)


def probe_people_aliases():
    out = []
    p = People("# x\nKay <k@q> = kim <kim@q>, <old@q>\nLeo <lee@q>")
    out.append([p.identity(i) for i in (_KIM, _LEE, "Jo <kim@q>", "Jo <OLD@q>")])
    out.append(
        p.authors(
            _told(
                "a\n\nCo-authored-by: nobody\nco-authored-by: J <old@q>\nCo-authored-by: K <k@q>"
            ).show()
        )
    )
    return _plain(out)


def probe_query_logic():
    out = []
    r = _grown({"a": ""}, {"b": ""}, {"c": ""})
    out.append(_hits(r, "S0 or s1 s2", "(s0 or s1) AND -s0", "NOT not s2", '"or"'))
    out.append(_hits(r, "s1)", "(s1", "", "path:", 'a"', "x:y", "is:odd", "files:x"))
    return _plain(out)


def probe_query_content():
    r = _grown({"a": _text("abc")}, {"a": None, "b": _text("abc")}, {"b": _text("aXc"), "c": "\0"})
    return _plain(
        _hits(
            r,
            "path:a",
            "adds:X",
            "adds:x",
            "removes:b",
            "files:2",
            "lines:>=2",
            "lines:<2",
            "lines:=3",
            "lines:0..2",
        )
    )


def probe_query_metadata():
    out = []
    r = _grown({"a": ""}, {"b": ""}, {"c": ""})
    r.tag("t", "@~", "note")
    r.record("Feat!: x\n\nBug: Ab", {"d": ""})
    out.append(
        _hits(
            r,
            "author:KIM",
            "kind:FEAT is:breaking",
            "trailer:bug=a",
            "trailer:bug=z",
            "is:tagged or is:merge",
            "in:t -is:root",
            "after:now",
            "before:now",
        )
    )
    out.append(len(search(r, "s", "@~", limit=2)))
    out.append(_try(lambda: search(r, "s", limit=-1)))
    return _plain(out)


def probe_line_tracking():
    out = []
    r = _grown(
        {"a": _text("abcdef"), "z": "z"},
        {"a": None, "z": None, "b": _text("bc") + "d \n" + _text("ef")},
    )
    out.append(
        [
            [track_lines(r, "a", n, "@~") for n in (1, 2, (2, 3), (3, 4), 6)],
            track_lines(r, "z", 1, "@~"),
        ]
    )
    out.append(track_lines(r, "a", (2, 6), "@~", whitespace="trailing"))
    return _plain(out)


def probe_line_lineage():
    out = []
    r = _grown(
        {"a": _text("abcde")},
        {"a": _text("abde")},
        {"a": None, "b": _text("aXYde")},
        {"b": _text("aXYdeZ")},
    )
    for lines in ((3, 4), 6, 1):
        out.append([(c.commit.subject, *c[1:]) for c in line_history(r, "b", lines)])
    return _plain(out)


def probe_line_search():
    out = []
    r = _grown({"a": "one\r\nTwo\n", "b": "two"}, {"a": "Two\ntoo\n"})
    out.append([changed_lines(r), changed_lines(r, "@~", "b")])
    out.append([(c.subject, *rest) for c, *rest in grep_history(r, "t.o", paths="a")])
    out.append(len(grep_history(r, "TWO", "@~", ignore_case=True)))
    out.append(_try(lambda: grep_history(r, "(")))
    return _plain(out)


def probe_line_moves():
    out = []
    r = _grown(
        {"a": _text("abcdefg"), "b": _text("qab")},
        {"a": _text("defgabc"), "b": "q\n", "c": " a\nb\n"},
    )
    out.append([moved_blocks(r), moved_blocks(r, minimum=3), moved_blocks(r, "@~")])
    out.append(_try(lambda: moved_blocks(r, minimum=0)))
    return _plain(out)


def probe_lost_files():
    out = []
    r = _grown({"a": "1", "b": "2"}, {"a": None, "b": None}, {"a": "3", "b": "4"}, {"a": None})
    out.append(
        [{p: c.subject for p, c in deleted_files(r).items()}, list(deleted_files(r, "@~2", "b"))]
    )
    out.append([revive(r, "./a").subject, r.tree(None)])
    out.append(_try(lambda: revive(r, "a")))
    out.append(_try(lambda: revive(r, "b")))
    return _plain(out)


def probe_ages_of_lines():
    out = []
    r = _grown(*({"a": _text("abcdef"[:n])} for n in range(1, 7)))
    out.append([line_ages(r, "a", days=[1, 2]), line_ages(r, "a", "@~")])
    out.append(_try(lambda: line_ages(r, "a", days=[2, 2])))
    return _plain(out)


def probe_churn_rows():
    out = []
    r = _grown(
        {"a": _text("abc"), "d/e/x": "1"},
        {"a": None, "d/b": _text("abd")},
        {"d/e/x": "2", "t": "\0"},
    )
    out.append([churn(r), churn(r, depth=1), churn(r, paths="d/b", author="una")])
    out.append(_try(lambda: churn(r, depth=0)))
    return _plain(out)


def probe_coupled_files():
    out = []
    r = _grown(
        *({name: str(n) for name in names} for n, names in enumerate(["abc", "ab", "bc", "c"]))
    )
    out.append([co_changes(r), co_changes(r, minimum=1, largest=2)])
    r.remove("b")
    out.append([likely_forgotten(r), likely_forgotten(r, 51)])
    return _plain(out)


def probe_activity_periods():
    out = []
    r = _told("a")
    r.record("b", {"b": ""}, when="2021-03-08")
    out.append([activity(r), activity(r, period="week"), activity(r, grep="zz")])
    r.record("c", {"c": ""}, when="2021-01-31")
    out.append(activity(r, period="month"))
    out.append(_try(lambda: activity(r, period="year")))
    return _plain(out)


def probe_people_statistics():
    out = []
    r = _grown(
        {".vcpeople": "Kim <kim@q> = <lee@q>"},
        *({"a": _text("abcdef"[:n])} for n in range(1, 7)),
        {"b": "\0"},
    )
    out.append([contributors(r), line_shares(r), line_shares(r, "@~5", "a")])
    out.append([key_people(r), key_people(r, percent=60)])
    return _plain(out)


def probe_text_layout():
    out = []
    out.append(
        [
            format_table(["count", "x", "y"], [(3, None, [1, 2]), (None, None, "z")]),
            format_table(["a"], []),
        ]
    )
    out.append(
        [reflow("aa bb\ncc toolongword\n- dd ee ff\n\nx\n y", 7), sparkline([0, 1, 5, 10, 11, 35])]
    )
    out.append(_try(lambda: format_table(["a"], [()])))
    out.append(_try(lambda: reflow("a", 0)))
    out.append(_try(lambda: sparkline([-1])))
    return _plain(out)


def probe_notes_editing():
    out = []
    r = _grown({"a": ""}, {"b": ""}, {"c": ""})
    n = Notes(r)
    n.append("one ", "@~")
    n.add("two")
    out.append(_try(lambda: n.add("x")))
    out.append(_try(lambda: n.remove("@~2")))
    n.add("three", force=True)
    n.add("zero", "@~2")
    out.append(
        [
            n.carry(rewrite_history(r, keep_paths("b")).mapping),
            n.prune(),
            n.format(template="{author}"),
        ]
    )
    out.append([n.remove(), n.get()])
    return _plain(out)


def probe_notes_merging():
    out = []
    r = _grown({"a": ""}, {"b": ""})
    for strategy in ("refuse", "ours", "theirs", "join", "lines", "odd"):
        a, b = Notes(r), Notes(r)
        a.add("z\n\ny")
        b.add("w", "@~")
        b.add("y\nx")
        out.append(_try(lambda a=a, b=b, strategy=strategy: a.merge(b, strategy)))
        out.append([a.get(), a.get("@~")])
    return _plain(out)


def probe_view_editing():
    out = []
    r = _grown({"d/a.py": _text("abc"), "d/b.md": "", "d/c.py": "c", "e": ""})
    v = SparseView(r, paths="*.py", root="d/")
    v.files = {"a.py": _text("Abc"), "n.py": "n"}
    r.record("up", {"d/a.py": _text("abC"), "e": "2"})
    out.append([v.status(), v.refresh(), v.files])
    out.append(_try(lambda: v.select("a.py")))
    v.select([])
    v.commit("mine", _KIM)
    out.append([r.tree(), r.show().author.name, v.status()])
    out.append(_try(lambda: v.commit("again")))
    return _plain(out)


def probe_view_refusals():
    out = []
    r = _grown({"a": _text("abc"), "b": "1"})
    v, w = SparseView(r, paths="a"), SparseView(r, paths="b")
    v.files["a"] += "d\n"
    w.files["b"] = "2"
    r.record("up", {"a": None, "z": _text("abc"), "b": "3"})
    out.append(_try(lambda: v.refresh()))
    out.append(_try(lambda: w.commit("x")))
    w.files["q"] = ""
    out.append(_try(lambda: w.refresh()))
    return _plain(out)
