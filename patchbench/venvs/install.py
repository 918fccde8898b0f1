"""Builds a lock's virtual environment under another name, and renames it when it is whole."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path

from patchbench.errors import UnmetNeedError
from patchbench.text import one_line
from patchbench.venvs import cache, uv
from patchbench.venvs.lock import Lock
from patchbench.venvs.own import write_wheel
from patchbench.venvs.venv import PREFIX, RECORD, Venv
from patchbench.venvs.wheels import with_built_wheels

_BYTECODE_SCRIPT = Path(__file__).with_name("scripts") / "bytecode.py"
_VENDORED = re.compile(r"_*(vendor|vendored|extern|externals|third_party|bundled|packages)")


def build_once(lock: Lock, folder: Path) -> Venv:
    try:
        with cache.turn_to_build(folder):
            if not Venv.found_in(folder):
                for left in (folder, *folder.parent.glob(f"{folder.name}.draft-*")):
                    shutil.rmtree(left, ignore_errors=True)
                # Its name is new each time, since a killed builder's uv may still be writing.
                draft = Path(tempfile.mkdtemp(prefix=f"{folder.name}.draft-", dir=folder.parent))
                try:
                    _build(lock, draft)
                    draft.chmod(0o755)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
            venv = Venv.found_in(folder)
    except uv.UvError as error:
        raise UnmetNeedError(
            f"The packages of this project's Python {lock.python} could not be installed: {error}. "
            "Check the network, and which index pip is set to use (`pip config list`)."
        ) from error
    except OSError as error:
        raise UnmetNeedError(
            f"A virtual environment could not be written in {cache.root()}: {error.strerror}. "
            "Set PATCHBENCH_CACHE to a folder that can be written and has room."
        ) from error
    if venv is None:
        raise UnmetNeedError("A package replaced its environment's Python. Do not use this task.")
    return venv


def _build(lock: Lock, draft: Path) -> None:
    interpreter, prefix = uv.find_python(lock.python), draft / PREFIX
    uv.run("venv", "--relocatable", "--no-project", "--python", interpreter, prefix)
    venv = Venv(str(prefix), ())
    site_packages, program = venv.site_packages, os.path.realpath(venv.python)
    wanted = [*lock.packages, *([str(write_wheel(lock.own, draft))] if lock.own else [])]
    if wanted:
        # One call installs everything. A second would start this Python outside the jail, and
        # with it any .pth file that the first had installed.
        options = ["--python", venv.python, "--no-deps", "--link-mode=hardlink"]
        with_built_wheels(
            lock.python, lambda wheels: uv.pip("install", *options, *wanted, wheels=wheels)
        )
    if lock.own:
        _remove_copies(site_packages, lock.own.modules)
    _compile(program, site_packages)
    record = {"lock": lock.to_json(), "interpreter_paths": _interpreter_paths(program)}
    (draft / RECORD).write_text(json.dumps(record))


def _remove_copies(site_packages: Path, modules: Collection[str]) -> None:
    """A fork under another name, or a vendored copy, would hold the answer to every task."""
    vendors = [Path(top) for top, _, _ in os.walk(site_packages)]
    for folder in [site_packages, *(v for v in vendors if _VENDORED.fullmatch(v.name))]:
        for name in modules:
            shutil.rmtree(folder / name, ignore_errors=True)
            (folder / f"{name}.py").unlink(missing_ok=True)


def _compile(program: str, site_packages: Path) -> None:
    """Bytecode is made now, because the environment is read-only afterwards."""
    store = cache.root() / cache.BYTECODE
    command = [program, "-I", "-S", "-B", str(_BYTECODE_SCRIPT), str(site_packages), str(store)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        raise OSError(0, one_line(result.stderr.strip().rpartition("\n")[2]))


def _interpreter_paths(program: str) -> list[str]:
    """Not the whole prefix, which may be a home's .local or a conda with all its environments."""
    prefix = Path(program).parents[1]
    if prefix in (Path("/"), Path("/usr")):  # Every jail can read the system's own folders.
        return [program]
    parts = [prefix / name for name in ("lib", "lib64", "include", "share/zoneinfo")]
    return [program, *(str(part) for part in parts if part.is_dir())]
