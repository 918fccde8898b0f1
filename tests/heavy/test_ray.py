"""Real Ray clusters on loopback. Only nodes that a test started are ever ended."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from own_python import lock_of
from scripted_endpoint import ScriptedEndpoint, fenced

import patchbench
from patchbench import load_task
from patchbench.errors import InputError, UnmetNeedError
from patchbench.evaluation.folder import read_run
from patchbench.tasks.index import open_index

ray = pytest.importorskip("ray", reason="needs the extra: pip install '.[ray]'")
psutil = pytest.importorskip("psutil", reason="needs psutil")

from ray.cluster_utils import Cluster  # noqa: E402

from patchbench.integrations.ray import RayGrader, connect, grade_many  # noqa: E402
from patchbench.integrations.ray.cluster import loopback_only  # noqa: E402
from patchbench.integrations.ray.episode import RayEpisode  # noqa: E402

CORE = [load_task(entry.id) for entry in open_index().entries("core")]
SLOW_FIX = "import time\ntime.sleep(0.5)\ndef double(x):\n    return x * 2\n"


@contextmanager
def two_nodes():
    folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp")
    with pytest.MonkeyPatch.context() as patch, loopback_only():
        # Killed nodes cannot tidy up, so all that they write goes here.
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("TMPDIR", folder)
        cluster = Cluster(enable_token_auth=False)
        try:
            options = {"num_cpus": 2, "resources": {"TPU": 0}}
            soon = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 1000}
            cluster.add_node(**options, include_dashboard=False, _system_config=soon)
            yield cluster, cluster.add_node(**options)
        finally:
            cluster.shutdown()
            shutil.rmtree(folder, ignore_errors=True)


def processes_of(node):
    return psutil.Process(node.all_processes["raylet"][0].process.pid).children(recursive=True)


def graders_on(node):
    def is_grader(process):
        try:
            return process.cmdline()[0].startswith("ray::NodeGrader")
        except (psutil.Error, IndexError):
            return False

    return [process.pid for process in processes_of(node) if is_grader(process)]


def kill(node):
    """As a power cut would."""
    doomed = processes_of(node)
    node.all_processes["raylet"][0].process.kill()
    for process in doomed:
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue


def evaluate(out, *options):
    command = [sys.executable, "-m", "patchbench", "eval", "--out", out, *options]
    return subprocess.Popen(command, env={**os.environ, "HF_TOKEN": "", "API_KEY": "none"})


def episodes(folder):
    return [replace(episode, seconds=0) for episode in read_run(folder).episodes]


def test_two_nodes_give_the_results_of_one_process_even_if_one_is_killed(make_task, tasks_dir):
    own = make_task()
    items = [(task, files) for task in CORE for files in (task.reference, task.sources)]
    items += [(own, "def ("), (own, "import os; os._exit(0)"), (own, {"conftest.py": ""})]
    items += [("no_such_task", ""), ("easy_01", 7), "no pair"]
    slow = [(own, SLOW_FIX)] * 24
    expected, expected_slow = patchbench.grade_many(items), patchbench.grade_many(slow[:1]) * 24
    assert expected_slow[0][0] == 1.0
    shutil.rmtree(tasks_dir)  # The nodes can have this task only if it is shipped.
    with two_nodes() as (cluster, worker), connect(cluster.address):
        nodes = (cluster.head_node, worker)
        for _ in range(10):  # The second node's workers may take a while to start.
            assert grade_many(slow) == expected_slow
            if all(warm := [graders_on(node) for node in nodes]):
                break
        assert [len(graders) for graders in warm] == [1, 1]
        assert grade_many(items) == expected
        assert [graders_on(node) for node in nodes] == warm

        os.kill(warm[0][0], signal.SIGKILL)  # A grader alone, while its node lives on.
        assert grade_many(slow) == expected_slow

        def cut_off_midway():
            yield from slow[:12]
            time.sleep(0.8)
            kill(worker)
            yield from slow[12:] + items

        assert grade_many(cut_off_midway()) == expected_slow + expected


def test_eval_loses_and_repeats_nothing_when_a_node_is_killed(make_task, tasks_dir, tmp_path):
    make_task()
    wrong = SLOW_FIX.replace("x * 2", "x * x")
    with ScriptedEndpoint(lambda request: fenced(SLOW_FIX if request.turn else wrong)) as model:
        options = ["--tasks", tasks_dir, "--task", "demo", "--attempts", "24"]
        options += ["--model", "scripted", "--base-url", model.url]
        assert evaluate(tmp_path / "alone", *options).wait() == 0
        model.requests.clear()
        with two_nodes() as (cluster, worker):
            run = evaluate(tmp_path / "spread", *options, "--ray", cluster.address)
            while run.poll() is None and not graders_on(worker):
                time.sleep(0.2)
            assert graders_on(worker), "the second node was never used"
            kill(worker)
            unfinished = read_run(tmp_path / "spread").missing
            assert run.wait() == 0
    assert unfinished > 0
    assert len(model.requests) == 48
    assert episodes(tmp_path / "spread") == episodes(tmp_path / "alone")
    assert {(e.solved, e.steps) for e in episodes(tmp_path / "spread")} == {(True, 2)}


def test_shell_episodes_keep_their_files_when_their_node_is_killed(make_task, tasks_dir, tmp_path):
    make_task()
    commands = ["echo $RANDOM$RANDOM >> /tmp/mark; cat /tmp/mark", "cat /tmp/mark"]
    commands.insert(1, "sed -i 's/+/*/' buggy_code.py")
    waiting, go_on = threading.Semaphore(0), threading.Event()

    def script(request):
        if request.turn == 2:
            waiting.release()
            go_on.wait()
        return f"```bash\n{commands[request.turn]}\n```" if request.turn < 3 else "SUBMIT"

    with ScriptedEndpoint(script) as model, two_nodes() as (cluster, worker):
        options = ["--tasks", tasks_dir, "--shell", "--attempts", "6", "--ray", cluster.address]
        run = evaluate(tmp_path / "run", *options, "--model", "scripted", "--base-url", model.url)
        try:
            assert all(waiting.acquire(timeout=300) for _ in range(6))
            assert graders_on(worker), "the second node was never used"
            assert not psutil.Process(run.pid).children(), "the driver ran something itself"
            kill(worker)
        finally:
            go_on.set()
        assert run.wait() == 0
    assert len(model.requests) == 6 * 4
    for episode in episodes(tmp_path / "run"):
        assert episode.solved and "+    return x * 2" in episode.diff
        assert episode.turns[2].output == episode.turns[0].output != ""


def test_a_node_builds_the_environment_and_reports_progress(make_task, monkeypatch, tmp_path):
    monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path / "author"))
    slow = "    import time; time.sleep(1); assert double({0}) == 2 * {0}\n"
    tests = "".join(f"def test_{n}():\n{slow.format(n)}" for n in range(4))
    task = make_task(tests=f"from buggy_code import double\n{tests}")
    task = replace(task, project=replace(task.project, lock=lock_of()))
    monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path / "node"))
    with connect("local"):
        monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path / "driver"))
        grader, progress = RayGrader(), []
        env = patchbench.PatchBenchEnv(grader=grader)
        env.start(task)
        assert list((tmp_path / "node").rglob("pyvenv.cfg"))
        verdict = grader.grade(task, task.solution, on_progress=lambda *now: progress.append(now))
        assert verdict.solved and progress[-1] == (4, 4) and progress[0] < (4, 4)
        with closing(RayEpisode(grader, task)) as episode:
            where = patchbench.PatchBenchAction(bash="python -c 'import sys; print(sys.prefix)'")
            assert str(tmp_path / "node") in episode.play(where).played.obs.test_output
        project = replace(task.project, lock=replace(lock_of(), python="3.99"))
        with pytest.raises(UnmetNeedError, match=r"3\.99"):
            grader.prepare(replace(task, project=project, record=replace(task.record)))
    assert not (tmp_path / "driver").exists()


def test_eval_on_an_embedded_cluster_equals_eval_without_one(tmp_path):
    assert evaluate(tmp_path / "alone", "--agent", "reference").wait() == 0
    assert evaluate(tmp_path / "spread", "--agent", "reference", "--ray", "local").wait() == 0
    assert episodes(tmp_path / "spread") == episodes(tmp_path / "alone")


def test_an_embedded_cluster_keeps_to_loopback_and_leaves_nothing_behind():
    me = psutil.Process()
    before = set(me.children(recursive=True))
    with connect("local"):
        assert grade_many([(CORE[0], CORE[0].reference)])[0][1]["all_tests_pass"]
        grader = RayGrader()
        started = set(me.children(recursive=True)) - before
        sockets = [s for p in (me, *started) if p.is_running() for s in p.net_connections()]
        hosts = {
            end.ip.removeprefix("::ffff:") for s in sockets for end in (s.laddr, s.raddr) if end
        }
        assert hosts - {"::1"} == {"127.0.0.1"}
        assert not any("dashboard/dashboard.py" in " ".join(p.cmdline()) for p in started)
        folder = ray._private.worker._global_node.temp_dir
    left = psutil.wait_procs(started, timeout=30)[1]
    assert [p.cmdline() for p in left if p.status() != psutil.STATUS_ZOMBIE] == []
    assert not os.path.exists(folder)
    assert grader.grade(CORE[0], CORE[0].reference).status == "grader_error"
    assert not ray.is_initialized()


def test_grading_with_no_connection_says_how_to_make_one():
    with pytest.raises(InputError, match="not connected to Ray"):
        grade_many([])


@pytest.mark.parametrize("address", ["", "head", "ray://127.0.0.1:1", "127.0.0.1:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="local, auto or HOST:PORT"), connect(address):
        pass


def test_an_address_where_nothing_listens_is_refused_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match="no Ray head answers"), connect(address):
            pass
