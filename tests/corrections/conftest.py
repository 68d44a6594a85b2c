"""A shop of four pages that is built, corrected and trained in this process."""

import csv
import shutil

import pytest

from unrender.flows.build import build
from unrender.flows.train import train

TOPIC = """\
name: product
concepts:
  title: {kind: field, main: true, one: true}
  price: {kind: field, one: true, type: money}
  brand: {kind: field, one: true}
"""
GOODS = {
    "a": ("Kettle", "$30", "Acme", "red"),
    "b": ("Toaster", "$37", "Bolt", "blue"),
    "c": ("Blender", "$44", "Core", "green"),
    "d": ("Mixer", "$51", "Dyna", "black"),
}
PAGE = """<!doctype html><html lang=en><title>{0}</title><h1 class=name>{0}</h1>
<p class=row><b>Price:</b> {1}<p class=row><b>Brand:</b> {2}<p class=row><b>Colour:</b> {3}
<p>We pack each order by hand on the day it comes in, and take back whatever does not please you
within a month. The counter by the harbour is open from nine to five, and on market days until
eight, when a fitter is there to answer questions.<p class=end>The harbour shop<p>Gift cards"""


class Shop:
    def __init__(self, folder):
        self.pages, self.topic, self.out = folder / "pages", folder / "topic.yaml", folder / "out"
        self.corrections = self.out / "corrections"
        self.pages.mkdir()
        self.topic.write_text(TOPIC)
        for name, values in GOODS.items():
            self.write(name, *values)

    def write(self, name, *values):
        (self.pages / f"{name}.html").write_text(PAGE.format(*values), "utf-8")

    def edit(self, file, old, new):
        text = file.read_text("utf-8")
        assert old in text
        file.write_text(text.replace(old, new), "utf-8")

    def add_concept(self, line):
        self.topic.write_text(f"{self.topic.read_text()}  {line}\n")

    def build(self, **more):
        self.summary = build.here([self.pages], self.topic, self.out, workers=1, **more).summary

    def train(self):
        train.here(self.out / "model.json", [self.corrections], [self.pages], self.topic, workers=1)

    def confirm(self, name="a"):
        """As a user does who copies the page's XML."""
        self.build()
        self.corrections.mkdir(exist_ok=True)
        return self.corrections / shutil.copy(self.out / f"xml/{name}.xml", self.corrections)

    def column(self, concept):
        self.build()
        with (self.out / "tables/documents.csv").open(encoding="utf-8") as table:
            return {
                row["page"].removesuffix(".html"): row[concept] for row in csv.DictReader(table)
            }

    def says(self, *words):
        return any(all(word in line for word in words) for line in self.summary)


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
