"""The package works once installed, with no checkout in sight."""

import subprocess
import sys
import zipfile

import httpx
import pytest
from live_server import ROOT, live_server
from worked import SOLVED


def run(*command, cwd=None):
    subprocess.run(list(map(str, command)), cwd=cwd, check=True)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_serves_and_solves(way, tmp_path):
    clone, venv = tmp_path / "clone", tmp_path / "venv"
    run("git", "clone", "--quiet", ROOT, clone)
    run(sys.executable, "-m", "venv", venv)
    pip, source = venv / "bin" / "pip", f"git+file://{clone}"
    if way == "wheel":
        run(pip, "wheel", "--quiet", "--no-deps", clone, cwd=tmp_path)
        [source] = tmp_path.glob("*.whl")
        tops = {name.split("/")[0] for name in zipfile.ZipFile(source).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"patchbench"}
        assert source.stat().st_size < 5_000_000
    run(pip, "install", "--quiet", source)
    run("rm", "-rf", clone)

    command = ("env", "-C", str(tmp_path), str(venv / "bin" / "patchbench"), "serve")
    with (
        live_server("--require-isolation", command=command) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as http,
    ):
        assert sum(http.get("/").json()["splits"].values()) > 1000
        assert http.get("/web").status_code == 200
        http.post("/reset", json={"task_id": "medium_01"})
        assert http.post("/step", json={"patched_code": SOLVED}).json()["reward"] == 0.9375
