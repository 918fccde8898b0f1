import pytest
from scripted_endpoint import ScriptedEndpoint, in_order


@pytest.fixture
def endpoint(monkeypatch):
    """A scripted endpoint that the environment variables point at. Set its `script`."""
    for name in ("HF_TOKEN", "OPENAI_API_KEY", "OPENAI_BASE_URL", "ENV_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("patchbench.evaluation.chat.FIRST_PAUSE_SECONDS", 0.001)
    with ScriptedEndpoint(in_order("GIVE UP")) as server:
        monkeypatch.setenv("API_BASE_URL", server.url)
        monkeypatch.setenv("API_KEY", "sk-scripted-0123456789")
        monkeypatch.setenv("MODEL_NAME", "scripted")
        yield server
