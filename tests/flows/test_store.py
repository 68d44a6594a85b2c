"""Results that are too large to hold in memory."""

import random
from pathlib import Path

import pytest

from unrender.flows.engine.store import DamageError, StepStore

TABLE = random.Random(0).randbytes(2_500_000)


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "table").write_bytes(TABLE)
    store = StepStore(tmp_path / "store")
    store.add([(b"before", b"a"), (b"table", tmp_path / "table"), (b"after", b"z")])
    return store.index()[b"table"]


def test_a_large_file_comes_back_whole(stored, tmp_path):
    stored.copy_to(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == stored.read() == TABLE


@pytest.mark.parametrize("damage", [Path.unlink, lambda pack: pack.write_bytes(TABLE)])
def test_damage_to_a_large_file_is_noticed(stored, tmp_path, damage):
    damage(Path(stored.pack))
    with pytest.raises(DamageError):
        stored.copy_to(tmp_path / "copy")
