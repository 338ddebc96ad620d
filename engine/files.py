"""Reading and writing files so that a failure is a message and loses nothing."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from bayleaf.engine.errors import BayleafError, UsageError

StrPath = str | os.PathLike[str]
_DRAFT = ".bayleaf-{}.tmp"


@contextmanager
def file_errors(path: StrPath, action: str = "read") -> Iterator[None]:
    """Turn the system's complaints about `path` into a message that names it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BayleafError(f"Cannot {action} {path}: {error.strerror or error}.") from error


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write beside `path`, and rename over it only once all is on disk."""
    with file_errors(path, "write"):
        given = Path(path)
        if given.exists() and not given.is_file():  # renaming would replace a device or a pipe
            with given.open("wb") as device:
                yield device
            return
        target = given.resolve()
        draft = target.with_name(_DRAFT.format(os.urandom(6).hex()))
        try:
            with draft.open("xb") as file:
                if target.exists():
                    take_on_access(draft, target)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that killed runs left. No other run may be writing there."""
    with file_errors(folder, "write"):
        for draft in folder.glob(_DRAFT.format("*")):
            draft.unlink(missing_ok=True)


def take_on_access(draft: Path, target: Path) -> None:
    """The mode, and as much of the owner and group as this user may give."""
    if sys.platform != "win32":
        status = target.stat()
        for owner, group in ((status.st_uid, -1), (-1, status.st_gid)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    shutil.copymode(target, draft)


def check_output(output: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any slow work, an output that has nowhere to go or would replace an input."""
    target = Path(output)
    with file_errors(output, "write"):
        if str(output) == "-":
            raise UsageError("Name a file to write: this command cannot write it to standard output.")
        if target.is_dir():
            raise BayleafError(f"Cannot write {output}: it is a folder.")
        if not target.parent.is_dir():
            raise BayleafError(f"Cannot write {output}: there is no folder {target.parent}.")
        if target.exists() and any(s and Path(s).exists() and target.samefile(s) for s in inputs):
            raise UsageError(f"{output} is also an input. Choose another output file.")


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int  # in nanoseconds since 1970, as is the next
    changed: int


def stamp(path: StrPath) -> Stamp | None:
    """A value that changes whenever the file does."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class FileVersion(NamedTuple):
    path: Path
    stamp: Stamp | None

    @classmethod
    def of(cls, path: StrPath) -> Self:
        return cls(Path(path).resolve(), stamp(path))


@contextmanager
def locked(path: StrPath) -> Iterator[None]:
    """Keep other writers waiting. The folder is locked, since a lock on the file would go with it."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                folder = os.open(Path(path).resolve().parent, os.O_RDONLY)
                held.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield
