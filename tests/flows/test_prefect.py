"""Prefect as its users know it: deployments, the UI, and builds with no server or a dead one."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess

import httpx
import psutil
import pytest
from playwright.sync_api import sync_playwright
from prefect import flow
from prefect.runtime import flow_run

from unrender.flows import api, deployments
from unrender.flows.hosting.server import connect

BROWSER = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-sandbox"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


def query(server, what, run):
    only = {"flow_runs": {"id": {"any_": [run]}}}
    return httpx.post(f"{server}/api/{what}/filter", json=only, timeout=60).json()


def run_deployment(server, name, **parameters):
    output = subprocess.run(
        ["prefect", "deployment", "run", name, "--watch", "--watch-interval=1"]
        + [f"--param={key}={json.dumps(value, default=str)}" for key, value in parameters.items()],
        env=os.environ | {"PREFECT_API_URL": f"{server}/api"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert output.returncode == 0, output.stdout + output.stderr
    return re.search(r"UUID: (\S+)", output.stdout)[1]


@pytest.fixture
def tasks_of(server, until):
    """A run's tasks by name, once the last of them is recorded."""

    def recorded(run):
        tasks = {task["name"]: task for task in query(server, "task_runs", run)}
        done = "write" in tasks and all(t["state_type"] == "COMPLETED" for t in tasks.values())
        return tasks if done else None

    return lambda run: until(lambda: recorded(run))


def test_a_deployment_run_after_an_edit_shows_cached_layout_steps(project, server, tasks_of):
    (project.pages / "<img src=x>.html").touch()
    project.build(status=3)
    project.teach_polytechnic()
    paths = {"sources": [project.pages], "topic": project.topic, "out": project.out}
    run = run_deployment(
        server, "build/default", **paths, cache=project.cache, thresholds={"support": 0.5}
    )
    assert project.files() == project.cold("--support", "0.5")

    tasks = tasks_of(run)
    chain = ["parse", "style", "headers", "partition", "tokenize", "identify", "group"]
    assert [tasks[name]["state_name"] for name in chain] == ["Cached"] * 5 + ["Completed"] * 2
    inputs = {
        "parse": ["read"],
        "style": ["parse"],
        "headers": ["style"],
        "partition": ["style", "headers"],
        "identify": ["style", "headers", "tokenize", "within-reach"],
        "consolidate": ["style", "group"],
    }
    for name, before in inputs.items():
        edges = [edge["id"] for edge in tasks[name]["task_inputs"]["inputs"]]
        assert sorted(edges) == sorted(tasks[step]["id"] for step in before)
    artifacts = {artifact["key"]: artifact["id"] for artifact in query(server, "artifacts", run)}
    assert set(artifacts) == {
        "summary",
        "schema",
        "path-supports",
        "identified-tokens",
        "refused-pages",
    }

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER)
        page = browser.new_page()
        page.route(lambda url: not url.startswith(server), lambda route: route.abort())
        page.set_default_timeout(120_000)
        page.goto(f"{server}/v2/runs/flow-run/{run}")
        page.get_by_role("tab", name="Task Runs").click()
        page.get_by_text("Cached").first.wait_for()
        page.goto(f"{server}/v2/artifacts/artifact/{artifacts['refused-pages']}")
        page.get_by_role("cell", name="<img src=x>.html", exact=True).wait_for()


def test_every_job_is_deployed(server):
    deployed = httpx.post(f"{server}/api/deployments/filter", json={}, timeout=60).json()
    flows = {deployment["entrypoint"].rpartition(".")[2] for deployment in deployed}
    assert flows >= {"build", "schema", "train", "outline"}


def test_the_flows_run_as_subflows_of_a_users_flow(project, server):
    @flow
    def mine():
        api.build(project.pages, project.topic, project.out)
        deployments.schema(str(project.out / "xml"), str(project.folder / "schema"))
        deployments.outline([str(project.pages)], str(project.folder / "outline"))
        deployments.train(str(project.folder / "model.json"), [str(project.out / "xml")])
        return flow_run.id

    with connect():
        parent = {"flow_runs": {"parent_flow_run_id": {"any_": [mine()]}}}
    children = httpx.post(f"{server}/api/flow_runs/filter", json=parent, timeout=60).json()
    assert [child["state_name"] for child in children] == ["Completed"] * 4
    for made in ("schema/schema.dtd", "outline/more/c.md", "model.json"):
        assert (project.folder / made).stat().st_size


def test_with_the_configured_server_down_a_build_starts_its_own_and_keeps_its_history(project):
    # A copy of the database spares the server its migrations.
    home = project.folder / "home"
    home.mkdir()
    with sqlite3.connect(home / "prefect.db") as database:
        sqlite3.connect(f"{os.environ['PREFECT_HOME']}/prefect.db").backup(database)
        database.execute("delete from task_run")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{unused.getsockname()[1]}/api"
        profile = f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{dead}"\n'
        (home / "profiles.toml").write_text(profile)
        build = project.start(env=os.environ | {"PREFECT_HOME": str(home)})
        output = build.communicate()[0]
    assert build.returncode == 0, output
    assert f"{dead} does not answer" in output and "temporary Prefect server" in output
    assert (home / "profiles.toml").read_text() == profile
    recorded = database.execute("select name from task_run where state_type = 'COMPLETED'")
    assert {name for (name,) in recorded} == {*project.record()["steps"], "write"}


def test_a_killed_build_takes_its_temporary_server_along(project, until):
    build = project.start(env=os.environ | {"PREFECT_HOME": str(project.folder / "home")})
    (server,) = until(psutil.Process(build.pid).children)
    build.kill()
    build.communicate()
    assert until(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)


def test_a_port_in_use_is_named(server):
    port = server.rpartition(":")[2]
    result = subprocess.run(["unrender", "serve", "--port", port], capture_output=True, text=True)
    assert result.returncode == 1 and f"cannot use port {port}" in result.stderr


def test_watch_follows_edits_and_outlasts_a_half_saved_topic(project):
    watch = project.start("--watch")

    def next_build():
        lines = []
        while not (line := watch.stdout.readline()).startswith("Watching"):
            assert line, lines
            lines.append(line)
        return "".join(lines)

    try:
        assert "3 pages" in next_build()
        good = project.files()
        project.topic.write_text("name: resume\nconcepts:\n  education: {kind: sec")
        assert "Error: " in next_build()
        assert project.files() == good
        project.teach_polytechnic()
        next_build()
        assert project.computed()["group"] == 1
        project.add("more/d.html", 4)
        assert "4 pages" in next_build()
        watch.send_signal(signal.SIGTERM)
        assert watch.wait(60) == 0
    finally:
        watch.kill()
    assert project.files() == project.cold()
