"""Requests as they arrive and answers as they leave."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.responses import Response

from patchbench.errors import InputError
from patchbench.limits import ID_CHARS
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.service.problems import RETRY_SECONDS, NotJSONError, invalid, status_of

Model = TypeVar("Model", bound=BaseModel)
Id = Annotated[str, Field(min_length=1, max_length=ID_CHARS)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class TaskChoice(Message):
    task_id: Id | None = Field(None, description="The task to play.")
    split: Id | None = Field(None, description="The split to pick from; `core` by default.")
    index: int | None = Field(None, description="A position in `split`.")
    seed: int | None = Field(None, description="Picks a task of `split`, always the same one.")


class Reset(TaskChoice):
    episode_id: Id | None = Field(None, description="Starts or restarts the episode of this name.")
    reward_mode: Id | None = Field(None, description="`shaped`, `pass_fraction` or `progress`.")


class Step(Message):
    action: PatchBenchAction
    episode_id: Id | None = Field(None, description="Without it, the default episode.")
    request_id: Id | None = Field(None, description="A repeat gets the first answer, for free.")
    timeout_s: float | None = Field(None, description="Lowers a command's time limit.")


class Item(Message):
    task_id: Id
    action: PatchBenchAction


class Batch(Message):
    items: list[Any]  # Each is checked alone, so that a bad one does not fail the rest.
    reward_mode: Id | None = Field(None, description="Overrides each task's own reward.")


_STEP_FIELDS = frozenset(Step.model_fields)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text, parse_constant=_refuse_constant)
    except RecursionError:
        raise NotJSONError("body: the JSON is nested too deeply") from None
    except ValueError as error:
        raise NotJSONError(f"body: not valid JSON ({error})") from None


def validate(model: type[Model], data: Any, within: str = "") -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise invalid(error.errors(include_url=False, include_input=False), within) from None


def parse_step(data: Any, query: Mapping[str, str]) -> Step:
    """Read a step whose action is under `action` or at top level."""
    if not isinstance(data, dict):
        raise InputError('body: must be a JSON object, such as {"action": {"patched_code": "..."}}')
    if "action" not in data:
        action = {key: value for key, value in data.items() if key not in _STEP_FIELDS}
        data = {key: data[key] for key in data.keys() & _STEP_FIELDS} | {"action": action}
    for name, value in query.items():
        if data.get(name) not in (None, value):
            raise InputError(f"{name}: the query and the body disagree; give it once")
        data[name] = value
    return validate(Step, data)


# The default `ensure_ascii` matters: a lone surrogate from a request has no UTF-8 form.
dump = json.JSONEncoder(separators=(",", ":")).encode


def envelope(observation: PatchBenchObservation) -> dict[str, Any]:
    """As OpenEnv's, but `reward` and `done` also stay in the observation."""
    fields = vars(observation)  # Every field is plain data already.
    return {"observation": fields, "reward": observation.reward, "done": observation.done}


def respond(text: str, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(text, status, headers, "application/json")


def refuse(error: Exception) -> Response:
    status = status_of(error)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_SECONDS)}}
    return respond(dump({"detail": str(error)}), status, headers.get(status))
