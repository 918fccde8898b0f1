"""Which key goes where. Requests go only to the scripted endpoints that these tests start."""

import math
import threading

import pytest
from scripted_endpoint import Response, ScriptedEndpoint, failure, in_order

from patchbench.errors import InputError
from patchbench.evaluation.chat import Chat, EndpointError
from patchbench.evaluation.endpoint import DEFAULT_URL, find_endpoint
from patchbench.evaluation.records import Settings

ALL = "HF_TOKEN API_KEY OPENAI_API_KEY"
FOR_OPENAI = {
    "OPENAI_ORG_ID": "private-org",
    "OPENAI_PROJECT_ID": "private-project",
    "OPENAI_ADMIN_KEY": "private-admin",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: private-gateway-key\nauthorization: private\n"
    "User-Agent: private",
}


@pytest.fixture
def openai_settings(monkeypatch):
    for name, value in FOR_OPENAI.items():
        monkeypatch.setenv(name, value)


def ask():
    chat = Chat(find_endpoint(), Settings(model="m"), 30, math.inf, threading.Event())
    return chat.ask([{"role": "user", "content": "hello"}], 50, [])


@pytest.mark.parametrize(
    ("url", "given", "chosen", "warns"),
    [
        (DEFAULT_URL, ALL, "HF_TOKEN", False),
        (DEFAULT_URL, "API_KEY OPENAI_API_KEY", "API_KEY", False),
        ("https://x.aws.endpoints.huggingface.cloud/v1", ALL, "HF_TOKEN", False),
        ("https://models.example/v1", ALL, "API_KEY", False),
        ("https://router.huggingface.co.example/v1", ALL, "API_KEY", False),
        ("https://router.huggingface.co@models.example/v1", ALL, "API_KEY", False),
        ("https://nothuggingface.co/v1", ALL, "API_KEY", False),
        ("https://models.example/v1", "HF_TOKEN", "HF_TOKEN", True),
        ("https://models.example/v1", "HF_TOKEN OPENAI_API_KEY", "OPENAI_API_KEY", True),
        ("https://api.openai.com/v1", "HF_TOKEN OPENAI_API_KEY", "OPENAI_API_KEY", False),
    ],
)
def test_the_key_is_chosen_by_the_host(endpoint, monkeypatch, url, given, chosen, warns):
    monkeypatch.setenv("API_KEY", " ")
    for name in given.split():
        monkeypatch.setenv(name, f" key-of-{name}\n")
    found = find_endpoint(url)
    assert (found.key, bool(found.warning)) == (f"key-of-{chosen}", warns)


@pytest.mark.parametrize("url", ["", DEFAULT_URL + "/", DEFAULT_URL.upper()])
def test_an_openai_key_is_never_meant_for_the_default_endpoint(endpoint, monkeypatch, url):
    monkeypatch.delenv("API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    monkeypatch.setenv("API_BASE_URL", url)
    with pytest.raises(InputError, match="never sent"):
        find_endpoint()


def test_another_host_gets_its_own_key_and_nothing_meant_for_openai(endpoint, openai_settings):
    ask()
    [request] = endpoint.requests
    assert request.authorization == "Bearer sk-scripted-0123456789"
    assert "private" not in str(request.headers)


def test_the_host_that_openai_base_url_names_gets_them_and_a_redirect_does_not(
    endpoint, openai_settings, monkeypatch
):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    with ScriptedEndpoint(in_order(failure(401, "no private-gateway-key"))) as elsewhere:
        moved = Response(307, "", {"Location": f"{elsewhere.url}/chat/completions"})
        endpoint.script = in_order(moved)
        with pytest.raises(EndpointError, match=r"no \[hidden\]"):
            ask()
    first, second = endpoint.requests[0].headers, elsewhere.requests[0].headers
    assert first["openai-organization"] == "private-org"
    assert first["x-gateway"] == "private-gateway-key"
    assert "private" not in str(second) and "authorization" not in second


def test_a_redirect_within_the_endpoint_keeps_the_key(endpoint):
    endpoint.script = in_order(Response(307, "", {"Location": "/v2/chat/completions"}), "fine")
    assert ask().text == "fine"
    assert endpoint.requests[1].authorization == "Bearer sk-scripted-0123456789"
