"""A real scheduler and worker, on loopback."""

import os
import socket

import pytest
from distributed import LocalCluster
from toy_rules import length, process

from unrender.config.errors import UnrenderError
from unrender.config.settings import Resources
from unrender.flows.engine.execute import execute
from unrender.flows.read import read

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
IMPATIENT = {"allowed_failures": 0, "dashboard": False}


@pytest.fixture(scope="module")
def cluster():
    """One worker with one thread, which its nanny replaces when it dies."""
    with LocalCluster(n_workers=1, scheduler_kwargs=IMPATIENT, **LOOPBACK) as cluster:
        yield cluster


def measure(cluster, pages, rule=length, before=lambda: None):
    results = []

    def steps(run):
        found = read(run, [(name, name, lambda d=data: d) for name, data in pages.items()], bytes)
        before()
        results.extend(run.each(rule, found).named())

    return execute(steps, None, Resources(dask=cluster.scheduler_address)), dict(results)


def test_dask_gives_the_same_bytes(project, cluster):
    project.build("--dask", cluster.scheduler_address)
    assert project.files() == project.cold()


def test_even_one_page_and_one_thread_leave_the_client(cluster):
    assert measure(cluster, {"a": b"x"}, process)[1]["a"] != os.getpid()


def test_a_page_that_kills_its_worker_is_refused_and_the_rest_go_on(cluster):
    record, results = measure(cluster, {"b": b"crash", "c": b"xx"})
    assert [failure.page for failure in record.failed] == ["b"] and set(results) == {"c"}


def test_a_scheduler_that_is_lost_is_named(monkeypatch):
    monkeypatch.setattr("unrender.flows.engine.workers.DASK_SECONDS", 2)
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as cluster,
        pytest.raises(UnrenderError, match=r"the Dask scheduler at \S+ was lost"),
    ):
        measure(cluster, {"a": b"x"}, before=cluster.close)


def test_a_scheduler_that_is_down_is_named(project, monkeypatch):
    monkeypatch.setattr("unrender.flows.engine.workers.DASK_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = project.unrender(*project.arguments("--dask", address))
    assert result.exit_code == 1
    assert f"no Dask scheduler answers at {address}" in result.stderr
