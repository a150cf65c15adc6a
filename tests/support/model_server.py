"""A scripted stand-in for a model's provider, on loopback, in OpenAI's and Anthropic's wire formats.

    with ModelServer() as server:
        server.script(call("get_order", order_id="o1"), [call("a"), call("b")], 429, "All done.")
        os.environ.update(server.environment)  # then use openai:ANY or anthropic:ANY
        ...
        server.requests  # the JSON bodies received

A reply is text, a call, a list of those, a `Stopped`, an HTTP status, or a function of the request that gives one.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "stand-in-key-5d1e7c"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


@dataclass
class ToolCall:
    name: str
    args: object  # text is sent as it is, so that it can be malformed


@dataclass
class Stopped:
    """A reply that ended early."""

    parts: list
    why: str  # "length", "content_filter", or any other word of the server's


def call(name, /, **args):
    return ToolCall(name, args)


class ModelServer:
    def __init__(self):
        self.requests = []
        self.headers = []
        self.usage = {}  # replaces fields of the usage in OpenAI's chat format; None leaves it all out
        self._replies = deque()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer, self._http.headers = self._answer, self.headers
        url = f"http://127.0.0.1:{self._http.server_port}"
        self.environment = {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def script(self, *replies):
        self._replies.extend(replies)

    def _answer(self, path, body):
        self.requests.append(body)
        wire = WIRES.get(path.partition("?")[0])
        if wire is None:
            return 404, _error(f"no such path: {path}")
        if not self._replies:
            return 400, _error("the stand-in's script has run out")
        reply = self._replies.popleft()
        if callable(reply):
            reply = reply(body)
        if isinstance(reply, int):
            return reply, _error(f"scripted failure for the key {KEY}")  # as real providers quote a bad key
        if not isinstance(reply, Stopped):
            reply = Stopped(reply if isinstance(reply, list) else [reply], None)
        answer = wire(body, reply.parts, reply.why)
        return 200, answer | {"usage": None if self.usage is None else answer["usage"] | self.usage}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.headers.append(self.headers)
        status, answer = self.server.answer(self.path, json.loads(self.rfile.read(int(self.headers["content-length"]))))
        data = json.dumps(answer).encode()
        try:
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:  # the client gave up waiting
            pass

    def log_message(self, *_):
        pass


def _error(message):
    return {"type": "error", "error": {"type": "scripted", "message": message}}


def _openai(request, parts, stopped):
    calls = [
        {
            "id": f"call_{index}",
            "type": "function",
            "function": {
                "name": part.name,
                "arguments": part.args if isinstance(part.args, str) else json.dumps(part.args),
            },
        }
        for index, part in enumerate(parts)
        if isinstance(part, ToolCall)
    ]
    text = "".join(part for part in parts if isinstance(part, str))
    message = {"role": "assistant", "content": text or None, "tool_calls": calls or None}
    return {
        "id": "reply",
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": f"{request['model']}-2024-08-06",
        "choices": [{"index": 0, "message": message, "finish_reason": stopped or ("tool_calls" if calls else "stop")}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _anthropic(request, parts, stopped):
    content = [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "tool_use", "id": f"toolu_{index}", "name": part.name, "input": part.args}
        for index, part in enumerate(parts)
    ]
    usual = "tool_use" if any(isinstance(part, ToolCall) for part in parts) else "end_turn"
    return {
        "id": "reply",
        "type": "message",
        "role": "assistant",
        "model": f"{request['model']}-20250929",
        "content": content,
        "stop_reason": {"length": "max_tokens", "content_filter": "refusal", None: usual}.get(stopped, stopped),
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _responses(request, parts, stopped):
    """Text only."""
    content = [{"type": "output_text", "text": part, "annotations": []} for part in parts]
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}
    return {
        "id": "reply",
        "object": "response",
        "created_at": 1_700_000_000,
        "model": request["model"],
        "status": stopped or "completed",
        "output": [message],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


WIRES = {"/v1/chat/completions": _openai, "/v1/messages": _anthropic, "/v1/responses": _responses}
