"""`review --reader`, without its browser."""

import json

from lxml import etree

from unrender.flows.app.project import Project
from unrender.flows.app.session import Session
from unrender.tasks.corrections.edit import UserEdit


def test_the_review_asks_teaches_and_lets_the_user_remove_an_answer(chat, people, topic, tmp_path):
    topic["concepts"]["story"] = {"kind": "field", "select": "p"}
    (file := tmp_path / "topic.yaml").write_text(json.dumps(topic))
    out, reader = tmp_path / "out", {"reader": chat.url, "reader_model": "m"}
    project = Project([str(people)], str(file), out, out / "corrections", None, 1, reader)
    corrector = Session(project).corrector
    assert [list(request["questions"]) for request in chat.requests] == [["school"]] * 3

    story = "She wrote her thesis at Elm College before she left."
    at = f"Ada Lind {story}".index("Elm")
    corrector.edit("ada", corrector.view("ada").version, UserEdit("remove", at, at + 11, "school"))
    project.train(project.model, [project.corrections])
    assert [list(request["questions"]) for request in chat.requests[3:]] == [["name"]] * 2
    assert project.build().built.applied.labelled == ["ben", "cyd"]
    found = {name: etree.parse(out / f"xml/{name}.xml") for name in ("ada", "ben")}
    assert found["ada"].xpath("//story/@val | //school/@val") == [story]
    assert found["ben"].xpath("//school/@val") == ["Oak Institute"]
    assert all(f"--reader {chat.url} --reader-model m" in line for line in project.commands())
