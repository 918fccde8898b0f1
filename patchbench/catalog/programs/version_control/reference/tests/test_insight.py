import pytest

from version_control import (
    CommitError,
    FormatError,
    MergeError,
    Notes,
    PathError,
    People,
    Repository,
    SparseView,
    StateError,
    activity,
    changed_lines,
    churn,
    co_changes,
    contributors,
    deleted_files,
    format_table,
    grep_history,
    keep_paths,
    key_people,
    likely_forgotten,
    line_ages,
    line_history,
    line_shares,
    moved_blocks,
    reflow,
    revive,
    rewrite_history,
    search,
    sparkline,
    track_lines,
)


def grown(*changes):
    repo = Repository()
    for number, files in enumerate(changes):
        repo.record(f"c{number}", files, when=number * 86400)
    return repo


def found(repo, query):
    return [commit.subject for commit in search(repo, query)]


def test_or_binds_more_loosely():
    repo = grown({"a": "x"}, {"b": "y"}, {"a": "z"})
    assert found(repo, "c1 OR path:a and -is:root") == ["c2", "c1"]
    assert found(repo, "not (c1 or c2)") == ["c0"]


def test_search_reads_changed_lines():
    repo = grown({"a": "x y\n"}, {"a": "z\n", "b": ""})
    assert found(repo, 'adds:"x y"') == ["c0"]
    assert found(repo, "removes:x files:>1 lines:1..2") == ["c1"]
    assert found(repo, "lines:<=1") == ["c0"]


def test_search_by_time_and_place():
    repo = grown({"a": ""}, {"b": ""}, {"c": ""})
    assert found(repo, "after:1970-01-02 before:1970-01-03") == ["c1"]
    assert found(repo, "in:@~2") == ["c0"]


def test_search_knows_co_authors():
    repo = grown({".vcpeople": "Bo <b@x> = <old@x>"})
    repo.record("fix: a\n\nCo-authored-by: X <old@x>", {"a": ""})
    assert found(repo, "author:bo kind:fix trailer:co-authored-by=OLD") == ["fix: a"]


def test_malformed_queries_are_refused():
    with pytest.raises(FormatError):
        search(Repository(), "(a")
    with pytest.raises(FormatError):
        search(Repository(), "a or")
    with pytest.raises(FormatError):
        search(Repository(), "size:1")
    with pytest.raises(FormatError):
        search(Repository(), '"a')


def test_named_alias_wins():
    p = People("Al <a@x> = <box@x>\nBo <b@x> = bob <box@x>")
    assert p.identity("BOB <Box@x>") == "Bo <b@x>"
    assert p.identity("Who <box@x>") == "Al <a@x>"


def test_lines_are_tracked_until_they_change():
    repo = grown({"a": "1\n2\n3\n"}, {"a": "0\n1\n2\nx\n"})
    assert track_lines(repo, "a", (1, 2), "@~") == ("a", 2, 3)
    assert track_lines(repo, "a", (2, 3), "@~") is None
    with pytest.raises(FormatError):
        track_lines(repo, "a", 4, "@~")


def test_line_history_skips_other_edits():
    repo = grown({"a": "1\n2\n"}, {"a": "1\nx\n"}, {"a": "0\n1\nx\n"})
    assert [c[1:] for c in line_history(repo, "a", 3)] == [
        (("a", 2, 2), "2\n", "x\n"),
        (("a", 2, 2), "", "2\n"),
    ]


def test_line_history_sees_a_deletion_inside():
    repo = grown({"a": "1\n2\n3\n"}, {"a": "1\n3\n"})
    assert line_history(repo, "a", (1, 2))[0].before == "1\n2\n3\n"


def test_history_is_searched_by_line():
    repo = grown({"a": "x\nKey\n"}, {"a": "y\n"})
    assert [hit[1:] for hit in grep_history(repo, "^k", ignore_case=True)] == [
        ("a", "-", 2, "Key"),
        ("a", "+", 2, "Key"),
    ]
    assert changed_lines(repo)[2:] == [("a", "+", 1, "y")]


def test_indented_block_counts_as_moved():
    repo = grown({"a": "1\n2\n3\n"}, {"a": "1\n", "b": "x\n 2\n 3\n"})
    assert moved_blocks(repo) == [("a", 2, "b", 2, 2)]
    assert moved_blocks(repo, minimum=3) == []


def test_deleted_file_is_revived():
    repo = grown({"a": "1", "b": "2"}, {"a": None, "b": None, "c": "2"})
    assert list(deleted_files(repo)) == ["a"]
    assert revive(repo, "a").subject == "c1"
    assert repo.status() == {"a": "A "}


