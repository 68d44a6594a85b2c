"""A configured Prefect server that is busy, moved or behind a login, and proxies."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from prefect.settings import get_current_settings, temporary_settings

from unrender.config.errors import UnrenderError
from unrender.flows.hosting.remote import answers
from unrender.flows.hosting.server import connect

HELLO = 200, {"Content-Type": "application/json"}, '"hello"'
PAGE = 200, {"Content-Type": "text/html"}, "<h1>Log in</h1>"
TO_LOGIN = 302, {"Location": "/login?next=/api/hello"}, ""


def busy(status):
    return status, {"Retry-After": "0"}, ""


@pytest.fixture
def remote():
    """The configured server. It gives the answers in `script`, and then repeats the last."""

    class Scripted(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            mock.asked.append(self.path)
            status, headers, body = mock.script[min(len(mock.asked), len(mock.script)) - 1]
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as mock:
        mock.asked, mock.address = [], f"http://127.0.0.1:{mock.server_port}"
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        with temporary_settings({"api.url": f"{mock.address}/api"}):
            yield mock
        mock.shutdown()


@pytest.mark.parametrize(
    "script",
    [
        [busy(429), HELLO],
        [busy(503), busy(502), busy(504), HELLO],
        [(308, {"Location": "/moved/api/hello"}, "")],
    ],
)
def test_a_server_that_is_busy_or_has_moved_is_used(remote, script):
    remote.script = script
    with connect():
        assert get_current_settings().api.url == f"{remote.address}/api"


def test_a_server_that_stays_busy_is_left_with_its_status_named(remote, caplog, monkeypatch):
    monkeypatch.setattr("unrender.flows.hosting.remote.log.handlers", [caplog.handler])
    remote.script = [busy(503)]
    assert not answers(f"{remote.address}/api")
    assert "answers 503 Service Unavailable; going on" in caplog.text


@pytest.mark.parametrize("script", [[TO_LOGIN, PAGE], [PAGE], [HELLO, PAGE], [(401, {}, "")]])
def test_a_login_page_is_one_line_that_says_what_to_set(project, server, remote, script):
    remote.script = script
    result = project.unrender(*project.arguments())
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "PREFECT_API_KEY" in line


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h", "socks4", "socks"])
def test_loopback_uses_no_proxy_and_the_environment_stays(remote, monkeypatch, scheme):
    remote.script = [HELLO]
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ALL_PROXY", remote.address.replace("http", scheme))
    before = dict(os.environ)
    with connect():
        assert remote.asked == ["/api/hello"] and os.environ == before


def test_another_host_is_reached_through_the_proxy(remote, monkeypatch):
    remote.script = [HELLO]
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", remote.address)
    with temporary_settings({"api.url": "http://prefect.invalid/api"}):
        with connect():
            assert remote.asked == ["http://prefect.invalid/api/hello"]
        monkeypatch.setenv("http_proxy", remote.address.replace("http", "socks4"))
        with pytest.raises(UnrenderError, match="proxy"), connect():
            pass
