"""Every test has its own cache. Those that need Prefect share one server, with its own home."""

import gc
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from unrender.config.settings import YOUNG_OBJECTS
from unrender.flows.cli import main
from unrender.flows.hosting.launch import configure

# Prefect reads its settings on import, which may come before any fixture.
for name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[name]
HOME = os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="unrender-prefect-")
os.environ["UNRENDER_KEEP_SERVER"] = "0"
configure()

# Or each process that a test starts would compile the project anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Idle BLAS threads spin, on a core that the other half of the tests needs.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Tests run `unrender`, `prefect` and `dask` from the environment that runs pytest.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

# The same few examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "quick",
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `make test`, one process starts the server and takes all the tests that need it."""
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("server"))


def pytest_collection_finish():
    """As the command line does. By now the process holds Prefect, Dask and pandas."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("UNRENDER_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def server():
    """The address of an `unrender serve`. Builds in and out of this process find it unaided."""
    command = ["unrender", "serve", "--port", "0"]
    with open(f"{HOME}/serve.log", "w+") as log:  # noqa: PTH123
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=HOME)
        try:
            while not (found := re.search(r"UI is at (\S+)", Path(log.name).read_text())):
                assert process.poll() is None, Path(log.name).read_text()
                time.sleep(0.2)
            yield found[1]
        finally:
            process.terminate()
            assert process.wait(60) == 0


@pytest.fixture
def unrender():
    """Run a command in this process: `unrender("convert", page, "--topic", "resume").stdout`.

    Ask for `server` too before running `build`, or each build starts a server of its own.
    """
    return lambda *arguments: CliRunner().invoke(
        main, [*map(str, arguments)], catch_exceptions=False
    )
