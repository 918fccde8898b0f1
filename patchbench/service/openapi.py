"""What /docs shows of the routes that read their own bodies."""

from typing import Any

from pydantic import BaseModel

from patchbench.models import PatchBenchObservation, PatchBenchState
from patchbench.service.wire import Batch, Item, Reset, Step

DESCRIPTION = """
Repair broken Python; the reward comes from really running pytest.

`POST /reset` hands out a broken program, and each `POST /step` submits a patch or runs a
command. Give both your own `episode_id` to play beside other clients. `POST /grade` rates patches
with no episode. OpenEnv's clients connect to the WebSocket at `/ws`, and people play at
[/web](web).
"""
PATCH = "def parse_row(line):\n    return [field.strip() for field in line.split(',')]\n"


class Result(BaseModel):
    observation: PatchBenchObservation
    reward: float
    done: bool


class Graded(BaseModel):
    reward: float
    info: dict[str, Any]


class NotGraded(BaseModel):
    error: str


class Results(BaseModel):
    results: list[Graded | NotGraded]


class Problem(BaseModel):
    detail: str


PROBLEMS = {
    401: "The server has an API key, and the bearer token is not it.",
    403: "The server has no API key, and the request came from another site's page.",
    404: "No such task, split or episode.",
    409: "The episode has not started, or is over.",
    413: "The body is too large.",
    422: "The request is malformed; `detail` names the field.",
    424: "The task needs a Python version or a package that this host cannot get.",
    503: "No room now. Send it again after `Retry-After` seconds.",
}


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    """A model's JSON schema with its definitions written out, so that it can stand anywhere."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inline(definitions[node["$ref"].rpartition("/")[2]])
        return {key: inline(value) for key, value in node.items()}

    return dict(inline(schema))


def _route(answer: type[BaseModel], problems: tuple[int, ...], **extra: Any) -> dict[str, Any]:
    return {
        "tags": ["Environment Control"],
        "response_model": answer,
        "responses": {code: {"model": Problem, "description": PROBLEMS[code]} for code in problems},
        "openapi_extra": extra,
    }


def _json(schema: dict[str, Any], examples: dict[str, Any]) -> dict[str, Any]:
    named = {name: {"summary": name, "value": value} for name, value in examples.items()}
    return {"application/json": {"schema": schema, "examples": named}}


_RESETS = {
    "A task by id": {"task_id": "medium_01"},
    "An episode of your own": {"task_id": "medium_01", "episode_id": "agent-7"},
    "A task by seed": {"split": "core", "seed": 42, "reward_mode": "progress"},
}
_STEPS = {
    "A whole file": {"action": {"patched_code": PATCH}},
    "Search and replace": {
        "action": {"edits": [{"search": "def parse_row(line", "replace": "def parse_row(row"}]}
    },
    "Read the tests": {"action": {"read": "test_code.py"}},
    "Run a command": {"action": {"bash": "pytest -q"}},
    "Write a file, ungraded": {"action": {"files": {"repro.py": "print(1)\n"}, "grade": False}},
    "Grade the files as they stand": {"action": {"submit": True}},
    "Safe to repeat": {"action": {"give_up": True}, "episode_id": "agent-7", "request_id": "1"},
}
_BATCHES = {
    "Two patches": {
        "items": [
            {"task_id": "medium_01", "action": {"patched_code": PATCH}},
            {"task_id": "medium_01", "action": {"patched_code": "def parse_row(line: ..."}},
        ]
    }
}
_BATCH = schema_of(Batch)
_BATCH["properties"]["items"]["items"] = schema_of(Item)

RESET = _route(
    Result,
    (401, 403, 404, 413, 422, 424, 503),
    requestBody={"content": _json(schema_of(Reset), _RESETS)},
)
STEP = _route(
    Result,
    (401, 403, 404, 409, 413, 422, 503),
    parameters=[
        {"name": name, "in": "query", "schema": {"type": "string"}}
        for name in ("episode_id", "request_id")
    ],
    requestBody={
        "required": True,
        "content": _json(schema_of(Step), _STEPS)
        | {"text/x-python": {"schema": {"type": "string"}, "example": PATCH}},
    },
)
STATE = _route(PatchBenchState, (401, 403, 404, 422))
GRADE = _route(
    Results,
    (401, 403, 413, 422, 503),
    requestBody={"required": True, "content": _json(_BATCH, _BATCHES)},
)
