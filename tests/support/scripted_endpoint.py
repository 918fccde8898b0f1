"""An OpenAI-compatible endpoint on loopback whose answers a test writes.

    with ScriptedEndpoint(lambda request: "GIVE UP") as endpoint:
        ...  # endpoint.url, endpoint.requests

A script returns the reply's text, `completion(...)`, `tool_calls(...)` or a raw `Response`.
"""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}


@dataclass
class Request:
    path: str
    authorization: str
    body: dict
    time: float
    headers: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)

    @property
    def turn(self):
        """How many replies the conversation already holds."""
        return sum(message["role"] == "assistant" for message in self.messages)


@dataclass
class Response:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop", usage=USAGE, **fields):
    message = {"role": "assistant", "content": text, **fields}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Response(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


def tool_calls(*calls):
    """Each call is a tool's name and its arguments, as a dict or as text."""
    listed = [
        {
            "id": f"id{number}",
            "type": "function",
            "function": {"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for number, (name, a) in enumerate(calls)
    ]
    return completion(None, "tool_calls", tool_calls=listed)


def failure(status, message="something went wrong", headers=None):
    return Response(status, {"error": {"message": message}}, headers or {})


def in_order(*answers):
    """A script that gives these answers in turn, and then the last one for ever."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def fenced(code):
    return f"Here is the fix.\n\n```python\n{code}```\n"


class ScriptedEndpoint(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers.get("authorization"), body, time.monotonic(), headers)
        self.server.requests.append(request)
        answer = self.server.script(request)
        if not isinstance(answer, Response):
            answer = completion(answer)
        data = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)}
        with suppress(ConnectionError):  # The test may have killed its client.
            self.send_response(answer.status)
            for name, value in {**headers, **answer.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
