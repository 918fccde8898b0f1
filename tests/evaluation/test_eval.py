"""`patchbench eval` against scripted endpoints, with the real grader."""

import json
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from scripted_endpoint import completion, failure, fenced, in_order, tool_calls

from patchbench import load_task
from patchbench.cli import main
from patchbench.evaluation.folder import open_folder, read_run
from patchbench.evaluation.summary import summarize
from patchbench.grading.grader import Grader
from patchbench.tasks.index import open_index
from patchbench.verdict import Verdict

EASY = ["easy_01", "easy_02", "easy_03"]
LOOK = "READ: buggy_code.py"


def task_of(request):
    return next(task for task in map(load_task, EASY) if task.description in request.text)


def solution(request):
    return fenced(task_of(request).reference["buggy_code.py"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def command(out, *options, tasks=EASY[:1]):
    return ["eval", "--out", str(out), "--task", *tasks, *options]


def episodes(out):
    return read_run(out).episodes


def test_an_endpoint_of_known_skill_gets_the_figures_worked_out_by_hand(endpoint, out):
    second = iter([True, False])

    def script(request):
        task = task_of(request).id
        if task == "easy_01":
            return solution(request) if request.turn else "I am not sure."
        return solution(request) if task == "easy_02" and next(second) else "GIVE UP"

    endpoint.script = script
    assert main(command(out, "--attempts", "2", tasks=EASY)) == 0
    figures = summarize(read_run(out))
    assert (figures["episodes"], figures["solve_rate"], figures["mean_score"]) == (6, 0.5, 0.5)
    assert figures["pass_at_k"]["2"] == 2 / 3
    assert figures["mean_steps"] == 4 / 3
    assert (figures["prompt_tokens"], figures["completion_tokens"]) == (800, 80)
    assert figures["statuses"] == {"bad_edit": 2, "graded": 3}
    assert {request.body["temperature"] for request in endpoint.requests} == {0.7}
    assert episodes(out)[0].turns[1].diff.startswith("--- a/buggy_code.py\n")


@pytest.mark.parametrize(("agent", "score"), [("reference", 1), ("noop", 0)])
def test_the_ceiling_and_the_floor_need_no_model(endpoint, monkeypatch, out, agent, score):
    monkeypatch.delenv("API_KEY")
    tasks = ["easy_01", "easy", open_index().entry_at("cross_file", 0).id]
    assert main(command(out, "--agent", agent, tasks=tasks)) == 0
    assert [episode.score for episode in episodes(out)] == [score] * 3
    assert not endpoint.requests


def test_episodes_run_side_by_side(endpoint, out):
    together = threading.Barrier(3, timeout=30)
    endpoint.script = lambda request: f"{together.wait()}\nGIVE UP"
    assert main(command(out, "--concurrency", "3", tasks=EASY)) == 0


@pytest.mark.parametrize(
    "ending", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.slow)]
)
def test_after_a_kill_nothing_is_lost_or_paid_for_twice(endpoint, out, ending):
    def honest(request):
        return solution(request) if request.turn == 2 else LOOK

    def fatal(request):
        if len(endpoint.requests) == 5:  # In the middle of the second episode.
            process.send_signal(ending)
            if ending == signal.SIGKILL:
                process.wait()
            else:
                next(line for line in process.stderr if "Waiting" in line)
        return honest(request)

    endpoint.script = fatal
    arguments = command(out, "--concurrency", "1", tasks=EASY)
    script = "import sys; from patchbench.cli import main; sys.exit(main(sys.argv[1:]))"
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.wait(120) == (-9 if ending == signal.SIGKILL else 130)
    assert len(episodes(out)) == 1
    for log in ("episodes.jsonl", "replies.jsonl"):
        with (out / log).open("a") as file:
            file.write('{"format": 1, "task_id": "easy_0')

    endpoint.script = honest
    assert main(arguments) == 0
    assert [(e.solved, e.prompt_tokens) for e in episodes(out)] == [(True, 300)] * 3
    # Nine replies in all. The one that a kill caught on its way is asked for again, word for word.
    bodies = [json.dumps(request.body) for request in endpoint.requests]
    assert (len(set(bodies)), len(bodies)) == (9, 9 + (ending == signal.SIGKILL))
    assert main(arguments) == 0
    assert len(endpoint.requests) == len(bodies)


