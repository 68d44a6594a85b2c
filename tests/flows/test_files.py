"""A file of the user's changes in nothing but what we add, and a cache of ours is private."""

import codecs
import os
import stat

import pytest

from unrender.config.settings import cache_folder
from unrender.flows.app.project import Project
from unrender.flows.concepts import accept_into
from unrender.flows.engine.files import replace_file, with_line_ends
from unrender.tasks.suggest.accept import accept
from unrender.tasks.suggest.suggestions import Suggestion

TOPIC = "# Café\nname: menu\nconcepts:\n  drinks:\n    - tea\n  food: [pie]\n"


def by_suggest(file, instance="thé"):
    row = dict.fromkeys(Suggestion._fields) | {"concept": "drinks", "instance": instance}
    accept_into(file, [Suggestion(**row)])


def by_review(file):
    project = Project([], str(file), file.parent, file.parent)
    project.edit_topic(lambda text: accept(text, [("drinks", "thé")]))


@pytest.mark.parametrize("edit", [by_suggest, by_review])
@pytest.mark.parametrize(
    ("end", "mark", "encoding"),
    [
        ("\n", b"", "utf-8"),
        ("\r", b"", "utf-8"),
        ("\r\n", b"", "cp1252"),
        ("\r\n", codecs.BOM_UTF8, "utf-8"),
        ("\r\n", codecs.BOM_UTF16_LE, "utf-16-le"),
    ],
)
def test_a_topic_keeps_its_encoding_line_ends_mode_and_link(tmp_path, edit, end, mark, encoding):
    file, link = tmp_path / "menu.yaml", tmp_path / "link.yaml"
    file.write_bytes(mark + TOPIC.replace("\n", end).encode(encoding))
    file.chmod(0o640)
    link.symlink_to(file)
    edit(link)
    wanted = TOPIC.replace("tea\n", "tea\n    - thé\n").replace("\n", end)
    assert file.read_bytes() == mark + wanted.encode(encoding)
    assert link.is_symlink() and stat.S_IMODE(file.stat().st_mode) == 0o640


def test_a_word_that_the_encoding_lacks_makes_the_file_utf8(tmp_path):
    (file := tmp_path / "menu.yaml").write_text(TOPIC, "cp1252")
    by_suggest(file, "茶")
    assert file.read_text("utf-8") == TOPIC.replace("tea\n", "tea\n    - 茶\n")


def test_mixed_line_ends_stay_line_by_line():
    assert with_line_ends("a\nb\nnew\nc\nd\n", b"a\r\nb\nc\r\nd") == "a\r\nb\nnew\r\nc\r\nd\r\n"


def test_a_hard_link_follows_and_a_replaced_file_shows_as_changed(tmp_path):
    (file := tmp_path / "file").write_bytes(b"old")
    os.utime(file, (0, 0))
    replace_file(file, b"new")
    assert file.stat().st_mtime
    (link := tmp_path / "link").hardlink_to(file)
    replace_file(file, b"newer")
    assert link.read_bytes() == b"newer"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_cache_that_we_make_is_private_and_the_users_own_keeps_its_mode(project):
    project.cache.chmod(0o775)
    project.build()
    project.build("--cache", project.folder / "new/cache")
    assert (mode(project.cache), mode(project.folder / "new/cache")) == (0o775, 0o700)


def test_the_default_cache_is_closed_unless_it_is_a_link(tmp_path, monkeypatch):
    monkeypatch.delenv("UNRENDER_CACHE")
    monkeypatch.setattr("unrender.config.settings.user_cache_path", tmp_path.joinpath)
    (default := tmp_path / "unrender").mkdir(0o755)
    assert mode(cache_folder()) == 0o700
    default.rename(shared := tmp_path / "shared").chmod(0o775)
    default.symlink_to(shared)
    assert mode(cache_folder()) == 0o775
