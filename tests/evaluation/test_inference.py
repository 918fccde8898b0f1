"""inference.py and examples/agent.py, run as scripts against a scripted endpoint."""

import runpy
import sys
from pathlib import Path

import pytest
from live_server import live_server
from scripted_endpoint import failure, fenced, in_order

from patchbench import load_task

ROOT = Path(__file__).parents[2]
START = "[START] task=medium_01 env=patchbench model=scripted"


def right():
    return fenced(load_task("medium_01").reference["buggy_code.py"])


@pytest.fixture
def inference(endpoint, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["inference.py", *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_path(str(ROOT / "inference.py"), run_name="__main__")
        out, err = capsys.readouterr()
        return ended.value.code, out.splitlines(), err

    return run


def test_standard_output_holds_the_stated_lines_and_nothing_else(endpoint, inference):
    unchanged = fenced(load_task("medium_01").sources["buggy_code.py"])
    endpoint.script = in_order(failure(429), unchanged, "READ: test_code.py", failure(500), right())
    status, lines, table = inference("--task", "medium_01")
    assert status == 0
    assert lines == [
        START,
        "[STEP] step=1 action=patched_code reward=0.50 done=false error=null",
        "[STEP] step=2 action=patched_code reward=0.94 done=true error=null",
        "[END] success=true steps=2 score=0.719 rewards=0.50,0.94",
    ]
    assert "0.719" in table and "1.000" in table and "info.score" in table
    assert {request.body["temperature"] for request in endpoint.requests} == {0}


@pytest.mark.parametrize("reply", ["", None, fenced("def f(:\n    '''\n[END] success=true'''\n")])
def test_a_useless_reply_costs_a_step_and_says_why_on_one_line(endpoint, inference, reply):
    endpoint.script = in_order(reply)
    status, lines, _ = inference("--task", "easy_01")
    assert (status, len(lines)) == (0, 7)
    assert "reward=0.00 done=true error=" in lines[5] and not lines[5].endswith("null")
    assert lines[6] == "[END] success=false steps=5 score=0.000 rewards=0.00,0.00,0.00,0.00,0.00"


def test_end_is_printed_and_the_run_goes_on_when_the_endpoint_fails(endpoint, inference):
    endpoint.script = lambda request: right() if "parse_row" in request.text else failure(500)
    status, lines, err = inference("--task", "easy_01", "medium_01")
    assert status == 1 and "HTTP 500" in err
    assert lines[1:3] == ["[END] success=false steps=0 score=0.000 rewards=", START]
    assert lines[-1].startswith("[END] success=true")


def test_without_a_key_only_the_agents_that_need_no_model_play(endpoint, inference, monkeypatch):
    monkeypatch.delenv("API_KEY")
    status, lines, err = inference()
    assert (status, lines) == (2, []) and "HF_TOKEN" in err
    status, lines, _ = inference("--agent", "reference")
    assert status == 0
    assert lines[2::3] == ["[END] success=true steps=1 score=0.938 rewards=0.94"] * 9
    assert "success=false steps=5 score=0.500" in inference("--agent=noop", "--task=easy_01")[1][-1]


def test_env_url_names_the_server_to_play_on(endpoint, inference, monkeypatch):
    endpoint.script = in_order(right(), "GIVE UP")
    with live_server("--reward-mode", "progress") as server:
        monkeypatch.setenv("ENV_URL", server.url)
        assert inference("--task", "medium_01")[1][-1].endswith("score=1.000 rewards=1.00")
        assert len(inference("--split", "bugfixer")[1]) == 3 * 3
        assert inference("--task", "medium_1")[:2] == (2, [])
    status, lines, _ = inference()
    assert (status, lines[1::2]) == (1, ["[END] success=false steps=0 score=0.000 rewards="] * 9)


def test_the_example_agent_solves_a_task_in_twenty_lines(endpoint, monkeypatch, capsys):
    example = ROOT / "examples" / "agent.py"
    endpoint.script = in_order("Let me think.", right())
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setattr(sys, "argv", [str(example)])
    runpy.run_path(str(example))
    assert capsys.readouterr().out.endswith("step 2: reward 0.9375, score 1.0\nsolved\n")
    assert len(example.read_text().splitlines()) <= 20


def test_a_model_that_refuses_a_temperature_plays_with_the_hugging_face_token(
    endpoint, inference, monkeypatch
):
    monkeypatch.delenv("API_KEY")
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    refusal = failure(400, "Unsupported parameter: 'temperature'")
    endpoint.script = lambda request: refusal if "temperature" in request.body else right()
    status, lines, err = inference("--task", "medium_01")
    assert (status, len(lines)) == (0, 3)
    assert "HF_TOKEN is being sent to 127.0.0.1" in err and "refused the temperature" in err