def test_an_endpoint_failure_is_counted_apart_and_retried_on_resume(endpoint, out):
    endpoint.script = lambda request: failure(500) if request.turn else LOOK
    assert main(command(out)) == 1
    figures = summarize(read_run(out))
    assert (figures["episodes"], figures["errors_by_kind"]) == (0, {"endpoint": 1})
    endpoint.script = solution
    endpoint.requests.clear()
    assert main(command(out)) == 0
    assert [request.turn for request in endpoint.requests] == [1]
    assert [(episode.solved, episode.error) for episode in episodes(out)] == [(True, None)]


def test_a_grader_error_is_counted_apart_and_graded_again_for_free(endpoint, out, monkeypatch):
    endpoint.script = solution
    with monkeypatch.context() as broken:
        broken.setattr(Grader, "grade", lambda *_, **__: Verdict("grader_error", output="No disk."))
        assert main(command(out)) == 1
    assert summarize(read_run(out))["errors_by_kind"] == {"grader_error": 1}
    assert main(command(out)) == 0
    assert episodes(out)[0].solved and len(endpoint.requests) == 1


def test_a_run_stops_early_when_every_episode_fails(endpoint, out, capsys):
    endpoint.script = in_order(failure(401))
    assert main(command(out, "--attempts", "200", "--concurrency", "1")) == 1
    assert len(endpoint.requests) == 50
    assert "Not played yet: 150 episodes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--model", "other"], "model was 'scripted' and is now 'other'"),
        (["--temperature", "1"], "temperature was"),
        (["--task", "easy_02"], "lacks the task 'easy_02'"),
        (["--attempts", "0"], "--attempts must be"),
        (["--temperature", "nan"], "--temperature must be"),
        (["--max-tokens", "99999"], "below --context"),
        (["--base-url", "localhost:8000"], "not a web address"),
        (["--task", "easy_1"], "easy_01"),
    ],
)
def test_other_or_bad_settings_are_refused_and_change_nothing(endpoint, out, capsys, options, why):
    main(command(out))
    before = (out / "episodes.jsonl").read_bytes(), (out / "run.json").read_bytes()
    assert main(command(out, *options)) == 2
    assert why in capsys.readouterr().err
    assert ((out / "episodes.jsonl").read_bytes(), (out / "run.json").read_bytes()) == before


def test_a_task_that_changed_is_refused(endpoint, out, capsys):
    main(command(out))
    plan = out / "run.json"
    plan.write_text(plan.read_text().replace(load_task("easy_01").fingerprint, "older"))
    assert main(command(out)) == 2
    assert "'easy_01' has changed" in capsys.readouterr().err


def test_two_evals_cannot_share_a_folder(endpoint, out, capsys):
    main(command(out))
    with open_folder(out, read_run(out).plan):
        assert main(command(out)) == 2
    assert "another `patchbench eval`" in capsys.readouterr().err


def test_no_key_is_stored_or_shown(endpoint, out, capsys):
    secrets = ["sk-scripted-0123456789", "hunter2", "query/secret9"]
    url = endpoint.url.replace("//", "//me:hunter2@") + f"/{secrets[0]}?key=query%2Fsecret9"

    def script(request):
        echo = f"{request.authorization} {request.path}"
        return failure(401, f"{echo} {secrets}") if request.turn else echo

    endpoint.script = script
    assert main(command(out, "--base-url", url)) == 1
    main(["report", str(out)])
    assert endpoint.requests[0].path.endswith("/chat/completions?key=query%2Fsecret9")
    seen = "".join([*capsys.readouterr(), *(path.read_text() for path in out.iterdir())])
    assert "HTTP 401" in seen
    for secret in (*secrets, "secret9", endpoint.requests[0].authorization.split()[1]):
        assert secret not in seen


