import pytest

from version_control import (
    Constraint,
    FormatError,
    Releases,
    Repository,
    StateError,
    Version,
    backport,
    branches_with_change,
    changelog_entries,
    format_changelog,
    missing_backports,
    read_changelog,
)


def told(*messages):
    repo = Repository()
    for number, message in enumerate(messages):
        repo.record(message, {f"f{number}": message})
    return repo


def test_previews_sort_before_their_release():
    assert [str(v) for v in sorted(map(Version, ["1.10.0", "1.2.0", "1.2.0-rc.1"]))] == [
        "1.2.0-rc.1",
        "1.2.0",
        "1.10.0",
    ]
    with pytest.raises(FormatError):
        Version("1.02.0")


def test_bump_finishes_a_preview():
    assert str(Version("1.2.3").bump("minor")) == "1.3.0"
    assert str(Version("1.2.0-rc.1").bump("minor")) == "1.2.0"
    assert str(Version("1.2.0-rc.1").bump("major")) == "2.0.0"


def test_previews_only_go_forward():
    assert str(Version("1.0.0-beta.2").preview("beta")) == "1.0.0-beta.3"
    with pytest.raises(FormatError):
        Version("1.0.0-rc.1").preview("beta")


def test_caret_and_tilde_stop_at_their_ceiling():
    known = ["0.2.5", "0.3.0", "1.2.9", "1.3.0", "2.0.0"]
    assert Constraint("^1.2").best(known) == "1.3.0"
    assert Constraint("~1.2").best(known) == "1.2.9"
    assert Constraint("^0.2.1").best(known) == "0.2.5"
    assert Constraint("^0").best(known) == "0.3.0"


def test_partial_versions_cover_their_line():
    assert Constraint("<=1.2").allows("1.2.9") is True
    assert Constraint(">1.2").allows("1.2.9") is False
    assert Constraint("3 | >=1, !=1.0.1").best(["1.0.0", "1.0.1"]) == "1.0.0"
    with pytest.raises(FormatError):
        Constraint("!=1")


def test_previews_need_to_be_asked_for():
    assert Constraint("*").best(["1.0.0-rc.1"]) is None
    assert Constraint(">=1.0.0-rc.1").allows("1.0.0-rc.2") is True


def test_changelog_groups_by_section():
    repo = told("fix: a", "chore: b", "feat(x): c", "fix: a\n\nFixes: #3")
    assert changelog_entries(repo) == [("Added", "x", "C", []), ("Fixed", None, "A", [3])]


def test_trailer_rewords_or_hides_an_entry():
    repo = told("fix: a\n\nChangelog: Skip", "b\n\nChangelog: nice")
    assert changelog_entries(repo) == [("Other", None, "Nice", [])]


def test_reverted_feature_is_left_out():
    repo = told("base", "feat: a")
    repo.revert("HEAD")
    assert changelog_entries(repo) == []
    repo.revert("HEAD")
    assert changelog_entries(repo) == [("Added", None, "A", [])]


def test_changelog_reads_back():
    entries = changelog_entries(told("fix(ui): a b\n\nFixes: #1"))
    text = format_changelog("T", entries, 9)
    assert text == "## T\n\n### Fixed\n\n- ui: A b\n  (#1)\n"
    assert read_changelog(text) == {"T": entries}


def test_first_release_starts_the_changelog():
    repo = told("feat: a")
    assert Releases(repo).publish() == "v0.1.0"
    assert repo.read("CHANGELOG.md") == "# Changelog\n\n## 0.1.0 (1970-01-01)\n\n### Added\n\n- A\n"
    with pytest.raises(StateError):
        Releases(repo).publish()


def test_newer_release_goes_on_top():
    repo = told("fix: a")
    Releases(repo).publish()
    Releases(repo).publish(level="major")
    assert list(read_changelog(repo.read("CHANGELOG.md"))) == [
        "1.0.0 (1970-01-01)",
        "0.0.1 (1970-01-01)",
    ]


def test_breaking_change_raises_the_major():
    repo = told("base", "fix!: a")
    assert Releases(repo).next_version() == "0.1.0"
    repo.tag("v1.4.2", "@~")
    assert Releases(repo).next_version() == "2.0.0"


def test_candidates_are_numbered():
    r = Releases(told("feat: a"))
    r.publish(stage="rc")
    r.publish(stage="rc")
    assert r.versions() == ["0.1.0-rc.1", "0.1.0-rc.2"]


def test_commit_is_traced_to_its_release():
    repo = told("a", "b", "c")
    repo.tag("v1.0.0", "@~2")
    repo.tag("v1.1.0", "@~")
    repo.tag("other")
    assert Releases(repo).first_with("@~2") == "1.0.0"
    assert Releases(repo).first_with("@") is None
    assert Releases(repo).find("^1") == "v1.1.0"


def test_fix_is_backported_once():
    repo = told("base", "feat: a", "fix: b")
    repo.create_branch("r1", "@~2")
    assert [c.subject for c in missing_backports(repo, "r1")] == ["fix: b"]
    assert backport(repo, "r*", "@") == {"r1": "picked"}
    assert backport(repo, "r*", "@") == {"r1": "present"}
    assert branches_with_change(repo, "@") == ["main", "r1"]


def test_trailer_chooses_backport_branches():
    repo = told("base", "a\n\nBackport: x, r*", "fix: b\n\nBackport: none")
    repo.create_branch("r1", "@~2")
    assert [c.subject for c in missing_backports(repo, "r1")] == ["a"]


def test_conflicting_backport_leaves_the_branch():
    repo = told("base", "a")
    repo.create_branch("r1", "@~")
    repo.record("fix: b", {"f1": "b"})
    assert backport(repo, "r1", "@") == {"r1": "conflict"}