def test_lines_are_counted_by_age():
    repo = grown({"a": "1\n2\n"}, {"a": "1\n2\n3\n"})
    repo.set_time("1970-01-08")
    assert line_ages(repo, "a") == [1, 2, 0, 0]


def test_churn_follows_renames():
    repo = grown({"a": "1\n", "z": ""}, {"a": None, "d/b": "1\n"}, {"d/b": "2\n"})
    assert churn(repo, count=1) == [("d/b", 3, 2, 1, ["Anonymous"])]
    assert [row.path for row in churn(repo, depth=1)] == ["d", "."]


def test_partner_file_is_missed():
    repo = grown({"a": "1", "b": "1"}, {"a": "2", "b": "2"}, {"a": "3"})
    assert co_changes(repo) == [("a", "b", 2, 66)]
    repo.remove("a")
    assert likely_forgotten(repo) == ["b"]


def test_activity_fills_quiet_periods():
    repo = grown({"a": ""})
    repo.record("x", {"b": ""}, when="1970-03-31")
    assert activity(repo, period="month") == [
        ("1970-01-01", 1),
        ("1970-02-01", 0),
        ("1970-03-01", 1),
    ]
    assert activity(repo, "@~", period="week") == [("1969-12-29", 1)]


def test_contributor_has_a_streak():
    repo = grown({"a": "1"}, {"a": "2"})
    repo.record("x", {"b": ""}, when="1970-01-04")
    assert contributors(repo)[0][1:] == (3, 2, 1, 3, 2)


def test_half_the_lines_is_not_most():
    repo = grown({"a": "1\n2\n"})
    repo.record("x", {"b": "3\n4\n"}, author="Bo <b@x>")
    assert line_shares(repo) == [("Anonymous", 2), ("Bo", 2)]
    assert key_people(repo) == ["Anonymous", "Bo"]
    assert key_people(repo, percent=49) == ["Anonymous"]


def test_table_aligns_numbers_right():
    assert format_table(["who", "n"], [(["a", "b"], 10), ("c", None)]) == [
        "who    n",
        "----  --",
        "a, b  10",
        "c      -",
    ]


def test_lists_and_code_survive_a_reflow():
    assert reflow("- a b\nc\n- d\n\n  x y z", 5) == "- a b\n  c\n- d\n\n  x y z"


def test_sparkline_scales_to_the_largest():
    assert sparkline([0, 1, 2, 3, 14]) == " ..:#"


def test_note_grows_by_paragraphs():
    notes = Notes(grown({"a": ""}, {"b": ""}))
    notes.add("x")
    notes.append("y")
    assert notes.format() == ["c1", "  | x", "  |", "  | y", "c0"]
    with pytest.raises(StateError):
        notes.add("z")
    assert notes.remove() == "x\n\ny"


def test_notes_follow_a_rewrite():
    repo = grown({"a": ""}, {"b": ""})
    notes = Notes(repo)
    notes.add("x")
    assert notes.carry(rewrite_history(repo, keep_paths("a")).mapping) == 1
    assert notes.get() == "x"
    repo.amend("new")
    assert notes.prune() == 1


def test_differing_notes_need_a_strategy():
    repo = grown({"a": ""})
    ours, theirs = Notes(repo), Notes(repo)
    ours.add("b\nc")
    theirs.add("c\na")
    with pytest.raises(MergeError):
        ours.merge(theirs)
    assert ours.merge(theirs, "ours") == 0
    ours.merge(theirs, "lines")
    assert ours.get() == "a\nb\nc"


def test_view_commits_on_top_of_newer_work():
    repo = grown({"d/a": "1", "z": "1"})
    view = SparseView(repo, root="d")
    view.files["a"] = "2"
    repo.record("x", {"d/b": "3"})
    view.commit("edit")
    assert view.files == {"a": "2", "b": "3"}
    assert repo.files == {"d/a": "2", "d/b": "3", "z": "1"}


def test_refresh_keeps_edits():
    repo = grown({"a": "1", "b": "1"})
    view = SparseView(repo)
    del view.files["a"]
    repo.record("x", {"b": "2"})
    assert view.refresh() == ["b"]
    assert view.status() == {"a": "D"}


def test_view_does_not_hide_edits():
    view = SparseView(grown({"a": "1", "b": "1"}), paths="a")
    view.files["a"] = "2"
    view.select(".")
    assert view.files == {"a": "2", "b": "1"}
    with pytest.raises(PathError):
        view.select("b")


def test_view_refuses_outside_files():
    view = SparseView(grown({"a": "1"}), paths="a")
    with pytest.raises(CommitError):
        view.commit("x")
    view.files["b"] = ""
    with pytest.raises(PathError):
        view.commit("x")