@pytest.mark.parametrize("tools", [True, False])
def test_a_many_file_task_is_played_by_tools_or_by_text(endpoint, out, tools):
    task = load_task(open_index().entry_at("cross_file", 0).id)
    first = next(iter(task.bug))
    edits = [{"path": p, "search": task.bug[p], "replace": task.reference[p]} for p in task.bug]
    if tools:
        looks = tool_calls(("read", {"path": first}), ("search", {"text": "def "}))
        fix = tool_calls(("edit", {"edits": edits}))
        endpoint.script = in_order(looks, tool_calls(("edit", '{"edits": [')), fix)
    else:
        form = "{path}\n<<<<<<< SEARCH\n{search}=======\n{replace}>>>>>>> REPLACE\n"
        fix = "".join(form.format(**edit) for edit in edits)
        endpoint.script = in_order(f"READ: {first}", "SEARCH: def ", "Hmm.", fix)
    assert main(command(out, *["--tools"] * tools, tasks=[task.id])) == 0
    (episode,) = episodes(out)
    assert [turn.status for turn in episode.turns] == [None, None, "bad_edit", "graded"]
    assert (episode.solved, episode.steps) == (True, 2)
    last = endpoint.requests[-1]
    assert f"{first}, lines 1-" in last.text and ("tools" in last.body) == tools
    answered = [message["tool_call_id"] for message in last.messages if message["role"] == "tool"]
    assert answered == ["id0", "id1", "id0"] * tools


@pytest.mark.parametrize("told", [True, False])
def test_a_long_episode_keeps_within_the_context(endpoint, out, told):
    asked, refused = [], []

    def script(request):
        if len(request.text) / 3 + request.body["max_tokens"] > 3000:
            refused.append(request)
            return failure(400, "This model's maximum context length is 3000 tokens.")
        asked.append(request)
        return solution(request) if len(asked) == 20 else "READ: test_code.py"

    endpoint.script = script
    assert main(command(out, *["--context", "3000"] * told)) == 0
    assert episodes(out)[0].solved and bool(refused) != told
    assert episodes(out)[0].turns[-1].reply.dropped > 10
    assert load_task("easy_01").sources["buggy_code.py"] in asked[-1].text


def test_a_prompt_that_can_never_fit_is_an_error_and_not_a_failure(endpoint, out):
    endpoint.script = in_order(failure(400, "the request exceeds the available context size"))
    assert main(command(out)) == 1
    assert "context size" in episodes(out)[0].error.message


def test_bare_code_that_the_endpoint_cut_off_is_not_graded(endpoint, out):
    endpoint.script = in_order(completion("def f():\n    return 1\n", "length"), "GIVE UP")
    main(command(out))
    assert episodes(out)[0].turns[0].status == "bad_edit"
    assert "cut off" in endpoint.requests[1].messages[-1]["content"]


def test_a_tasks_directory_with_no_split_plays_its_own_tasks(make_task, tasks_dir, tmp_path):
    make_task("one")
    make_task("two", split="other")
    out = str(tmp_path / "own")
    assert main(["eval", "--tasks", str(tasks_dir), "--agent", "noop", "--out", out]) == 0
    assert sorted(episode.task_id for episode in read_run(out).episodes) == ["one", "two"]


def test_a_task_that_is_rebuilt_during_the_run_is_an_error(endpoint, out, make_task, tasks_dir):
    make_task()

    def rebuild(request):
        shutil.rmtree(tasks_dir / "demo")
        make_task(buggy="def double(x):\n    return x + 3 - 1\n")
        return "GIVE UP"

    endpoint.script = rebuild
    options = ["--tasks", str(tasks_dir), "--attempts", "2", "--concurrency", "1"]
    assert main(command(out, *options, tasks=["demo"])) == 1
    first, second = episodes(out)
    assert (first.error, len(endpoint.requests)) == (None, 1)
    assert "has changed" in second.error.message


