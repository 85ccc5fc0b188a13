"""A loopback server that answers as a test tells it to."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, TRICKLE = object(), object()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class StandIn:
    """Each reply is (status, body), HANG, TRICKLE, or a function of the request. The last one repeats."""

    def __init__(self):
        self.replies, self.requests, self.ended = [], [], threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                content = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                is_json = "multipart" not in self.headers.get("Content-Type", "")
                request = {
                    "method": self.command,
                    "path": self.path,
                    "body": json.loads(content or "null") if is_json else content,
                }
                outer.requests.append(request | {"authorization": self.headers.get("Authorization")})
                reply = outer.replies.pop(0) if len(outer.replies) > 1 else outer.replies[0]
                reply = reply(request) if callable(reply) else reply
                if reply is HANG:
                    outer.ended.wait()
                    return
                status, body = (200, " " * 10_000) if reply is TRICKLE else reply
                payload = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if payload[:1] == b"<" else "application/json")
                self.send_header("Content-Length", str(len(payload)))
                self.send_header("Retry-After", "60")
                self.end_headers()
                if reply is not TRICKLE:
                    self.wfile.write(payload)
                while reply is TRICKLE and not outer.ended.wait(0.05):
                    self.wfile.write(b" ")

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # a client that gave up
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.server.shutdown()
        self.server.server_close()


@contextmanager
def proxy_for_everything(monkeypatch):
    """A stand-in that the environment names as the proxy, with no exceptions."""
    with StandIn() as proxy:
        proxy.replies = [(502, {})]
        for name in ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield proxy


def completion(content, finish_reason="stop"):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": content}}
    return 200, {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]}


def groq_answer(**changes):
    """A grounded answer to whatever brief it is sent, with some fields changed."""

    def reply(request):
        brief = json.loads(request["body"]["messages"][1]["content"])
        ids = [memory["id"] for memory in brief["memories"]]
        answer = {
            "direction": "long",
            "plan": "long-wide",
            "points": [{"subject": "setup", "text": "RSI is [[rsi]] in [[symbol]]."}],
            "risk": "A gap can jump [[stop]].",
            "memories": [{"id": each, "applies": each == ids[-1], "why": "A like market."} for each in ids],
        }
        return completion(json.dumps(answer | changes))

    return reply


def reflecting_model(answer):
    """An OpenAI-compatible model for Hindsight's reflect: it recalls once, and then gives this answer."""

    def reply(request):
        tools = [tool["function"]["name"] for tool in request["body"].get("tools", [])]
        if not tools:
            return completion(answer)
        has_recalled = '"name": "recall"' in json.dumps(request["body"]["messages"])
        wanted = ["done", "answer_ready"] if has_recalled else ["recall"]
        name = next((each for each in wanted if each in tools), tools[0])
        arguments = {"reason": "To see.", "query": "the trader's trades and mistakes"}
        if name in ("done", "answer_ready"):
            arguments = {"answer": answer, "answer_found": True, "directive_compliance": "Kept."}
        call = {"id": "1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        status, body = completion(None, "tool_calls")
        body["choices"][0]["message"]["tool_calls"] = [call]
        return status, body

    return reply
