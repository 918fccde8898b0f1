import math
import pickle
import threading
import time
from email.utils import formatdate

import pytest
from scripted_endpoint import Response, completion, failure, in_order

from patchbench.evaluation.chat import Chat, ContextError, EndpointError, retry_after
from patchbench.evaluation.endpoint import Endpoint, find_endpoint
from patchbench.evaluation.play import Player
from patchbench.evaluation.records import Job, Settings
from patchbench.limits import MODEL_TRIES


def ask(timeout=30, deadline=math.inf):
    chat = Chat(find_endpoint(), Settings(model="m"), timeout, deadline, threading.Event())
    return chat.ask([{"role": "user", "content": "hello"}], 50, [])


@pytest.mark.parametrize(
    "trouble",
    [
        failure(429),
        failure(500),
        Response(200, "<html>Bad gateway</html>"),
        Response(200, {"choices": []}),
        completion("half a rep", "error"),
        completion("half a rep", "insufficient_system_resource"),
    ],
)
def test_passing_trouble_is_retried_and_lasting_trouble_is_reported(endpoint, trouble):
    endpoint.script = in_order(trouble, trouble, "fine", trouble)
    assert ask().text == "fine"
    with pytest.raises(EndpointError):
        ask()
    assert len(endpoint.requests) == 3 + MODEL_TRIES


def test_a_refusal_is_not_retried(endpoint):
    endpoint.script = in_order(failure(404, "no such\n\x1b[2Jmodel"))
    with pytest.raises(EndpointError, match=r"^HTTP 404: no such model$"):
        ask()
    assert len(endpoint.requests) == 1


def test_the_next_try_waits_as_long_as_retry_after_says(endpoint):
    endpoint.script = in_order(failure(429, headers={"Retry-After": "0.3"}), "fine")
    assert ask().text == "fine"
    assert endpoint.requests[1].time - endpoint.requests[0].time >= 0.3


def test_retry_after_is_read_in_each_of_its_forms():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": "1", "retry-after-ms": "250"}) == 0.25
    assert 3000 < retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) <= 3600
    assert [retry_after({"retry-after": text}) for text in ("soon", "nan", "-1")] == [None] * 3


@pytest.mark.parametrize(("wait", "seconds_left"), [(86_400, math.inf), (300, 60)])
def test_a_wait_past_the_limit_or_the_deadline_ends_the_try(endpoint, wait, seconds_left):
    endpoint.script = in_order(failure(429, headers={"Retry-After": wait}))
    with pytest.raises(EndpointError, match="429"):
        ask(deadline=time.time() + seconds_left)
    assert len(endpoint.requests) == 1


def test_an_endpoint_that_never_answers_times_out(endpoint):
    release = threading.Event()
    endpoint.script = lambda request: str(release.wait(30))
    with pytest.raises(EndpointError, match="no answer"):
        ask(timeout=0.05)
    release.set()


def test_the_length_limit_is_renamed_for_a_model_that_asks(endpoint):
    refusal = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    endpoint.script = lambda r: failure(400, refusal) if "max_tokens" in r.body else "fine"
    assert ask().text == "fine"
    assert endpoint.requests[-1].body["max_completion_tokens"] == 50


def test_loosely_compatible_answers_are_read(endpoint):
    call = {"function": {"name": "read", "arguments": {"path": "a.py"}}}
    parts = [{"type": "text", "text": "a\ud800"}]
    endpoint.script = in_order(completion(parts, usage=None, tool_calls=[call]))
    reply = ask()
    assert (reply.text, reply.prompt_tokens) == ("a?", None)
    assert reply.calls[0].arguments == '{"path": "a.py"}'


@pytest.mark.parametrize(
    "refusal",
    [
        "Unsupported value: 'temperature' does not support 0 with this model.",
        "Unsupported parameter: 'temperature' is not supported with this model.",
        "invalid temperature: only 1 is allowed for this model",
    ],
)
def test_a_refused_temperature_is_left_out_and_the_reply_says_so(endpoint, refusal):
    def reasoning_model(request):
        if "max_tokens" in request.body:
            return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        return failure(400, refusal) if "temperature" in request.body else "fine"

    endpoint.script = reasoning_model
    reply = ask()
    assert (reply.text, reply.without_temperature, len(endpoint.requests)) == ("fine", True, 3)


def test_a_refusal_that_merely_quotes_the_temperature_does_not_drop_it_for_good(endpoint):
    refused = set()
    endpoint.script = in_order(failure(400, "bad request: {'temperature': 0}"))
    chat = Chat(find_endpoint(), Settings(model="m"), 30, math.inf, threading.Event(), refused)
    with pytest.raises(EndpointError, match="bad request"):
        chat.ask([{"role": "user", "content": "hello"}], 50, [])
    assert (refused, len(endpoint.requests)) == (set(), 2)


@pytest.mark.parametrize(
    "answer",
    [
        failure(400, "Could not finish the message: max_tokens or model output limit was reached."),
        completion("", "model_length"),
    ],
)
def test_running_out_of_room_is_a_cut_off_reply(endpoint, answer):
    endpoint.script = in_order(answer)
    assert (ask().cut_off, len(endpoint.requests)) == (True, 1)


@pytest.mark.parametrize(
    "error",
    [
        {"message": "Input tokens exceed the configured limit of 272000 tokens."},
        {"message": "The input token count (9) exceeds the maximum number of tokens allowed (8)."},
        {"message": "This model's maximum prompt length is 131072."},
        {"message": "Range of input length should be [1, 997952]"},
        {"message": "No.", "code": "context_length_exceeded"},
    ],
)
def test_a_prompt_that_is_too_long_is_known_in_each_wording(endpoint, error):
    endpoint.script = in_order(Response(400, {"error": error}))
    with pytest.raises(ContextError):
        ask()


def test_calls_that_share_an_id_or_were_run_together_are_all_kept(endpoint):
    arguments = ['{"path": "a"}', '{"path": "b"} {"path": "c"}', '{"path": "d"}{"path": ']
    calls = [{"id": "call00001", "function": {"name": "read", "arguments": a}} for a in arguments]
    endpoint.script = in_order(completion(None, tool_calls=calls))
    read = ask().calls
    paths = [f'{{"path": "{name}"}}' for name in "abcd"]
    assert [call.arguments for call in read] == [*paths, '{"path": ']
    assert len({call.id for call in read}) == 5


def test_what_is_needed_to_play_can_be_sent_to_another_process(endpoint):
    work = Player(Settings(), find_endpoint()), Job("easy_01", 1, (ask(),))
    assert pickle.loads(pickle.dumps(work)) == work
    assert "sk-scripted" not in repr(work)


def test_a_placeholder_key_is_not_cut_out_of_the_models_code():
    code = "anything = none"
    assert [Endpoint("http://h", key).scrub_reply(code) for key in code.split(" = ")] == [code] * 2
