import errno
import os

import pytest

from bayleaf.engine.errors import BayleafError, UsageError
from bayleaf.engine.files import check_output, replacing


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out").write_text("old")
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), BayleafError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(old, trouble, raised):
    with pytest.raises(raised), replacing(old) as file:
        file.write(b"half")
        raise trouble
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_of_two_writers_at_once_one_wins_whole(old):
    with replacing(old) as first, replacing(old) as second:
        first.write(b"first")
        second.write(b"second one")
    assert old.read_text() == "first"


def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o640)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_survives(old):
    os.chown(old, 1234, 4321)
    with replacing(old) as file:
        file.write(b"new")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 4321)


def test_an_input_is_refused_as_output_under_any_name(old):
    old.with_name("twin").hardlink_to(old)
    with pytest.raises(UsageError, match="also an input"):
        check_output(old.with_name("twin"), [None, old])
