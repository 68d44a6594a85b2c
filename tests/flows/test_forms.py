"""An upgrade, then the UI's forms in Chromium, a restart and a scheduled run."""

import os
import re
import subprocess
from contextlib import contextmanager

import httpx
from chromium import CHROMIUM, FLAGS
from playwright.sync_api import sync_playwright

from unrender.flows.hosting.forms import overridden
from unrender.flows.train import train

NAMES = ("build/default", "build/nightly", "outline/default", "schema/default")


@contextmanager
def serving(home, folder):
    """A client of `unrender serve`, which ends by `--stop`."""
    env, command = os.environ | {"PREFECT_HOME": str(home)}, ["unrender", "serve"]
    piped = {"env": env, "cwd": folder, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--port=0"], **piped) as serve:
        try:
            address = next(line for line in serve.stderr if "UI is at" in line).split()[-1]
            with httpx.Client(base_url=address, timeout=60) as client:
                yield client
            assert address in subprocess.check_output([*command, "--stop"], env=env, text=True)
            assert serve.wait(60) == 0
        finally:
            serve.kill()


def deployments(client):
    found = {name: client.get(f"api/deployments/name/{name}").json() for name in NAMES}
    changing = dict.fromkeys(["updated", "last_polled", "status"])
    return {name: deployment | changing for name, deployment in found.items()}


def runs(client, **only):
    query = {"flow_runs": only, "sort": "EXPECTED_START_TIME_ASC"}
    return client.post("api/flow_runs/filter", json=query).json()


def test_what_is_saved_outlasts_an_upgrade_and_a_restart_and_schedules_use_it(
    project, users_database, until
):
    (home := project.folder / "home").mkdir()
    theirs = users_database(home / "prefect.db").read_bytes()
    dtd = "<!ELEMENT resume (frozen?)><!ELEMENT frozen EMPTY>"
    dtd += "<!ATTLIST resume val CDATA #IMPLIED><!ATTLIST frozen val CDATA #IMPLIED>"
    (project.folder / "frozen.dtd").write_text(dtd)
    train.here(project.folder / "model.json", sources=[project.pages])

    with serving(home, project.folder) as client:
        check_what_was_carried_over(client)
        fill_in_the_forms(client)
        save_parameters_that_fit_no_more(client)
        saved = deployments(client)
    with serving(home, project.folder) as client:
        now = deployments(client)
        assert now.pop("schema/default")["parameters"] == saved.pop("schema/default")["parameters"]
        assert now == saved
        run = start_the_scheduled_run(client, saved["build/default"], until)

    used = run["parameters"]
    assert (used["model"], used["schema_file"], used["workers"]) == ("model.json", "frozen.dtd", 1)
    assert [used["thresholds"][name] for name in ("support", "required", "ratio")] == [0.3, 0.7, 1]
    assert "frozen" in (project.folder / "nightly/schema.dtd").read_text()
    assert [file.read_bytes() for file in home.glob("prefect.db*")] == [theirs]


def check_what_was_carried_over(client):
    default, nightly, outline, _ = deployments(client).values()
    assert default["parameters"]["thresholds"]["required"] == 0.8
    assert [one["schedule"]["interval"] for one in default["schedules"]] == [3600]
    assert nightly["work_pool_name"] == "unrender" and nightly["schedules"][0]["active"]
    assert (outline["tags"], outline["paused"], outline["description"]) == (["mine"], True, "Mine")
    assert outline["global_concurrency_limit"]["limit"] == 2
    asked = [run for run in runs(client) if not run["auto_scheduled"]]
    assert [(run["parameters"]["out"], run["state_name"]) for run in asked] == [
        ("out", "Completed"),
        *[("outlines", "Completed")] * 2,
        ("later", "Scheduled"),
    ]
    hourly = f"api/deployments/{default['id']}/schedules/{default['schedules'][0]['id']}"
    client.patch(hourly, json={"active": False}).raise_for_status()  # It may fall due any time.


def fill_in_the_forms(client):
    server = str(client.base_url)
    url = f"{server}/v2/deployments/deployment/{deployments(client)['build/default']['id']}"

    def save(form):
        with page.expect_response(re.compile(r"/deployments/[^/]+(/schedules)?$")) as saving:
            form.get_by_role("button", name="Save").click()
        assert saving.value.ok and saving.value.request.method in ("PATCH", "POST")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS).new_page()
        page.route(lambda url: not url.startswith(server), lambda route: route.abort())
        page.set_default_timeout(120_000)
        page.goto(f"{url}/edit")
        texts = {"topic": "topic.yaml", "model": "model.json", "schema_file": "frozen.dtd"}
        for name, text in texts.items():
            page.get_by_role("textbox", name=name).first.fill(text)
        page.get_by_role("spinbutton", name="Required").fill("0.7")
        for editor, text in ((0, "Mine too"), (-1, '{"env": {"MINE": "yes"}}')):
            page.locator(".cm-content").nth(editor).press("Control+a")
            page.keyboard.insert_text(text)
        page.get_by_role("combobox").filter(has_text="ENQUEUE").click()
        page.get_by_role("option", name="CANCEL_NEW").click()
        page.get_by_role("switch", name="Enforce Parameter Schema").check()
        save(page)
        page.get_by_role("button", name="Schedule", exact=True).click()
        page.get_by_role("dialog").get_by_role("spinbutton", name="Ratio").fill("1")
        save(page.get_by_role("dialog"))

    saved = deployments(client)["build/default"]
    assert (saved["description"], saved["job_variables"]) == ("Mine too", {"env": {"MINE": "yes"}})
    assert saved["concurrency_options"]["collision_strategy"] == "CANCEL_NEW"
    added = [one["parameters"] for one in saved["schedules"] if one["active"]]
    assert saved["enforce_parameter_schema"] and added == [{"thresholds": {"ratio": 1}}]


def save_parameters_that_fit_no_more(client):
    """As if an earlier release had taken them."""
    loose = {"parameter_openapi_schema": {"type": "object"}, "parameters": {"workers": "many"}}
    url = f"api/deployments/{deployments(client)['schema/default']['id']}"
    client.patch(url, json=loose).raise_for_status()


def start_the_scheduled_run(client, deployment, until):
    """Rather than wait the hour."""
    only = {
        "deployment_id": {"any_": [deployment["id"]]},
        "state": {"name": {"any_": ["Scheduled"]}},
    }
    url = f"api/flow_runs/{until(lambda: runs(client, **only))[0]['id']}"
    due = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2000-01-01T00:00:00Z"}}
    client.post(f"{url}/set_state", json={"state": due, "force": True}).raise_for_status()
    until(lambda: client.get(url).json()["state_type"] in ("COMPLETED", "FAILED", "CRASHED"))
    run = client.get(url).json()
    assert run["state_type"] == "COMPLETED", run["state"]
    return run


def test_the_nulls_of_an_earlier_schedule_override_nothing():
    saved = {"model": "m.json", "sources": ["a"], "workers": 2, "thresholds": {"compare": True}}
    schedule = {"model": None, "sources": [], "workers": 1, "thresholds": {"compare": False}}
    assert overridden(saved, schedule) == saved | {"workers": 1, "thresholds": {"compare": False}}
