"""Builds of the sample course pages, made in this process without Prefect."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from unrender.flows.build import build

CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
COURSES = Path(__file__).parents[2] / "data" / "courses"

TOPIC = """\
# Courses.
name: course
concepts:
  description: {kind: section}
  prerequisites: {kind: section}
  textbook:
    kind: section  # one book or several
  grading: {kind: section, instances: [assessment]}
  schedule: {kind: section}
  title: {kind: field, main: true, extent: line}
"""


class Courses:
    def __init__(self, folder):
        self.pages, self.topic, self.out = folder / "pages", folder / "course.yaml", folder / "out"
        shutil.copytree(COURSES, self.pages)
        self.topic.write_text(TOPIC)

    def build(self, rules="full", cache=None, **more):
        return build.here([self.pages], self.topic, self.out, rules, cache=cache, workers=1, **more)


@pytest.fixture
def courses(tmp_path):
    return Courses(tmp_path)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
