"""Kills, damage, a full disk and rival builds never give a wrong or half-written result."""

import os
import random
import resource
import shutil

import psutil
import pytest


def truncate(data, chance):
    return data[: chance.randrange(len(data))]


def flip(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def reword(data, chance):
    """A change that still decodes."""
    return data.replace(b"Oak", b"Elk").replace(b"json", b"yaml")


@pytest.mark.parametrize("damage", [truncate, flip, reword])
def test_a_damaged_cache_gives_the_cold_bytes(project, damage):
    project.build()
    files, chance = project.files(), random.Random(7)
    for share in (1, 0.3, 0.3):
        for file in sorted(project.cache.rglob("*")):
            if file.is_file() and file.stat().st_size and chance.random() < share:
                file.write_bytes(damage(file.read_bytes(), chance))
        shutil.rmtree(project.out)
        project.build()
        assert project.files() == files


def test_a_pack_on_the_wrong_store_is_not_believed(project):
    project.build()
    (old,) = project.cache.glob("steps/terms-on-the-page-*")
    project.teach_polytechnic()
    project.build()
    (new,) = set(project.cache.glob("steps/terms-on-the-page-*")) - {old}
    shutil.rmtree(new)
    old.rename(new)
    assert project.build() == {"terms-on-the-page": 3}


def test_after_kill_9_nothing_lingers_and_finished_work_is_reused(project, until):
    project.grow(70)
    build = project.start("--workers", "2")
    until(lambda: any(project.cache.glob("steps/headers-*/*.pack")))
    workers = psutil.Process(build.pid).children(recursive=True)
    build.kill()
    build.communicate(timeout=60)  # returns once no worker holds the pipe
    assert workers and not project.out.exists()
    assert not project.build().keys() & {"parse", "style"}
    assert project.files() == project.cold()


def test_a_kill_while_writing_leaves_no_file_forgotten(project, until):
    project.grow(60)
    build = project.start()
    until((project.out / ".unrender/build.json").exists)
    build.kill()
    build.communicate()
    shutil.rmtree(project.pages / "many")
    project.build()
    assert project.files() == project.cold()


@pytest.mark.parametrize("full_at", ["cache", "output"])
def test_a_full_disk_is_one_line_and_keeps_the_last_output(project, full_at):
    project.build()
    before = project.files()
    project.teach_polytechnic()
    if full_at == "output":
        project.unrender(*project.arguments("--out", project.folder / "elsewhere"))
    # Writes past the limit fail as they do on a full disk.
    build = project.start(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would save cut-off .pyc files.
    )
    output = build.communicate()[0]
    assert build.returncode == 1
    assert output.splitlines()[-1].startswith("Error: cannot write") and "Traceback" not in output
    assert project.files() == before
    project.build()
    assert project.files() == project.cold()


def test_two_builds_at_once_share_a_cache_and_a_folder(project):
    project.grow(15)
    builds = [project.start("--workers", "1") for _ in range(2)]
    outputs = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], outputs
    assert project.files() == project.cold()
    assert project.build() == {}
