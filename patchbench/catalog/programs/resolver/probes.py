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


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ResolutionError:
        return "ResolutionError"
    except ValueError:
        return "ValueError"
    except KeyError:
        return "KeyError"


def table(constraints, versions):
    return [[satisfies(version, one) for version in versions.split()] for one in constraints]


def registry():
    index = Index()
    for version in "0.9", "1.4.2", "2.1-beta", "1.12":
        index.add("TLS", version)
    index.add("http", "3", ["tls ~0.9"])
    index.add("http", "4", ["Tls >=1, <2", "z_lib"])
    index.add("z_lib", "1.1")
    index.add("cli", "5", ["http"])
    return index


def probe_ordering():
    return [compare(version, "3.10") for version in ("3.9.9", "3.10.0 ", "3.10.1", "4", "03.10")]


def probe_pre_release_ordering():
    return [
        compare(version, "3.1-m2")
        for version in ("3.1", "3.1-m10", "3.1.0-m2", "3.1-z", "3.0.9", "3.2-a")
    ]


def probe_malformed_text():
    return (
        [
            attempt(compare, "2", version)
            for version in ("2..1", "2.0.0.0", "v2", "2_0", "2.1-", "2-a+b")
        ],
        [attempt(resolve, registry(), [text]) for text in (" ", "tls^1", "tls =>1")],
    )


def probe_comparisons():
    return table(["<5", "<=5", ">5", ">= 5", "==5", "!=5", "5.0", "", "*", " >4 , <6"], "4 5 6")


def probe_caret():
    return table(["^3.1.4", "^0.4.2", "^0.0.3", "^0"], "0.0.3 0.0.4 0.4.9 0.5 1 3.1.3 3.8 4")


def probe_tilde():
    return table(["~3.1.4", "~3.1", "~3"], "3.1 3.1.4 3.1.8 3.2 4")


def probe_pre_releases():
    return table(["*", "<=5", "^5-b", "5-b"], "5-a 5-b 5-c 5.1-b 5")


def probe_listing():
    index = registry()
    before = index.versions("Tls")
    index.yank("TLS", "1.12.0")
    return before, index.versions("tls"), index.versions("ftp")


def probe_publishing_mistakes():
    index = registry()
    return (
        attempt(index.add, "HTTP", "3.0"),
        attempt(index.yank, "http", "5"),
        attempt(index.yank, "ftp", "1"),
    )


def probe_newest_versions():
    index = registry()
    return [resolve(index, wanted) for wanted in (["CLI"], ["tls"], ["tls >=2.1-alpha"], [])]


def probe_backtracking():
    index = registry()
    return resolve(index, ["cli", "tls <1"]), resolve(index, ["http", "tls >0.9, !=1.12"])


def probe_decision_order():
    index = Index()
    for name, other in ("north", "south"), ("south", "north"):
        index.add(name, "1")
        index.add(name, "2", [other + " 1"])
    return resolve(index, ["south", "north"])


def probe_no_solution():
    index = registry()
    return [
        attempt(resolve, index, wanted)
        for wanted in (["ftp"], ["http 3", "tls >1"], ["tls 0.9", "tls 1.12"])
    ]


def probe_locks_and_yanks():
    index = registry()
    index.yank("tls", "1.4.2")
    locks = [{"TLS": "1.4.2"}, {"http": "3"}, {"tls": "0.9", "cli": "5"}, {"tls": "8"}]
    return [resolve(index, ["http"], lock) for lock in locks]


def probe_install_order():
    index = registry()
    return install_order(index, resolve(index, ["cli"])), install_order(index, {})


def probe_dependents():
    index = registry()
    solution = resolve(index, ["cli"])
    return [dependents(index, solution, name) for name in ("TLS", "http", "cli")]


def probe_cycles():
    index = Index()
    for name, needed in "xy", "yz", "zx":
        index.add(name, "2", [needed + " ^2"])
    solution = resolve(index, ["y"])
    return solution, dependents(index, solution, "x"), attempt(install_order, index, solution)


def probe_changes():
    old, new = (
        {"tls": "2.1-beta", "http": "4", "cli": "5", "gui": "1"},
        {"tls": "2.1", "http": "3", "cli": "5.0.0", "api": "2"},
    )
    return changes(old, new), changes(new, old)
