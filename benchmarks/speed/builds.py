"""Running the command line as a user does, in a Prefect home of our own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

UNRENDER = Path(sys.executable).with_name("unrender")
WORKERS = 2


class Built(NamedTuple):
    seconds: float
    """From run.json."""
    wall: float
    """Of the whole process."""
    peak: int
    """The most bytes that the build, its workers and the server held together."""
    steps: dict[str, dict[str, float]]


@contextmanager
def prefect_home(home: Path) -> Iterator[None]:
    """Builds start their server there, and it is stopped at the end."""
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    os.environ.update(PREFECT_HOME=str(home), UNRENDER_KEEP_SERVER="3600")
    try:
        yield
    finally:
        command_seconds(UNRENDER, "serve", "--stop")


def build(pages: Path, topic: str | Path, folder: Path) -> Built:
    """The cache and the output lie in `folder`, so the first build there is cold."""
    command = [UNRENDER, "build", pages, "--topic", topic, "--workers", str(WORKERS)]
    command += ["--out", folder / "out", "--cache", folder / "cache"]
    folder.mkdir(exist_ok=True)
    log = folder / "build.log"
    server = _server()
    started, peak = time.perf_counter(), 0
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        while process.poll() is None:
            peak = max(peak, _resident(process.pid, server))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    wall = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"the build of {pages} failed:\n{log.read_text('utf-8')}")
    record = json.loads((folder / "out/run.json").read_bytes())
    return Built(record["seconds"], wall, peak, record["steps"])


def _resident(build: int, server: list[psutil.Process]) -> int:
    """The sum of their RSS, which counts a shared library once for each process."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in {*server, psutil.Process(build), *psutil.Process(build).children(True)}:
            total += process.memory_info().rss
    return total


def _server() -> list[psutil.Process]:
    home = os.environ["PREFECT_HOME"]
    return [p for p in psutil.process_iter(["cmdline"]) if home in (p.info["cmdline"] or ())]


def command_seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started
