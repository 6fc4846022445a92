"""A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Gemini."""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    """A call of one of the client's tools. A text in place of arguments is Codex's free form."""

    tool: str
    arguments: Json | str


def anthropic(call: Call | None, name: str) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": name, "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": name, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def openai_chat(call: Call | None, name: str) -> Iterator[Json]:
    head = {"id": name, "object": "chat.completion.chunk", "created": 1, "model": "m"}
    delta: Json = {"role": "assistant", "content": "done"}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        tool_call = {"index": 0, "id": name, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    yield {**head, "choices": [{"index": 0, "delta": delta}]}
    yield {**head, "choices": [end], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}


def openai_responses(call: Call | None, name: str) -> Iterator[Json]:
    text = {"type": "output_text", "text": "done"}
    item: Json = {"type": "message", "role": "assistant", "id": name, "content": [text]}
    if call and isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": name, "name": call.tool, "input": call.arguments}
    elif call:
        item = {"type": "function_call", "call_id": name, "name": call.tool, "arguments": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name, "usage": usage}}


def gemini(call: Call | None, _name: str) -> Iterator[Json]:
    part: Json = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": "done"}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


APIS = {"messages": anthropic, "completions": openai_chat, "responses": openai_responses}


class Model:
    """Answers each request that offers tools with the next call of a script, and then with "done"."""

    def __init__(self, script: list[Call]) -> None:
        self.script = script
        # The bodies of the requests that offered tools.
        self.requests: list[str] = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, format: str, *args: object) -> None:
                pass

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["content-length"])).decode()
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.end_headers()
                self.wfile.write(model.answer(self.path.split("?")[0].rsplit("/", 1)[-1], body).encode())

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def answer(self, api: str, body: str) -> str:
        turn, call = len(self.requests), None
        # Clients also ask for titles and summaries, without tools.
        if json.loads(body).get("tools") or api == "responses":
            self.requests.append(body)
            call = self.script[turn] if turn < len(self.script) else None
        stream = ""
        for event in APIS.get(api, gemini)(call, f"call_{turn}"):
            stream += f"event: {event['type']}\n" if "type" in event else ""
            stream += f"data: {json.dumps(event)}\n\n"
        return stream + ("data: [DONE]\n\n" if api == "completions" else "")
