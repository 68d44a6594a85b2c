"""A chat endpoint on loopback, and a few pages with a fact in prose."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from unrender.tasks.reader import endpoint

SCHOOLS = {"ada": "Elm College", "ben": "Oak Institute", "cyd": "Fir Academy"}


class Chat(BaseHTTPRequestHandler):
    """Plays the server's script, one reply a request, and then quotes the schools that it sees."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = json.loads(body["messages"][-1]["content"])
        server.requests.append(body | asked | {"path": self.path, "headers": dict(self.headers)})
        seen = [school for school in SCHOOLS.values() if school in " ".join(asked["page"])]
        reply = server.script.pop(0) if server.script else {}
        if reply.get("hang"):
            server.over.wait()
            return
        content = reply.get("content", json.dumps(dict.fromkeys(asked["questions"], seen)))
        choice = {"message": {"content": content}, "finish_reason": reply.get("finish", "stop")}
        usual = {"choices": [choice], "usage": {"prompt_tokens": 90, "completion_tokens": 10}}
        data = json.dumps({"error": reply["error"]} if "error" in reply else usual).encode()
        self.send_response(reply.get("status", 200))
        for name, value in {"Content-Length": len(data), **reply.get("headers", {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def chat(monkeypatch):
    """Its `waits` are the seconds that the client would have slept."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.requests, server.script, server.waits, server.over = [], [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr(endpoint, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def people(tmp_path):
    (folder := tmp_path / "pages").mkdir()
    for name, school in SCHOOLS.items():
        (folder / f"{name}.html").write_text(
            f"<h1>{name.title()} Lind</h1><p>She wrote her thesis at {school} before she left.</p>"
        )
    return folder


@pytest.fixture
def topic():
    school = {"one": True, "ask": "Where did they earn their doctorate?"}
    return {"name": "person", "concepts": {"name": {"one": True, "main": True}, "school": school}}
