import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import patchbench

ROOT = Path(__file__).parents[1]


def applies(requirement, extras=()):
    marker = requirement.marker
    return marker is None or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def test_requirements_txt_pins_every_dependency_and_all_that_they_need():
    lines = filter(applies, map(Requirement, (ROOT / "requirements.txt").read_text().splitlines()))
    pins = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in lines}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pending, seen = list(filter(applies, map(Requirement, declared))), set()
    for needed in pending:
        name = canonicalize_name(needed.name)
        assert name in pins, f"{name} is not pinned; run scripts/pin"
        assert needed.specifier.contains(pins[name]), f"{needed} is pinned wrong; run scripts/pin"
        if (name, *needed.extras) not in seen:
            seen.add((name, *needed.extras))
            further = map(Requirement, metadata.requires(name) or ())
            pending += [each for each in further if applies(each, needed.extras)]
    assert pins.keys() == {name for name, *_ in seen}, "something is pinned for nothing"


def test_every_exported_name_exists_and_the_versions_agree():
    assert all(getattr(patchbench, name) for name in patchbench.__all__)
    assert f"\nversion: {patchbench.__version__}\n" in (ROOT / "openenv.yaml").read_text()
