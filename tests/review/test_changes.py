from unrender.flows.review import SNAPSHOT


def changes(record):
    return [line.strip() for line in record.summary if line.startswith(("Since", "  "))]


def test_an_edit_is_told_by_page_concept_and_schema(courses):
    assert changes(courses.build()) == []
    assert changes(courses.build()) == ["Since the last build: no page changed"]
    with courses.topic.open("a") as file:
        file.write("  materials: {kind: section}\n")
    assert changes(courses.build()) == [
        "Since the last build: 1 page changed (drawing)",
        "Elements gained: 1 materials",
        "Elements lost: 1 section",
        "Schema gained: materials",
        "Schema changed course: +materials",
    ]


def test_added_and_removed_pages_are_named(courses):
    courses.build()
    (courses.pages / "logic.html").rename(courses.pages / "reason.html")
    told = "Since the last build: 1 page added (reason); 1 page removed (logic)"
    assert changes(courses.build())[0] == told


def test_a_damaged_snapshot_is_replaced(courses):
    courses.build()
    (courses.out / SNAPSHOT).write_bytes(b"\xff{")
    assert changes(courses.build()) == []
    assert len(changes(courses.build())) == 1


def test_the_review_does_not_depend_on_earlier_builds(courses, tmp_path):
    def files():
        return [
            (courses.out / n).read_bytes() for n in ("report.html", "suggestions.csv", SNAPSHOT)
        ]

    courses.build()
    (courses.pages / "logic.html").unlink()
    assert courses.build().steps["sheet"].computed == 0
    incremental = files()
    courses.out = tmp_path / "cold"
    courses.build(cache=tmp_path / "cache")
    assert files() == incremental
