"""The Dockerfile, built and run with buildah. PATCHBENCH_BASE_IMAGE names the base to build on."""

import json
import os
import re
import shutil
import socket
import subprocess
import uuid
from importlib import metadata

import httpx
import pytest
from live_server import ROOT, wait_until
from worked import SOLVED

BASE = os.environ.get("PATCHBENCH_BASE_IMAGE")
pytestmark = pytest.mark.skipif(
    not (BASE and shutil.which("buildah")), reason="needs buildah, and PATCHBENCH_BASE_IMAGE set"
)


def buildah(*arguments):
    done = subprocess.run(["buildah", *arguments], stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout.strip()


@pytest.fixture(scope="module")
def container():
    image = f"patchbench-test-{uuid.uuid4().hex}"
    buildah("build", "--isolation=chroot", f"--build-arg=BASE={BASE}", f"--tag={image}", str(ROOT))
    name = buildah("from", image)
    yield name
    buildah("rm", name)
    buildah("rmi", image)


@pytest.mark.parametrize("user", [[], ["--user=65532:65532"]], ids=["its own uid", "any uid"])
def test_the_image_solves_a_task_fully_isolated_and_writes_only_to_tmp(container, user):
    config = json.loads(buildah("inspect", container))["OCIv1"]["config"]
    assert config["User"] == "1000:1000"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    inside = ["run", "--isolation=chroot", *user, f"--env=PORT={port}", "--env=HOST=127.0.0.1"]
    inside += [container, "--"]
    # With nothing else that this uid can write, the root is as good as read-only.
    writable = buildah(*inside, "sh", "-c", "find /opt /usr /etc ! -type l -writable; true")
    assert writable == ""

    started = ["sh", "-c", 'echo $$; exec "$@"', "sh", *config["Cmd"]]
    process = subprocess.Popen(["buildah", *inside, *started], stdout=subprocess.PIPE)
    pid = int(process.stdout.readline())  # Chroot isolation shares our process ids.
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as http:

            def health():
                assert process.poll() is None
                try:
                    return http.get("/health").json()
                except httpx.TransportError:
                    return None

            assert wait_until(health) == {"status": "healthy", "isolation": "full", "shell": True}
            http.post("/reset", json={"task_id": "medium_01"})
            seen = http.post("/step", json={"bash": "pytest -q; git log --oneline"}).json()
            assert re.search(r"\d failed.*Initial commit", seen["observation"]["test_output"], re.S)
            assert http.post("/step", json={"patched_code": SOLVED}).json()["reward"] == 0.9375
        check = (ROOT / "Dockerfile").read_text().split("HEALTHCHECK")[1].split("CMD ")[1]
        buildah(*inside, *json.loads(check))
    finally:
        os.kill(pid, 15)
        process.communicate(timeout=60)


def test_the_shell_and_real_projects_are_confined_in_the_image(container):
    """The quick suite's own tests, as the image's user, where namespaces are really refused."""
    volumes = [f"--volume={ROOT / name}:/check/{name}:ro" for name in ("tests", "pyproject.toml")]
    inside = ["run", "--isolation=chroot", *volumes, "--env=PYTHONPATH=/tmp/extra", container]
    extra = f"hypothesis=={metadata.version('hypothesis')}"  # Only the tests need it.
    buildah(*inside, "--", "pip", "install", "--no-cache-dir", "--target=/tmp/extra", extra)
    inside += ["--", "python", "/check/tests/support/docker_host.py"]
    assert "shell: on, without user namespaces" in buildah(*inside, "patchbench", "doctor")
    files = ["conformance/test_shell_decoys.py", "confinement/test_jail.py", "workspace"]
    tests = [f"/check/tests/{file}" for file in files]
    buildah(*inside, "pytest", "-q", "-pno:cacheprovider", "-knot namespaces", *tests)


def test_the_image_builds_a_virtual_environment_in_its_own_cache(container):
    script = """
import sys
from patchbench import venvs
lock = venvs.Lock("%d.%d" % sys.version_info[:2], ("iniconfig==2.0.0",))
print(*venvs.ensure(lock).module_names())
"""
    inside = ["run", "--isolation=chroot", "--user=65532:65532", container, "--"]
    assert "iniconfig" in buildah(*inside, "python", "-c", script)
