import pytest
from access_control import AccessDenied, Grants, Policy, Roles, matches


def wiki():
    roles = Roles()
    roles.add("reader")
    roles.add("editor", ["reader"])
    roles.add("admin", ["editor"])
    roles.add("auditor")
    grants = Grants(roles)
    grants.grant("rob", "reader")
    grants.grant("ada", "admin")
    return roles, grants, Policy(grants)


def raises(error, call, *cases):
    for arguments in cases:
        with pytest.raises(error):
            call(*arguments)


def test_ancestors_are_counted_by_the_shortest_chain():
    roles, _, _ = wiki()
    assert roles.lineage("admin") == {"admin": 0, "editor": 1, "reader": 2}
    roles.inherit("admin", "reader")
    assert roles.lineage("admin") == {"admin": 0, "editor": 1, "reader": 1}


def test_cycles_and_duplicates_are_refused():
    roles, _, _ = wiki()
    raises(ValueError, roles.inherit, ("reader", "admin"), ("editor", "editor"))
    raises(ValueError, roles.add, ("editor",))
    assert roles.lineage("reader") == {"reader": 0}


def test_unknown_roles_are_reported():
    roles, grants, policy = wiki()
    raises(KeyError, roles.add, ("guest", ["nobody"]))
    raises(KeyError, grants.grant, ("rob", "guest"))
    raises(KeyError, grants.revoke, ("rob", "guest"))
    raises(KeyError, grants.holders, ("guest", 0))
    raises(KeyError, policy.allow, ("guest", ["read"], "**"))


def test_deleting_a_role_splices_the_chain():
    roles, grants, _ = wiki()
    grants.grant("eve", "editor")
    grants.grant("eve", "auditor")
    roles.remove("editor")
    assert roles.lineage("admin") == {"admin": 0, "reader": 1}
    assert grants.roles_of("eve", 0) == ["auditor"]


def test_inherited_roles_are_held_too():
    _, grants, _ = wiki()
    assert grants.roles_of("ada", 0) == ["admin", "editor", "reader"]
    assert (grants.holders("reader", 0), grants.holders("editor", 0)) == (["ada", "rob"], ["ada"])


def test_grants_include_their_start_but_not_their_end():
    _, grants, _ = wiki()
    grants.grant("tim", "auditor", 10, 20)
    assert [grants.roles_of("tim", now) for now in (9, 10, 19, 20)] == [
        [],
        ["auditor"],
        ["auditor"],
        [],
    ]
    raises(ValueError, grants.grant, ("tim", "auditor", 5, 5))


def test_revoking_touches_one_user_and_role():
    _, grants, _ = wiki()
    grants.grant("rob", "admin", 0, 5)
    grants.grant("rob", "admin", 50)
    assert (grants.revoke("rob", "admin"), grants.revoke("rob", "admin")) == (2, 0)
    assert (grants.roles_of("rob", 0), grants.holders("admin", 60)) == (["reader"], ["ada"])


def test_only_ended_grants_are_cleaned_up():
    _, grants, _ = wiki()
    grants.grant("old", "auditor", 0, 10)
    grants.grant("new", "auditor", 30, 40)
    assert (grants.purge(9), grants.purge(10)) == (0, 1)
    assert (grants.holders("auditor", 5), grants.holders("auditor", 30)) == ([], ["new"])


def test_single_star_is_exactly_one_segment():
    paths = ["/docs//a/", "docs", "docs/a/b", "blog/a"]
    assert [matches("docs/*", path, "rob") for path in paths] == [True, False, False, False]
    assert matches("/", "", "rob")


def test_double_star_takes_whatever_is_left():
    paths = ["home/rob", "home/rob/a/b", "home/ada/a", "home"]
    assert [matches("home/{user}/**", path, "rob") for path in paths] == [True, True, False, False]
    raises(ValueError, matches, ("**/a", "a", "rob"))


def test_nothing_is_allowed_without_a_rule():
    _, _, policy = wiki()
    policy.allow("editor", ["write", "move"], "docs/**")
    assert policy.explain("ada", "write", "docs/a") == (True, 1)
    for request in [("rob", "write", "docs/a"), ("ada", "erase", "docs/a"), ("ada", "write", "x")]:
        assert policy.explain(*request) == (False, None)


def test_more_specific_pattern_wins():
    _, _, policy = wiki()
    policy.deny("admin", ["*"], "*/*/*")
    policy.deny("admin", ["*"], "docs/**")
    policy.allow("reader", ["read"], "docs/*/**")
    policy.allow("reader", ["read"], "docs/faq/**")
    assert policy.explain("ada", "read", "docs") == (False, 2)
    assert policy.explain("ada", "read", "docs/a/b") == (True, 3)
    assert policy.explain("ada", "read", "docs/faq/b") == (True, 4)


def test_nearer_role_wins_and_then_deny():
    _, grants, policy = wiki()
    policy.allow("admin", ["read"], "logs")
    policy.deny("reader", ["read"], "logs")
    policy.deny("reader", ["*"], "logs")
    assert policy.explain("ada", "read", "logs") == (True, 1)
    grants.grant("ada", "reader")
    assert policy.explain("ada", "read", "logs") == (False, 2)


def test_every_condition_must_hold():
    _, _, policy = wiki()
    policy.allow("reader", ["read"], "**", when={"mfa": True, "site": ["hq", "lab"]})
    contexts = [
        {"mfa": True, "site": "lab"},
        {"mfa": False, "site": "hq"},
        {"mfa": True, "site": "bar"},
        {"mfa": True},
    ]
    assert [policy.check("rob", "read", "a", context=each) for each in contexts] == [
        True,
        False,
        False,
        False,
    ]


def test_missing_context_does_not_escape_a_ban():
    _, _, policy = wiki()
    policy.allow("reader", ["read"], "**")
    policy.deny("reader", ["read"], "**", when={"abroad": True})
    assert not policy.check("rob", "read", "a")
    assert policy.visible("rob", "read", ["a"], context={"abroad": False}) == ["a"]


def test_rule_ids_are_never_reused():
    _, _, policy = wiki()
    policy.drop(policy.allow("reader", ["read"], "**"))
    assert not policy.check("rob", "read", "a")
    raises(KeyError, policy.drop, (1,))
    raises(ValueError, policy.deny, ("reader", [], "a"), ("reader", ["read"], "**/a"))
    assert policy.deny("reader", ["read"], "a") == 2


def test_refusal_names_its_rule():
    _, _, policy = wiki()
    policy.allow("reader", ["read"], "home/{user}")
    policy.deny("reader", ["read"], "home/*")
    assert policy.require("rob", "read", "home/rob") is None
    with pytest.raises(AccessDenied) as caught:
        policy.require("rob", "read", "home/ada")
    assert caught.value.rule == 2


def test_listings_follow_the_clock():
    _, grants, policy = wiki()
    grants.grant("rob", "auditor", 1, 9)
    policy.allow("auditor", ["read"], "logs/*")
    paths = ["logs/b", "docs/a", "logs/a"]
    assert policy.visible("rob", "read", paths, now=1) == ["logs/b", "logs/a"]
    assert policy.visible("rob", "read", paths) == []
