"""The servers that we start: their life, their end, and whom they obey."""

import asyncio
import os
import re
import socket
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from starlette.requests import Request
from starlette.responses import Response
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from unrender.flows.hosting.loopback import is_foreign
from unrender.flows.hosting.server_process import patient


class Home:
    """A Prefect home of a test's own."""

    def __init__(self, folder):
        self.folder, self.shared = folder, Path(os.environ["PREFECT_HOME"])
        folder.mkdir()
        self.env = os.environ | {
            "PREFECT_HOME": str(folder),
            "PREFECT_UI_STATIC_DIRECTORY": str(self.shared / "unrender-ui"),
        }

    def copy_database(self):
        """This spares the server its migrations."""
        with self.database() as mine, closing(sqlite3.connect(self.shared / "prefect.db")) as other:
            other.backup(mine)
            mine.execute("delete from task_run")
            mine.commit()

    def database(self):
        return closing(sqlite3.connect(self.folder / "prefect.db"))

    def servers(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                found += [process] * (str(self.folder) in process.cmdline())
        return found

    def stop(self):
        command = ["unrender", "serve", "--stop"]
        return subprocess.check_output(command, env=self.env, text=True)


@pytest.fixture
def home(tmp_path, server):
    yield (home := Home(tmp_path / "home"))
    for process in home.servers():
        process.kill()


@pytest.fixture
def dead():
    """An address of ours where nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def finish(process, status=0):
    output = process.communicate(timeout=300)[0]
    assert process.returncode == status and "Traceback" not in output, output
    return output


def test_a_builds_server_serves_the_next_and_its_death_costs_no_work(project, home, dead, until):
    """One server, as a start is slow. It has a password, and a proxy is set."""
    home.copy_database()
    env = home.env | {
        "UNRENDER_KEEP_SERVER": "600",
        "HTTP_PROXY": dead,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    env["PREFECT_SERVER_API_AUTH_STRING"] = "me:secret"
    first = finish(project.start(env=env))
    assert "unrender serve --stop" in first
    (kept,), address = home.servers(), re.search(r"Prefect UI: (\S+)", first)[1]

    stranger = project.start(env=home.env | {"PREFECT_API_URL": f"{address}/api"})
    assert "wants authentication" in finish(stranger, status=1)

    project.grow(60)
    second = project.start(env=env)
    until(lambda: len(list(project.cache.glob("steps/parse-*/*.pack"))) > 1)
    assert home.servers() == [kept]
    kept.kill()
    output = finish(second)
    assert "Starting" not in output and "stopped answering" in output
    assert project.record()["pages"] == 63


def test_a_server_that_is_not_kept_ends_with_its_build_and_has_its_history(project, home, dead):
    home.copy_database()
    profile = f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{dead}/api"\n'
    (home.folder / "profiles.toml").write_text(profile)
    assert f"{dead}/api does not answer" in finish(project.start(env=home.env))
    assert not home.servers()
    assert (home.folder / "profiles.toml").read_text() == profile
    with home.database() as database:
        recorded = database.execute("select name from task_run where state_type = 'COMPLETED'")
        assert {name for (name,) in recorded} == {*project.record()["steps"], "write"}


@pytest.mark.parametrize("keep", ["1", "600"])
def test_a_killed_builds_server_ends_when_idle_or_told_to(project, home, until, keep):
    build = project.start(env=home.env | {"UNRENDER_KEEP_SERVER": keep})
    until(lambda: any(home.folder.rglob("address")))
    assert home.servers()
    build.kill()
    if keep == "600":
        assert "Stopped the Prefect server at" in home.stop()
    until(lambda: not home.servers(), 30)


def test_a_new_serve_keeps_what_was_saved_in_the_ui_and_ends_by_stop(server, home):
    url = httpx.get(f"{server}/api/deployments/name/relayout/default").json()["id"]
    url = f"/api/deployments/{url}"
    saved = {"parameters": {"like": "mine.html"}, "tags": ["mine"], "paused": True}
    httpx.patch(server + url, json=saved, timeout=60).raise_for_status()
    nightly = {"schedule": {"cron": "0 3 1 1 *"}, "active": False, "parameters": {"out": "o"}}
    httpx.post(f"{server}{url}/schedules", json=[nightly], timeout=60).raise_for_status()
    home.copy_database()

    command = ["unrender", "serve", "--port=0"]
    with subprocess.Popen(command, env=home.env, stderr=subprocess.PIPE, text=True) as serve:
        try:
            address = next(line for line in serve.stderr if "UI is at" in line).split()[-1]
            now = httpx.get(address + url, timeout=60).json()
            assert address in home.stop()
            assert serve.wait(60) == 0 and not home.servers()
        finally:
            serve.kill()
    assert {key: now[key] for key in saved} == saved
    schedules = [(s["schedule"]["cron"], s["active"], s["parameters"]) for s in now["schedules"]]
    assert schedules == [("0 3 1 1 *", False, {"out": "o"})]


def test_a_second_serve_is_refused(server, unrender, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    port = server.rpartition(":")[2]
    assert f"cannot use port {port}" in unrender("serve", "--port", port).stderr
    result = unrender("serve", "--port=0")
    assert result.exit_code == 1 and f"running already, at {server}" in result.stderr


def test_a_foreign_page_cannot_drive_the_server(server):
    def status(**headers):
        return httpx.post(f"{server}/api/flows/filter", headers=headers, timeout=60).status_code

    assert status() == status(origin=server) == 200
    assert status(origin="https://other.example") == status(host="other.example") == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{server.removeprefix('http')}/api/events/out", origin="https://other.example")


@pytest.mark.parametrize(
    ("host", "origin", "foreign"),
    [
        ("localhost:9000", "http://localhost:9000", False),
        ("[::1]:4200", None, False),
        ("127.0.0.1:4200", "http://127.0.0.1:8000", True),
        ("127.0.0.1:4200", "null", True),
        ("127.0.0.1.other.example:4200", "http://127.0.0.1.other.example:4200", True),
        (None, None, True),
    ],
)
def test_which_requests_are_foreign(host, origin, foreign):
    assert is_foreign(host, origin) == foreign


def test_a_request_that_meets_a_locked_database_is_replayed_whole():
    bodies = []

    async def locked_twice(scope, receive, send):
        bodies.append(await Request(scope, receive).body())
        await Response(status_code=503 if len(bodies) < 3 else 201)(scope, receive, send)
        if len(bodies) < 3:
            raise sqlite3.OperationalError("database is locked")

    async def post():
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(patient(locked_twice))
        ) as client:
            return await client.post("http://localhost/", content=b"run")

    assert asyncio.run(post()).status_code == 201 and bodies == [b"run"] * 3
