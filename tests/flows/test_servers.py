"""The servers that we start: their life, their end, and whom they obey."""

import asyncio
import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from prefect.settings import temporary_settings
from starlette.requests import Request
from starlette.responses import Response
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from unrender.flows.hosting.database import carry_over
from unrender.flows.hosting.loopback import is_foreign
from unrender.flows.hosting.peer import is_own
from unrender.flows.hosting.registry import DATABASE, SERVE, TOKEN, Registry
from unrender.flows.hosting.server_process import patient

UNDER_WSL = (
    "import platform; platform.release = lambda: 'microsoft'\n"
    "from unrender.flows.cli import main; main()"
)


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
        """An empty one that has had its migrations, which spares the server them."""
        (self.folder / DATABASE).parent.mkdir(0o700)
        with self.database() as mine, closing(sqlite3.connect(self.shared / DATABASE)) as other:
            other.backup(mine)
            tables = mine.execute("select name from sqlite_master where type = 'table'").fetchall()
            for (table,) in tables:
                if not table.startswith(("alembic", "block", "configuration")):
                    mine.execute(f"delete from {table}")
            mine.execute("pragma user_version = 0")
            mine.commit()

    def database(self):
        return closing(sqlite3.connect(self.folder / DATABASE))

    def users_files(self):
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}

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
    """One server, as a start is slow. It has a password, and proxies are set."""
    home.copy_database()
    env = home.env | {
        "UNRENDER_KEEP_SERVER": "600",
        "HTTP_PROXY": dead,
        "ALL_PROXY": dead.replace("http", "socks4"),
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


def test_a_server_that_is_not_kept_ends_with_its_build_and_has_its_history(
    project, home, dead, users_database
):
    """On a system that cannot tell users apart, with a profile that is for another server."""
    home.copy_database()
    theirs = users_database(home.folder / "theirs.db")
    (home.folder / "profiles.toml").write_text(
        f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{dead}/api"\n'
        f'PREFECT_API_DATABASE_CONNECTION_URL = "sqlite+aiosqlite:///{theirs}"\n'
        'PREFECT_MESSAGING_BROKER = "their.broker"\n'
    )
    before = home.users_files()
    project.command = [sys.executable, "-P", "-c", UNDER_WSL]
    build = project.start(env=home.env | {"HTTPS_PROXY": dead, "no_proxy": "", "NO_PROXY": ""})
    output = ""
    while "Its password" not in output:
        output += (line := build.stdout.readline())
        assert line, output
    (server,) = Registry(home.folder).servers()
    login = tuple((home.folder / TOKEN).read_text().split(":"))
    statuses = [httpx.get(f"{server.address}/api/hello", auth=a).status_code for a in (None, login)]
    assert statuses == [401, 200] and login[1] not in output + finish(build)
    assert f"{dead}/api does not answer" in output and f"4 runs from {theirs}" in output
    assert not home.servers() and home.users_files() == before
    with home.database() as database:
        latest = "flow_run_id = (select id from flow_run order by rowid desc)"
        query = f"select name from task_run where state_type = 'COMPLETED' and {latest}"
        recorded = database.execute(query)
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


def carried(home):
    return carry_over(home.folder / "prefect.db", home.folder / DATABASE, lambda: None)


def test_only_what_is_unrenders_is_carried_over_and_only_once(home, users_database):
    home.copy_database()
    with home.database() as ours:
        ours.execute("insert into flow (id, name) values ('added-by-a-build', 'build')")
        ours.commit()
    with closing(sqlite3.connect(users_database(home.folder / "prefect.db"))) as running:
        running.execute("update deployment set description = 'still in the write-ahead log'")
        running.commit()
        assert carried(home).startswith("Carried over 2 schedules and 4 runs")
    with home.database() as ours:
        assert not ours.execute("pragma foreign_key_check").fetchall()
        dump = "\n".join(row for row in ours.iterdump() if not row.startswith('INSERT INTO "block'))
        assert "private" not in dump and "epochs" not in dump
        for kept in ("still in the write-ahead log", "after a build", "Identified 71", "Wrote"):
            assert kept in dump
        ours.execute("delete from deployment_schedule")
        ours.commit()
        assert not carried(home)
        assert not ours.execute("select * from deployment_schedule").fetchall()


def test_a_users_database_that_is_damaged_stops_nothing(home):
    home.copy_database()
    (home.folder / "prefect.db").write_text("not a database" * 100)
    assert "could be read" in carried(home) and not carried(home)


def test_an_open_server_of_an_earlier_release_is_not_used(project, server, dead):
    earlier = Registry(Path(os.environ["PREFECT_HOME"]), "unrender-servers")
    left, served = earlier.add("abcd", 900), earlier.add(SERVE, 0)
    left.address = served.address = dead
    with left.life, served.life, served.lease(SERVE):
        with temporary_settings({"api.url": f"{dead}/api"}):
            project.build()
        assert "does not answer" not in project.result.stderr
    assert f"Prefect UI: {server}" in project.result.stderr and left.keep == 0
    assert f"{dead} is open to other users" in project.result.stderr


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


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_is_refused_even_in_the_owners_name(server):
    address = "127.0.0.1", httpx.URL(server).port
    os.seteuid(65534)
    try:
        theirs = [socket.create_connection(address) for _ in range(2)]
    finally:
        os.seteuid(0)
    with socket.create_connection(address) as mine, theirs[0], theirs[1]:
        forwarded = "X-Forwarded-For: {}:{}".format(*mine.getsockname())
        request = f"GET /api/hello HTTP/1.1\r\nHost: localhost\r\n{forwarded}\r\n\r\n".encode()
        for client, status in ((mine, b"200"), (theirs[0], b"403")):
            client.sendall(request)
            assert client.recv(100).split()[1] == status
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws{server.removeprefix('http')}/api/events/out", sock=theirs[1])
    assert (Path(os.environ["PREFECT_HOME"]) / DATABASE).parent.stat().st_mode & 0o777 == 0o700


def test_a_socket_that_is_closed_belongs_to_nobody():
    """The system lists it as root's."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(address := listener.getsockname()) as client:
            assert is_own(sender := client.getsockname(), address)
        assert not is_own(sender, address) and not is_own(address, sender)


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
