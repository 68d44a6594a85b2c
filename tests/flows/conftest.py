"""A small project to build: pages, a topic and an output folder."""

import json
import lzma
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import pytest

from unrender.flows.hosting.job import Job

WITHOUT_PREFECT = (
    "from unrender.flows.hosting.job import Job; Job.hosted = Job.here\n"
    "from unrender.flows.cli import main; main()"
)

TOPIC = """\
name: resume
concepts:
  education: {kind: section, instances: [studies]}
  experience: {kind: section}
  institution: {kind: field, instances: [university]}
  degree: {kind: field, instances: [BSc]}
"""

PAGE = """\
<h1>Person {number}</h1>
<h2>Education</h2><ul><li>{school}, BSc</li><li>Oak University, BSc {number}</li></ul>
<h2>Experience</h2><p>Kept the books of firm {number}.</p>
"""


class Project:
    def __init__(self, folder, cache, unrender, hosted):
        self.command = ["unrender"] if hosted else [sys.executable, "-P", "-c", WITHOUT_PREFECT]
        self.folder, self.cache, self.unrender = folder, cache, unrender
        self.pages, self.out, self.topic = folder / "pages", folder / "out", folder / "topic.yaml"
        self.started = []
        self.topic.write_text(TOPIC)
        self.add("a.html", 1, "Elm University")
        self.add("b.html", 2, "Ash Polytechnic")
        self.add("more/c.html", 3, "Yew University")

    def add(self, name, number, school="Fir University"):
        (self.pages / name).parent.mkdir(parents=True, exist_ok=True)
        (self.pages / name).write_text(PAGE.format(number=number, school=school))

    def grow(self, pages):
        for number in range(10, 10 + pages):
            self.add(f"many/{number}.html", number)

    def teach_polytechnic(self):
        """An edit of the topic that only b.html shows."""
        self.topic.write_text(TOPIC.replace("[university]", "[university, polytechnic]"))

    def arguments(self, *more):
        return ["build", self.pages, "--topic", self.topic, "--out", self.out, *more]

    def build(self, *more, status=0):
        """Build in this process, and return the pages that each step computed, if any."""
        self.result = self.unrender(*self.arguments(*more))
        assert self.result.exit_code == status, self.result.output
        return self.computed()

    def start(self, *more, **settings):
        """Build in a process of its own."""
        command = [*self.command, *map(str, self.arguments(*more))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self.started.append(subprocess.Popen(command, **pipes, **settings))
        return self.started[-1]

    def record(self):
        return json.loads((self.out / "run.json").read_text())

    def computed(self):
        steps = self.record()["steps"]
        return {name: step["computed"] for name, step in steps.items() if step["computed"]}

    def files(self, out=None):
        out = out or self.out
        found = (path for path in out.rglob("*") if path.is_file() and path.name != "run.json")
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in found}

    def cold(self, *more):
        """The files of a build from nothing, in one process."""
        out = self.folder / f"cold-{time.monotonic_ns()}"
        with patch.object(Job, "hosted", Job.here):
            self.unrender(
                *self.arguments("--out", out, "--cache", f"{out}-cache", "--workers=1", *more)
            )
        return self.files(out)


@pytest.fixture
def project(tmp_path, cache, unrender, request, monkeypatch):
    """Its builds leave Prefect out, which triples their time, unless the test has `server`."""
    if not (hosted := "server" in request.fixturenames):
        monkeypatch.setattr(Job, "hosted", Job.here)
    project = Project(tmp_path, cache, unrender, hosted)
    yield project
    for process in project.started:
        process.kill()


@pytest.fixture
def users_database():
    """Put a Prefect database that commit 96aad06 wrote at a path, and return the path."""

    def put(file):
        packed = Path(__file__).parents[1] / "fixtures/prefect/prefect.db.xz"
        file.write_bytes(lzma.decompress(packed.read_bytes()))
        return file

    return put


@pytest.fixture
def until():
    """Wait for a function to return something true, and return that."""

    def wait(condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return value

    return wait