def test_a_refused_temperature_is_found_out_once_and_recorded(endpoint, out, capsys):
    refusal = failure(400, "Unsupported parameter: 'temperature'")
    endpoint.script = lambda request: refusal if "temperature" in request.body else "GIVE UP"
    assert main(command(out, "--concurrency", "1", tasks=EASY)) == 0
    assert len(endpoint.requests) == 1 + 3
    assert summarize(read_run(out))["replies_without_temperature"] == 3
    assert "refused the temperature" in capsys.readouterr().out


THOUGHTS = {"reasoning_content": "", "reasoning_details": [{"type": "encrypted", "data": "abc"}]}
SIGNED_CALL = {
    "id": "id0",
    "type": "function",
    "function": {"name": "read", "arguments": '{"path": "buggy_code.py"}'},
    "extra_content": {"google": {"thought_signature": "c2ln"}},
}


def test_thinking_goes_back_with_its_calls_also_after_resuming(endpoint, out):
    thinker = completion(None, tool_calls=[SIGNED_CALL], **THOUGHTS)
    endpoint.script = in_order(thinker, failure(401), "GIVE UP")
    assert [main(command(out, "--tools")) for _ in range(2)] == [1, 0]
    expected = {"role": "assistant", "content": "", "tool_calls": [SIGNED_CALL], **THOUGHTS}
    assert [request.messages[2] for request in endpoint.requests[1:]] == [expected] * 2


def test_thinking_stays_away_from_a_server_that_does_not_take_it_back(endpoint, out):
    def script(request):
        if any("reasoning" in message for message in request.messages):
            return failure(400, "'messages.2': property 'reasoning' is unsupported")
        thinker = completion(None, tool_calls=[SIGNED_CALL], reasoning="Hmm.")
        return thinker if request.turn < 2 else "GIVE UP"

    endpoint.script = script
    assert main(command(out, "--tools")) == 0
    assert len(endpoint.requests) == 3 + 1


@pytest.mark.parametrize(("max_steps", "steps"), [(1, 1), (5, 2)])
def test_the_second_of_two_edit_calls_counts_also_on_the_last_step(
    endpoint, out, make_task, tasks_dir, max_steps, steps
):
    make_task(buggy="def double(x):\n    return x + 3\n", max_steps=max_steps)
    halves = [{"edits": [{"search": old, "replace": new}]} for old, new in ("+*", "32")]
    endpoint.script = in_order(tool_calls(*(("edit", half) for half in halves)))
    assert main(command(out, "--tools", "--tasks", str(tasks_dir), tasks=["demo"])) == 0
    assert (episodes(out)[0].solved, episodes(out)[0].steps) == (True, steps)


def test_a_half_played_run_of_version_0_1_goes_on_with_its_reasoning(endpoint, out):
    endpoint.script = in_order(failure(401), "GIVE UP")
    assert main(command(out, "--tools")) == 1
    plan = json.loads((out / "run.json").read_text())
    del plan["settings"]["shell"]
    (out / "run.json").write_text(json.dumps(plan))
    reply = {"text": "", "calls": [{"id": "a", **SIGNED_CALL["function"]}], "reasoning": "Hmm."}
    paid = {"format": 1, "task_id": "easy_01", "attempt": 0, "number": 0, "reply": reply}
    (out / "replies.jsonl").write_text(json.dumps(paid) + "\n")
    assert main(command(out, "--tools")) == 0
    assert endpoint.requests[1].messages[2]["reasoning_content"] == "Hmm."
    assert (plan["format"], len(endpoint.requests)) == (1, 2)
