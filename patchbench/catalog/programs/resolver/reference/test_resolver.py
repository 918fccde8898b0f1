import pytest
from resolver import (
    Index,
    ResolutionError,
    changes,
    compare,
    dependents,
    install_order,
    resolve,
    satisfies,
)


def allowed(constraint, versions):
    return [version for version in versions.split() if satisfies(version, constraint)]


def sample():
    index = Index()
    for version in "1.9", "2.0", "1.10", "3.0-rc1":
        index.add("Log", version)
    index.add("db", "1", ["log ^1"])
    index.add("db", "2", ["log ^2"])
    index.add("app", "1", ["DB"])
    return index


def test_parts_are_ordered_as_numbers():
    assert [compare("1.10", "1.9"), compare(" 1 ", "1.0.0"), compare("1.2.3", "2")] == [1, 0, -1]


def test_previews_come_before_their_release():
    assert [compare("1-rc1", "1"), compare("1-beta", "1-alpha"), compare("2-a", "1")] == [-1, 1, 1]


def test_malformed_text_is_rejected():
    for version in "", "1.2.3.4", "1.+2", "1-", "1-a.b":
        with pytest.raises(ValueError):
            compare(version, "1")
    for requirement in "", "log>=1", "log >=1,":
        with pytest.raises(ValueError):
            resolve(sample(), [requirement])


def test_every_clause_must_hold():
    assert allowed(">=1, <4, != 2", "0 1 2 3 4") == ["1", "3"]
    assert allowed(">1,<=3", "1 2 3 4") == ["2", "3"]
    assert allowed("2", "1 2.0 3") == allowed("==2", "1 2.0 3") == ["2.0"]
    assert allowed(" * ", "0 9") == ["0", "9"]


def test_caret_keeps_the_first_significant_part():
    assert allowed("^1.2", "1.1 1.2 1.9 2") == ["1.2", "1.9"]
    assert allowed("^0.2.1", "0.2 0.2.7 0.3") == ["0.2.7"]
    assert allowed("^0.0", "0.0.5 0.1") == ["0.0.5"]


def test_tilde_keeps_the_minor_if_it_is_written():
    assert allowed("~1.2", "1.1 1.2.9 1.3") == ["1.2.9"]
    assert allowed("~1", "1.5 2") == ["1.5"]


def test_previews_are_opt_in():
    assert satisfies("2-rc1", ">=1, <=2") is False
    assert allowed(">=2-rc1", "2-beta 2-rc2 2 3-rc1") == ["2-rc2", "2"]


def test_releases_are_listed_newest_first():
    index = sample()
    index.yank("LOG", "2")
    assert index.versions("LOG") == ["3.0.0-rc1", "1.10.0", "1.9.0"]
    assert index.versions("nothing") == []


def test_publishing_mistakes_are_caught():
    with pytest.raises(ValueError):
        sample().add("log", "2.0.0")
    with pytest.raises(KeyError):
        sample().yank("log", "7")


def test_the_newest_stable_versions_win():
    assert resolve(sample(), ["app"]) == {"app": "1.0.0", "db": "2.0.0", "log": "2.0.0"}
    assert resolve(sample(), []) == {}


def test_a_conflict_falls_back_to_an_older_release():
    assert resolve(sample(), ["db", "log >1, <2"]) == {"db": "1.0.0", "log": "1.10.0"}


def test_earlier_names_get_first_pick():
    index = sample()
    index.add("web-ui", "1")
    index.add("web-ui", "2", ["log <2"])
    assert resolve(index, ["web-ui", "log"]) == {"log": "2.0.0", "web-ui": "1.0.0"}


def test_impossible_requests_fail():
    for requirements in ["missing"], ["db 2", "log ^1"]:
        with pytest.raises(ResolutionError):
            resolve(sample(), requirements)


def test_a_lock_is_kept_while_it_fits():
    index = sample()
    index.yank("log", "1.9")
    assert resolve(index, ["log"], {"Log": "1.9", "db": "1"}) == {"log": "1.9.0"}
    assert resolve(index, ["log >1.9"], {"log": "1.9"}) == {"log": "2.0.0"}


def test_dependencies_are_installed_first():
    index = sample()
    index.add("zip", "1")
    solution = resolve(index, ["zip", "app"])
    assert install_order(index, solution) == ["log", "db", "app", "zip"]
    assert dependents(index, solution, "Log") == ["app", "db"]
    assert dependents(index, solution, "app") == []


def test_cycles_resolve_but_have_no_order():
    index = Index()
    index.add("hen", "1", ["egg"])
    index.add("egg", "1", ["hen"])
    solution = resolve(index, ["hen"])
    assert dependents(index, solution, "hen") == ["egg"]
    with pytest.raises(ResolutionError):
        install_order(index, solution)


def test_moving_between_solutions():
    old, new = (
        {"d": "1.9", "c": "2", "b": "1", "e": "1"},
        {"d": "1.10", "c": "1", "a": "1", "e": "1.0"},
    )
    assert changes(old, new) == [
        ("a", "install"),
        ("b", "remove"),
        ("c", "downgrade"),
        ("d", "upgrade"),
    ]
