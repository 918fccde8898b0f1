import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.errors import InputError
from patchbench.venvs.lock import Lock, OwnDistribution

OWN = {"name": "shop", "version": "1.0"}
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["3.11", "a==1", "shop", "1.0", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["python", "packages", "own", "name", "version", "entry_points"]), inner
        )
    ),
    max_leaves=8,
)


def test_a_lock_survives_json():
    own = OwnDistribution(
        "My.Shop",
        "1!2.0rc1+local.7",
        entry_points=(("console_scripts", "shop", "shop.cli:main"),),
        metadata=(("Summary", "Café"),),
        modules=("shop",),
        roots=(".", "src"),
    )
    lock = Lock("3.8", ("pytest==8.3.5", "zope.interface==7.0.post1"), own)
    assert {Lock.from_json(json.loads(json.dumps(lock.to_json())))} == {lock}


@pytest.mark.parametrize(
    "pin",
    [
        "lib",
        "lib>=1",
        "lib==1.*",
        "lib @ https://example.invalid/lib.whl",
        "./lib==1",
        "--index-url==1",
        "-e==1",
        "lib==1\n--no-index",
        "lib==1\n",
        "lib==1 --hash=x",
        "lib==1+x.tar.gz",
        "lib[extra]==1",
        "lib===/tmp",
    ],
)
def test_nothing_but_a_name_and_a_version_gets_into_a_lock(pin):
    with pytest.raises(InputError, match="a lock needs"):
        Lock.from_json({"python": "3.11", "packages": [pin]})


@pytest.mark.parametrize(
    "document",
    [
        {"python": "/usr/bin/python3"},
        {"python": "3.7"},
        {"python": "3.11", "index": "https://example.invalid"},
        {"python": "3.11", "packages": ["Shop==1.0"], "own": OWN},
        {"python": "3.11", "own": {**OWN, "name": "../shop"}},
        {"python": "3.11", "own": {**OWN, "modules": [".."]}},
        {"python": "3.11", "own": {**OWN, "modules": "shop"}},
        {"python": "3.11", "own": {**OWN, "roots": ["../.."]}},
        {"python": "3.11", "own": {**OWN, "roots": ["/"]}},
        {"python": "3.11", "own": {**OWN, "entry_points": [["console_scripts", "../x", "a:b"]]}},
        {"python": "3.11", "own": {**OWN, "entry_points": [["g", "x", "a:b\n[h]"]]}},
        {"python": "3.11", "own": {**OWN, "metadata": [["Requires-Dist", "a @ file:///a"]]}},
    ],
)
def test_a_strangers_lock_is_refused_with_the_cause(document):
    with pytest.raises(InputError, match="a lock"):
        Lock.from_json(document)


@given(JSON)
def test_any_json_is_a_lock_or_a_clear_error(value):
    with suppress(InputError):
        lock = Lock.from_json(value)
        assert Lock.from_json(lock.to_json()) == lock
