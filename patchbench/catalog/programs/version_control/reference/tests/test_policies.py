import pytest

from version_control import (
    ContentRules,
    FormatError,
    MessageStyle,
    Policy,
    PolicyError,
    Repository,
    compose_message,
    fix_whitespace,
    parse_message,
)


def started(files):
    repo = Repository()
    repo.record("base", files)
    repo.switch("t", create=True)
    return repo


def test_structured_message_is_read():
    assert parse_message("Fix(ui)!: a\n\nCloses: #9, #2") == ("fix", "ui", "a", True, [2, 9])
    assert parse_message("plain\n\nBreaking: yes") == (None, None, "plain", True, [])


def test_composed_message_lists_issues():
    assert (
        compose_message("a  b", "c d", kind="fix", scope="x", issues=[2, 1], width=1)
        == "fix(x): a b\n\nc\nd\n\nFixes: #1\nFixes: #2"
    )
    assert compose_message("a") == "a"
    with pytest.raises(FormatError):
        compose_message("a", breaking=True)


def test_sloppy_subject_has_many_faults():
    assert MessageStyle(subject=5).check("WIP x.\nmore") == [
        "subject-length",
        "subject-period",
        "no-gap",
        "unfinished",
    ]
    assert MessageStyle().check(" ") == ["empty"]


def test_long_links_and_trailers_pass():
    assert MessageStyle(body=3).check("s\n\nlonglink\n\nKey: a b") == []
    assert MessageStyle(body=3).check("s\n\nab c") == ["body-length"]


def test_kinds_scopes_and_trailers_are_required():
    style = MessageStyle(kinds=["fix"], scopes=["ui"], trailers=["Bug"])
    assert style.check("feat(db): x") == ["kind", "scope", "trailer:Bug"]
    assert style.check("fix: x\n\nbug: 1") == []


def test_only_new_lines_are_checked():
    repo = started({"a": "old \n"})
    repo.record("x", {"a": "old \nnew \n \tx\n<<<<<<< a\n"})
    assert ContentRules().check(repo, "HEAD") == [
        ("a", 2, "trailing-space"),
        ("a", 3, "mixed-indent"),
        ("a", 4, "marker"),
    ]


def test_staged_file_breaks_every_limit():
    repo = started({"a": ""})
    repo.write({"A": "éé"})
    repo.add()
    assert [f.rule for f in ContentRules(width=1, size=3, forbid="A").check(repo)] == [
        "case",
        "forbidden",
        "no-newline",
        "size",
        "width",
    ]


def test_attribute_allows_trailing_space():
    repo = started({".vcattributes": "*.md -whitespace", "z": "z"})
    repo.record("x", {"a.md": "a \n", "z": None})
    assert ContentRules().check(repo, "HEAD") == []


def test_whitespace_is_fixed_in_new_lines():
    repo = started({"a": "old \n"})
    repo.write({"a": "old \nnew \nend"})
    repo.add()
    assert fix_whitespace(repo) == ["a"]
    assert repo.files == {"a": "old \nnew\nend\n"}


def test_signed_work_reaches_main():
    repo = started({"a": ""})
    repo.record("x", {"b": ""}, signoff=True)
    Policy().protect("main", signoff=True).update(repo, "main")
    assert repo.subjects("main") == ["x", "base"]


def test_each_commit_is_judged():
    repo = started({"a": ""})
    oid = repo.record("x.", {"b": "b"})
    p = Policy().protect("m*", signoff=True, style=MessageStyle(), content=ContentRules())
    assert p.check(repo, "main") == [("no-newline", oid), ("signoff", oid), ("subject-period", oid)]


def test_outsider_cannot_rewrite_main():
    repo = started({"a": ""})
    repo.amend("other")
    p = Policy().protect("main", users=["a@x"])
    assert p.check(repo, "main") == [("rewrite", None), ("user", None)]
    with pytest.raises(PolicyError):
        p.update(repo, "main")


def test_new_linear_branch_refuses_a_merge():
    repo = started({"a": ""})
    repo.record("x", {"b": ""})
    repo.detach("main")
    repo.merge("t", ff="never")
    assert Policy().protect("r", linear=True).check(repo, "r") == [("linear", repo.head)]


def test_protected_branch_cannot_be_deleted():
    repo = started({"a": ""})
    with pytest.raises(PolicyError):
        Policy().protect("main").delete(repo, "main")
    assert Policy().protect("main", rewrites=True).delete(repo, "main") == repo.head


def test_old_branches_are_reported():
    repo = started({"a": ""})
    repo.create_branch("done")
    repo.record("x", {"b": ""})
    repo.switch("main")
    assert Policy().stale(repo, 1) == {"done": "merged", "t": "idle"}
    assert Policy().protect("done").stale(repo, 0) == {}
