"""The pages that the review offers, and the build's options that it takes."""

import shlex
from unittest.mock import Mock

from unrender.config.load import load_topic
from unrender.config.thresholds import Thresholds
from unrender.flows.app import server
from unrender.tasks.extract.fields.templates import Outline
from unrender.tasks.review.next_pages import next_pages, page_confidence
from unrender.tasks.xml import from_xml


def outline(site, own, lacks=0):
    paths = frozenset(range(10 * site + lacks, 10 * site + 8))
    return Outline(paths, paths, frozenset([1000 + own]))


def test_each_template_comes_first_by_size_and_then_the_least_confident_page():
    sites = {"a": 1, "b": 1, "c": 2, "d": 2, "e": 2, "f": 3, "g": 4}
    outlines = [(name, outline(site, ord(name), name == "c")) for name, site in sites.items()]
    confidences = {"a": 0.9, "b": 0.8, "c": 0.2, "d": 0.7, "e": 0.6, "f": 0.1, "g": 0.95}
    order = next_pages(outlines, confidences.items())
    assert order.after([], 7) == [*"ebfcdag"]
    assert order.after(["d", "f"], 3) == [*"bce"]


def test_an_unnamed_section_counts_against_a_page():
    structure = load_topic("resume").structure
    named = '<r><skills confidence="0.8"><text/></skills>{}</r>'
    found = [from_xml(named.format(more).encode()) for more in ("", "<section/>")]
    assert page_confidence(found[0], structure) > page_confidence(found[1], structure) > 0


def test_a_review_takes_the_builds_options_and_keeps_the_folders_thresholds(
    courses, unrender, monkeypatch
):
    courses.build(thresholds=Thresholds(support=0.9, form="paper"))
    schema = (courses.out / "schema.dtd").read_text()
    monkeypatch.setattr(server, "server", serve := Mock())
    given = courses.pages, "--topic", courses.topic, "--out", courses.out, "--no-open"

    def flags(*more):
        assert unrender("review", *given, "--workers", 1, *more).exit_code == 0
        return shlex.split(serve.call_args.args[0].project.commands()[-1])[7:]

    assert flags() == ["--support=0.9", "--form=paper"]
    assert (courses.out / "schema.dtd").read_text() == schema
    assert flags("--support", 0.1, "--rules", "paper") == [
        *("--rules", "paper", "--support=0.1", "--form=paper")
    ]
