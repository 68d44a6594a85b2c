"""How much of a topic's `sections` score do blindly accepted suggestions win back?

    python benchmarks/suggestions.py CORPUS SCORER [--topic resume] [--top 20]

The topic is cut down to its section names, with and without its fields. Three times, the top rows
of suggestions.csv are added as instances. SCORER is run as `SCORER CORPUS XML_FOLDER`, and must
print `sections SCORE`.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from unrender.config.load import load_topic
from unrender.config.topic import Topic
from unrender.flows.build import build

ROUNDS = 3


def without_fields(topic: Topic) -> Topic:
    sections = {
        name: concept.model_dump() | {"record": (), "items": None}
        for name, concept in topic.concepts.items()
        if concept.kind == "section"
    }
    return Topic(**topic.model_dump() | {"concepts": sections, "constraints": ()})


def cut(topic: Topic) -> dict[str, Any]:
    data = topic.model_dump()
    for concept in data["concepts"].values():
        if concept["kind"] == "section":
            concept["instances"] = ()
    return data


def score(topic: Topic, corpus: Path, scorer: Path, out: Path) -> float:
    (file := out / "topic.yaml").write_text(topic.model_dump_json())
    build.here([corpus], file, out)
    printed = subprocess.check_output([sys.executable, scorer, corpus, out / "xml"], text=True)
    return float(re.findall(r"sections (\S+)", printed)[-1])


def accept(data: dict[str, Any], suggestions: Path, top: int) -> None:
    with suggestions.open(encoding="utf-8") as file:
        for row in list(csv.DictReader(file))[:top]:
            data["concepts"][row["concept"]]["instances"] += (row["instance"],)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--topic", default="resume")
    parser.add_argument("--top", type=int, default=20)
    args = parser.parse_args()
    topic = load_topic(args.topic)
    with TemporaryDirectory() as folder:
        out = Path(folder)
        whole = score(topic, args.corpus, args.scorer, out)
        for start in (without_fields(topic), topic):
            data, scores = cut(start), []
            for _ in range(ROUNDS + 1):
                scores.append(score(Topic(**data), args.corpus, args.scorer, out))
                accept(data, out / "suggestions.csv", args.top)
            lost = whole - scores[0]
            recovered = round((scores[-1] - scores[0]) / lost, 2) if lost > 0 else None
            uncut = score(start, args.corpus, args.scorer, out)
            result = {"fields": start is topic, "rounds": scores, "uncut": uncut, "whole": whole}
            print(json.dumps(result | {"recovered": recovered}))


if __name__ == "__main__":
    main()
