from access_control import AccessDenied, Grants, Policy, Roles, matches


def _clinic():
    roles = Roles()
    roles.add("staff")
    roles.add("nurse", ["staff"])
    roles.add("clerk", ["staff"])
    roles.add("lead", ["nurse", "clerk"])
    roles.add("guest")
    grants = Grants(roles)
    grants.grant("liv", "lead")
    grants.grant("cal", "clerk")
    grants.grant("nat", "nurse", 1, 100)
    return roles, grants, Policy(grants)


def _try(call, *args):
    try:
        return call(*args)
    except AccessDenied as error:
        return "AccessDenied", error.rule
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def probe_lineage():
    roles, _, _ = _clinic()
    roles.inherit("staff", "guest")
    before = roles.lineage("lead")
    roles.inherit("lead", "guest")
    roles.inherit("nurse", "clerk")
    return before, roles.lineage("lead"), roles.lineage("guest")


def probe_refused_role_changes():
    roles, _, _ = _clinic()
    links = [("staff", "lead"), ("guest", "guest"), ("ghost", "staff"), ("staff", "ghost")]
    return (
        [_try(roles.inherit, *link) for link in links],
        _try(roles.add, "nurse"),
        _try(roles.add, "temp", ["staff", "ghost"]),
        _try(roles.lineage, "temp"),
        roles.lineage("nurse"),
    )


def probe_unknown_roles():
    roles, grants, policy = _clinic()
    return [
        _try(roles.remove, "ghost"),
        _try(grants.grant, "cal", "ghost"),
        _try(grants.revoke, "cal", "ghost"),
        _try(grants.holders, "ghost", 5),
        _try(policy.deny, "ghost", ["view"], "x"),
        policy.deny("guest", ["view"], "x"),
    ]


def probe_role_removal():
    roles, grants, _ = _clinic()
    grants.grant("cal", "guest")
    roles.remove("clerk")
    return roles.lineage("lead"), grants.roles_of("cal", 3), grants.holders("staff", 3)


def probe_grant_windows():
    _, grants, _ = _clinic()
    grants.grant("nat", "guest", 99, 101)
    return [grants.roles_of("nat", now) for now in (0, 1, 99, 100, 101)], [
        _try(grants.grant, "zoe", "guest", 7, end) for end in (0, 7)
    ]


def probe_holders():
    _, grants, _ = _clinic()
    return [grants.holders(role, now) for role in ("staff", "nurse", "guest") for now in (0, 50)]


def probe_revoking():
    _, grants, _ = _clinic()
    grants.grant("nat", "nurse", 200)
    grants.grant("nat", "clerk")
    counts = [
        grants.revoke(*pair) for pair in [("nat", "nurse"), ("liv", "nurse"), ("cal", "clerk")]
    ]
    return counts, grants.roles_of("nat", 250), grants.holders("clerk", 1)


def probe_purging():
    _, grants, _ = _clinic()
    grants.grant("zoe", "guest", 2, 3)
    grants.grant("zoe", "clerk", 500, 600)
    return (
        [grants.purge(now) for now in (2, 99, 100, 100)],
        grants.holders("nurse", 50),
        grants.roles_of("zoe", 500),
    )


def probe_fixed_length_patterns():
    paths = ["ward/3/bed", "//ward/x/bed/", "ward/bed", "ward/3/bed/1", "ward/3/cot", ""]
    return [matches("/ward/*/bed", path, "cal") for path in paths], [
        matches("", path, "cal") for path in ("/", "a")
    ]


def probe_open_patterns():
    paths = ["cal/notes", "cal/notes/1/2", "liv/notes/1", "cal", "{user}/notes"]
    return (
        [matches("{user}/notes/**", path, "cal") for path in paths],
        matches("**", "", "cal"),
        _try(matches, "a/**/b", "a/b", "cal"),
    )


def probe_default_deny():
    _, _, policy = _clinic()
    policy.allow("nurse", ["view", "sign"], "charts/*")
    requests = [
        ("liv", "sign", "charts/1"),
        ("cal", "sign", "charts/1"),
        ("liv", "shred", "charts/1"),
        ("liv", "view", "bills/1"),
        ("nat", "view", "charts/1"),
        ("nat", "view", "charts/1", 1),
    ]
    return [(policy.explain(*request), policy.check(*request)) for request in requests]


def probe_specificity():
    _, _, policy = _clinic()
    policy.deny("lead", ["*"], "*/*/*/**")
    policy.deny("lead", ["view"], "hr/**")
    policy.allow("staff", ["view"], "hr/*/*")
    policy.allow("staff", ["*"], "hr/{user}/**")
    return [
        policy.explain("liv", "view", path)
        for path in ("a/b/c", "hr/cal", "hr/cal/pay", "hr/liv/pay")
    ]


def probe_tie_breaks():
    _, grants, policy = _clinic()
    policy.deny("staff", ["open"], "safe")
    policy.allow("nurse", ["open"], "safe")
    policy.allow("nurse", ["*"], "safe")
    trace = [policy.explain("liv", "open", "safe")]
    policy.deny("clerk", ["open"], "safe")
    trace.append(policy.explain("liv", "open", "safe"))
    grants.grant("liv", "nurse")
    return trace + [policy.explain("liv", "open", "safe")]


def probe_allow_conditions():
    _, _, policy = _clinic()
    policy.allow("clerk", ["pay"], "**", {"shift": ["day", "late"], "level": 2})
    contexts = [
        {"shift": "late", "level": 2},
        {"shift": "night", "level": 2},
        {"shift": "day", "level": 1},
        {"level": 2},
        None,
    ]
    return [policy.check("cal", "pay", "bills", 0, context) for context in contexts]


def probe_deny_conditions():
    _, _, policy = _clinic()
    policy.allow("staff", ["view"], "rota")
    policy.deny("staff", ["view"], "rota", {"net": ["wifi"], "locked": True})
    contexts = [None, {"net": "wifi"}, {"net": "lan"}, {"net": "wifi", "locked": False}]
    return [policy.explain("cal", "view", "rota", 0, context) for context in contexts]


def probe_rule_ids():
    _, _, policy = _clinic()
    ids = [policy.allow("staff", ["view"], "**"), policy.deny("staff", ["view"], "x")]
    policy.drop(2)
    refused = [
        _try(policy.drop, 2),
        _try(policy.allow, "staff", [], "x"),
        _try(policy.allow, "staff", ["view"], "x/**/*"),
    ]
    return ids, refused, policy.explain("cal", "view", "x"), policy.allow("guest", ["view"], "y")


def probe_require():
    _, _, policy = _clinic()
    policy.allow("nurse", ["dose"], "drugs/*", {"pin": 1})
    policy.deny("staff", ["dose"], "drugs/opiate")
    requests = [
        ("drugs/salt", 5, {"pin": 1}),
        ("drugs/opiate", 5),
        ("drugs/salt", 5),
        ("drugs/opiate",),
    ]
    return [_try(policy.require, "nat", "dose", *request) for request in requests]


def probe_visible():
    _, _, policy = _clinic()
    policy.allow("staff", ["view"], "beds/*")
    policy.allow("nurse", ["view"], "icu", {"badge": "red"})
    paths = ["icu", "beds/9", "roof", "beds/2"]
    return [
        policy.visible("nat", "view", paths, *extra) for extra in [(), (9,), (9, {"badge": "red"})]
    ]
