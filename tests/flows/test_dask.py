"""A real scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess

import pytest

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def cluster(tmp_path, until):
    file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
    scheduler = ["dask", "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", *common]
    worker = ["dask", "worker", "--no-nanny", "--nthreads=1", "--dashboard-address=127.0.0.1:0"]
    commands = [scheduler, [*worker, *common], [*worker, *common]]
    processes = [subprocess.Popen(command, cwd=tmp_path, **QUIET) for command in commands]
    try:
        from distributed import Client

        until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_same_bytes_even_when_a_worker_is_killed(project, cluster, until):
    address, workers = cluster
    project.grow(150)
    build = project.start("--dask", address)
    until(lambda: any(project.cache.glob("steps/style-*/*")) or build.poll() is not None)
    workers[0].kill()
    output = build.communicate(timeout=300)[0]
    assert build.returncode == 0, output
    assert project.computed()["consolidate"] == 153
    assert project.files() == project.cold()


def test_a_scheduler_that_is_down_is_named(project, monkeypatch):
    monkeypatch.setattr("unrender.flows.engine.workers.DASK_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = project.unrender(*project.arguments("--dask", address))
    assert result.exit_code == 1
    assert f"no Dask scheduler answers at {address}" in result.stderr
