"""Prefect as its users know it: deployments, the UI, subflows and settings."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import sync_playwright
from prefect import flow
from prefect.runtime import flow_run
from prefect.settings import temporary_settings

from unrender.flows import api, deployments
from unrender.flows.build import build
from unrender.flows.hosting.server import connect
from unrender.flows.outline import outline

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
    }
    for name, before in inputs.items():
        edges = [edge["id"] for edge in tasks[name]["task_inputs"]["inputs"]]
        assert sorted(edges) == sorted(tasks[step]["id"] for step in before)
    artifacts = {artifact["key"]: artifact["id"] for artifact in query(server, "artifacts", run)}
    assert set(artifacts) >= {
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


def flow_runs(server, out):
    runs = httpx.post(f"{server}/api/flow_runs/filter", json={"sort": "START_TIME_ASC"}, timeout=60)
    return [run for run in runs.json() if run["parameters"].get("out") == str(out)]


def submit(server, name, **parameters):
    deployment = httpx.get(f"{server}/api/deployments/name/{name}", timeout=60).json()
    url = f"{server}/api/deployments/{deployment['id']}/create_flow_run"
    return httpx.post(url, json={"parameters": parameters}, timeout=60).json()["id"]


def test_a_run_with_workers_frees_its_place_and_takes_paths_as_pasted(project, server, until):
    project.grow(70)
    out = f"~/{os.path.relpath(project.out, Path.home())} "
    given = {"sources": [f"{project.pages}\n", ""], "out": out, "model": "", "workers": 2}
    run = submit(server, "outline/default", **given, cache=str(project.cache))

    def state():
        return httpx.get(f"{server}/api/flow_runs/{run}", timeout=60).json()["state_type"]

    until(lambda: state() in ("COMPLETED", "FAILED", "CRASHED"))
    assert state() == "COMPLETED" and (project.out / "many/10.md").exists()
    (serve,) = [p for p in psutil.Process().children() if "serve" in p.cmdline()]
    until(lambda: not any(map(is_a_run, serve.children())), 60)


def is_a_run(process):
    with suppress(psutil.Error):
        return "spawn_main" in " ".join(process.cmdline())


def test_submissions_at_the_same_moment_all_get_through(server):
    deployment = httpx.get(f"{server}/api/deployments/name/train/default", timeout=60).json()
    url = f"{server}/api/deployments/{deployment['id']}/create_flow_run"
    later = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2999-01-01T00:00:00Z"}}
    run = {"parameters": {"out": "never"}, "state": later}
    with httpx.Client(timeout=60) as client, ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: client.post(url, json=run).status_code, range(40))) == {
            201
        }


def test_a_csv_among_the_sources_of_the_train_flow_is_labels(tmp_path, server):
    (tmp_path / "l.csv").write_text("text,concept\nJuggling,skill\nElm College,institution\n")
    with connect():
        record = deployments.train(str(tmp_path / "m.json"), sources=[str(tmp_path / "l.csv")])
    assert not record.pages and json.loads((tmp_path / "m.json").read_text())["bayes"]


def test_a_run_whose_every_page_is_refused_fails_in_the_ui(project, server):
    (project.folder / "empty.html").touch()
    assert api.build(project.folder / "empty.html", project.topic, project.out).failed
    (run,) = flow_runs(server, project.out)
    assert run["state_type"] == "FAILED" and "every page was refused" in run["state"]["message"]


def test_what_another_command_has_cached_shows_as_cached_and_logs_name_their_step(
    project, server, tasks_of, until
):
    build.here([project.pages], project.topic, project.out)
    project.build()
    (run,) = flow_runs(server, project.out)
    states = {name: task["state_name"] for name, task in tasks_of(run["id"]).items()}
    assert set(states.values()) == {"Cached"} and {"read", "parse", "write"} <= set(states)

    def lines():
        only = {"logs": {"flow_run_id": {"any_": [run["id"]]}}}
        found = httpx.post(f"{server}/api/logs/filter", json=only, timeout=60).json()
        return [log["message"] for log in found]

    until(lambda: any(line.endswith(f"Wrote {project.out}") for line in lines()))
    assert any(line.startswith("parse: Finished in state Cached") for line in lines())


@pytest.mark.parametrize("setting", ["tasks.refresh_cache", "tasks.disable_caching"])
def test_prefects_settings_make_every_step_compute(project, server, setting):
    outline.here([project.pages], project.out)
    with temporary_settings({setting: True}):
        record = outline.hosted([project.pages], project.out)
    assert {(tally.computed, tally.cached) for tally in record.steps.values()} == {(3, 0)}


def test_more_paths_than_prefect_can_record_and_a_running_event_loop(project, server, recwarn):
    async def as_in_a_notebook():
        return api.build([project.pages / "a.html"] * 12_000, project.topic, project.out)

    assert asyncio.run(as_in_a_notebook()).pages == 1
    assert flow_runs(server, project.out)[0]["parameters"]["sources"][-1] == "... and 11,900 more"
    assert not [warning for warning in recwarn if warning.category is RuntimeWarning]


def test_watch_follows_edits_and_outlasts_a_half_saved_topic(project, server):
    alone, sheet = project.folder / "alone.html", project.folder / "css/look.css"
    alone.write_text("<link rel=stylesheet href=css/look.css><h1>Alone</h1><p>Oak University")
    sheet.parent.mkdir()
    (project.out / "corrections").mkdir(parents=True)
    watch = project.start(alone, "--watch")

    def next_build():
        lines = []
        while not (line := watch.stdout.readline()).startswith("Watching"):
            assert line, lines
            lines.append(line)
        return "".join(lines)

    assert "4 pages" in next_build()
    good = project.files()
    project.topic.write_text("name: resume\nconcepts:\n  education: {kind: sec")
    assert "Error: " in next_build()
    assert project.files() == good
    project.teach_polytechnic()
    next_build()
    assert project.computed()["group"] == 1
    project.add("more/d.html", 4)
    assert "5 pages" in next_build()
    sheet.write_text("p {font-weight: bold}")
    next_build()
    assert project.computed()["read"] == 1
    (correction := project.out / "corrections/alone.xml").write_text("<resume><name")
    assert "alone.xml" in next_build()
    correction.unlink()
    assert "5 pages" in next_build()
    watch.send_signal(signal.SIGTERM)
    assert watch.wait(60) == 0
    assert project.files() == project.cold(alone)
