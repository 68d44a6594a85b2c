"""Running the command line as a user does, against a Prefect server of our own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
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
def server(home: Path) -> Iterator[None]:
    """Builds find it through its home folder."""
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    os.environ["PREFECT_HOME"] = str(home)
    with subprocess.Popen([UNRENDER, "serve", "--port", "0"], stderr=subprocess.PIPE) as process:
        try:
            if not any(b"The UI is at" in line for line in process.stderr or ()):
                raise SystemExit("`unrender serve` did not start")
            yield
        finally:
            process.terminate()


def build(pages: Path, topic: str | Path, folder: Path) -> Built:
    """The cache and the output lie in `folder`, so the first build there is cold."""
    command = [UNRENDER, "build", pages, "--topic", topic, "--workers", str(WORKERS)]
    command += ["--out", folder / "out", "--cache", folder / "cache"]
    folder.mkdir(exist_ok=True)
    log = folder / "build.log"
    started, peak = time.perf_counter(), 0
    with log.open("wb") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        while process.poll() is None:
            peak = max(peak, _resident())
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    wall = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"the build of {pages} failed:\n{log.read_text('utf-8')}")
    record = json.loads((folder / "out/run.json").read_bytes())
    return Built(record["seconds"], wall, peak, record["steps"])


def _resident() -> int:
    """The RSS of all that we started, which counts a shared library once for each process."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def command_seconds(*arguments: str | Path) -> float:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run([UNRENDER, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return median(times)
