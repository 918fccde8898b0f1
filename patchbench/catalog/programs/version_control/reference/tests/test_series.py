import pytest

from version_control import (
    PatchError,
    Repository,
    apply_series,
    collect_trailers,
    compare_series,
    format_comparison,
    format_series,
    missing_patches,
    read_mails,
    series_files,
)


def grown(*changes):
    repo = Repository()
    for number, files in enumerate(changes):
        repo.record(f"c{number}", files)
    return repo


def test_single_patch_has_no_numbers():
    assert format_series(grown({"a": "1\n"})).split("\n")[2:6] == [
        "Date: 1970-01-01 00:00:00 +0000",
        "Subject: [PATCH] c0",
        "",
        "---",
    ]


def test_series_rebuilds_the_history():
    source = grown({"a": "1\n", "z": "z"}, {"a": None, "b": "1\n"}, {"z": None})
    repo = grown()
    apply_series(repo, format_series(source))
    assert repo.head == source.head


def test_cover_letter_sums_up():
    files = series_files(grown({"a": "1\n"}, {"a": "2\n"}), version=2, cover="Hi")
    assert list(files) == ["v2-0000-cover.patch", "v2-0001-c0.patch", "v2-0002-c1.patch"]
    assert (
        read_mails(files["v2-0000-cover.patch"])[0].patch == "Anonymous (2):\n  c0\n  c1\n+2 -1\n"
    )


def test_long_subject_and_rules_survive_the_mail():
    repo = Repository(zone="-0330")
    repo.record("word " * 20 + "\n\n---\n>From patch", {"a": ""})
    mail = read_mails(format_series(repo))[0]
    assert mail.subject == repo.show().subject
    assert (mail.body, mail.author.offset) == ("---\n>From patch", -210)


def test_incomplete_series_is_refused():
    text = series_files(grown({"a": ""}, {"b": ""}))["0002-c1.patch"]
    assert missing_patches(text) == [1]
    with pytest.raises(PatchError):
        apply_series(grown(), text)


def test_applied_patch_is_skipped():
    text = format_series(grown({"a": "1\n"}, {"a": "2\n"}))
    assert apply_series(grown({"a": "1\n"}), text) == [("c0", "skipped"), ("c1", "applied")]
    with pytest.raises(PatchError):
        apply_series(grown({"a": "3\n"}), text)


def test_newest_version_is_applied():
    text = format_series(grown({"a": "2"}), version=2) + format_series(grown({"a": "1"}))
    repo = grown()
    apply_series(repo, text, signoff=True)
    assert repo.files == {"a": "2"}
    assert repo.show().trailers == [("Signed-off-by", repo.user)]


def test_replies_add_trailers():
    text = format_series(grown({"a": ""}, {"b": ""}))
    text = collect_trailers(text, [(0, "Acked-by: A"), (2, "> Acked-by: Q\nTested-by: B")])
    assert [m.body for m in read_mails(text)] == ["Acked-by: A", "Acked-by: A\nTested-by: B"]


def test_binary_and_broken_mails_are_refused():
    with pytest.raises(PatchError):
        format_series(grown({"a": "\0"}))
    with pytest.raises(PatchError):
        read_mails("From patch\nFrom: A <a@x>\n\n---\n")
    with pytest.raises(PatchError):
        missing_patches("")


def test_reworked_patch_shows_its_difference():
    repo = grown({"a": "1\n"})
    repo.tag("v1")
    repo.write({"a": "2\n"})
    repo.add()
    repo.amend()
    assert format_comparison(repo, "v1", "@") == ["1 ! 1 c0", "    - a: +1", "    + a: +2"]


def test_series_gains_and_loses_commits():
    repo = grown({"a": "1"}, {"b": "2"})
    repo.detach("@~")
    repo.record("new", {"c": "3"})
    assert [row[:4] for row in compare_series(repo, "main", "@")] == [
        ("<", 2, None, "c1"),
        ("=", 1, 1, "c0"),
        (">", None, 2, "new"),
    ]
