"""Each corpus converted with weights that did not see its topic, and scored by its own scorer."""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

from fit import Fit
from labelled import LISTINGS, SINGLE, TOPICS, letters, load_topic
from lxml import etree
from scipy.special import logit

from unrender.flows import api
from unrender.tasks.extract.linear import LinearModel, shipped

Figures = dict[str, float]


def report(folder: Path, listings: Path, fits: Mapping[str, Fit], out: Path | None = None) -> None:
    corpora = {n: folder / "corpora" / n for n in (*SINGLE, "contact", "forum", "resume")}
    corpora |= {
        f"sites/{p.parent.name}": p.parent
        for p in sorted(folder.glob("corpora/sites/*/topic.yaml"))
    }
    corpora |= {
        n: listings / n for n in (*LISTINGS, "changelog-held-out") if (listings / n).exists()
    }
    with TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as workers:
        out = out or Path(scratch)
        models = [
            {n: fit.model(TOPICS.get(name, name)) for n, fit in fits.items()} for name in corpora
        ]
        list(workers.map(_convert, corpora.values(), (out / name for name in corpora), models))
        print("With each topic left out of the fit:")
        for name, corpus in corpora.items():
            if not name.startswith("sites/"):
                _show(name, _figures(name, corpus, out / name))
        tool = import_module("score_fields")
        exact = tool.mean_by(
            tool.mean_by(tool.score(folder / "corpora/sites", out / "sites"), 0, 1), 0
        )
        _show(
            "sites",
            {"exact": tool.mean_by(exact)[()][0]} | {n: row[0] for (n,), row in exact.items()},
        )


def show_confidence(fits: Mapping[str, Fit]) -> None:
    print("Confidence, the share that is right, and how many:")
    for name in "title", "fields", "slots":
        fit, bins = fits[name], defaultdict(list)
        models = cache(fit.model)
        for one in fit.taken:
            odds = logit(min(one.probability, 1 - 1e-6))
            confidence = models(one.choice.page.held_out_as).confidence(odds)
            bins[bisect((0.6, 0.8, 0.9), confidence)].append((confidence, one.is_right))
        rows = (zip(*bins[at], strict=True) for at in sorted(bins))
        print(name, *(f"{fmean(c):.2f} → {fmean(r):.2f} ({len(r)})" for c, r in rows), sep=" | ")


def _convert(corpus: Path, out: Path, models: dict[str, LinearModel]) -> None:
    topic = load_topic("resume" if corpus.name == "resume" else corpus / "topic.yaml")
    with patch.dict(shipped("fields"), models):
        for page in corpus.rglob("*.html"):
            result = (out / page.relative_to(corpus)).with_suffix(".xml")
            result.parent.mkdir(parents=True, exist_ok=True)
            result.write_text(api.convert(page, topic), "utf-8")


def _figures(name: str, corpus: Path, out: Path) -> Figures:
    if name == "resume":
        pages = import_module("score").score(corpus, out).values()
        return {n: fmean(p[n] for p in pages if n in p) for n in ("sections", "records", "fields")}
    if name.startswith("changelog"):
        pages = sorted(corpus.glob("*.gold.json"))
        shares = {
            p.name.split(".")[0]: fmean(_releases(p, out / p.name.replace(".gold.json", ".xml")))
            for p in pages
        }
        return {"releases": fmean(shares.values())} | shares
    return import_module("score_values").score(corpus, out)


def _releases(gold: Path, result: Path) -> Iterator[bool]:
    """A release counts if a record has its version, its date, and most of its changes and little
    else."""
    alike, labels = import_module("score_fields").alike, json.loads(gold.read_bytes())
    entries = etree.parse(result).xpath("//entry[version]")
    by_version = {letters(entry.find("version").get("val")): entry for entry in reversed(entries)}
    for record in labels["records"]:
        true = {
            n: [text for name, text in record["fields"] if name == n]
            for n in ("version", "date", "change")
        }
        entry = by_version.get(letters("".join(true["version"][:1])))
        found = {n: [] if entry is None else entry.xpath(f"{n}/@val") for n in true}
        dated = not true["date"] or any(
            letters(true["date"][0]) in letters(d) for d in found["date"]
        )
        told = not true["change"] or alike(" ".join(found["change"]), " ".join(true["change"]))
        yield entry is not None and dated and told


def _show(name: str, figures: Figures) -> None:
    print(f"{name:<19}", "  ".join(f"{n} {value:.3f}" for n, value in figures.items()), flush=True)
