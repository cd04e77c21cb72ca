"""Write files all or nothing. Every file that nbsky makes goes through `staged`."""

import errno
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nbsky.stopping import unwinding


def natural(name: object) -> list[Any]:
    """A sort key that puts 9 before 10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,18})", str(name).casefold()))]


def write(path: Path, data: bytes, overwrite: bool = False) -> None:
    """Write one file, or raise OSError and change nothing."""
    with staged([path], overwrite) as (temporary,):
        temporary.write_bytes(data)


@contextmanager
def staged(paths: Sequence[Path], overwrite: bool = False, remove: Sequence[Path] = ()) -> Iterator[list[Path]]:
    """Yield an empty temporary file, with the same suffix, for each path. Fill and close them inside the block.

    When the block ends they all take their paths' places, and the files in `remove` go. After an error or an
    interruption everything is as it was. Missing folders are made, and a link is written through.

    Without `overwrite`, a file in the way raises FileExistsError, before the block runs.
    """
    with unwinding():
        yield from _staged(paths, overwrite, remove)


def _staged(paths: Sequence[Path], overwrite: bool, remove: Sequence[Path]) -> Iterator[list[Path]]:
    _check_free([*paths, *remove], overwrite)
    targets = [Path(os.path.realpath(path)) for path in paths]
    folders = sorted({folder for target in targets for folder in target.parents if not folder.exists()})
    # Not tempfile, whose files and folders only their owner may read, on Windows too. A plain new file beside
    # its target gets the umask or the folder's access list, and can be renamed in one step.
    temporaries = [_beside(target, path.suffix) for path, target in zip(paths, targets, strict=True)]
    try:
        for target, temporary in zip(targets, temporaries, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary.touch(exist_ok=False)
            _copy_permissions(target, temporary)
        yield temporaries
        for temporary in temporaries:
            _settle(temporary)
        _check_free([*paths, *remove], overwrite)  # again, as the block may have taken a while
        _swap(temporaries, targets, remove)
    except BaseException as error:
        for undo in (*(file.unlink for file in temporaries), *(folder.rmdir for folder in reversed(folders))):
            with suppress(OSError):
                undo()
        if isinstance(error, OSError) and paths:
            _blame(error, dict(zip(map(str, temporaries), paths, strict=True)))
        raise


def _check_free(paths: Sequence[Path], overwrite: bool) -> None:
    for path in paths:
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder. Name a file.")
        if os.path.lexists(path) and not overwrite:
            raise FileExistsError(f"{path} already exists. Pass overwrite=True to replace it.")
        if path.exists() and not path.is_file():
            raise OSError(f"{path} is a device or a pipe. Name a file.")
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(f"{path} is read-only. Make it writable, or choose another name.")
        if blocker := next(filter(Path.is_file, path.parents), None):
            raise NotADirectoryError(f"{blocker} is a file, not a folder.")


def _beside(path: Path, suffix: str = "") -> Path:
    return path.with_name(f".nbsky-{os.urandom(8).hex()}{suffix}")


def _copy_permissions(old: Path, new: Path) -> None:
    """A replaced file stays as private or as shared as it was, where the user and the disk allow that."""
    if not old.exists():
        return
    status = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(status.st_mode))


def _settle(file: Path) -> None:
    """Make sure that a file is whole and on the disk.

    Encoders written in C often take a short last write for success. A file that was cut short by a full disk or
    a quota has no room for one more byte, so that is tried here, and taken back.
    """
    with file.open("r+b", buffering=0) as handle:
        size = handle.seek(0, os.SEEK_END)
        if not handle.write(b"\0"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        handle.truncate(size)
        os.fsync(handle.fileno())


def _swap(temporaries: list[Path], targets: list[Path], remove: Sequence[Path]) -> None:
    if len(targets) == 1 and not remove:
        temporaries[0].replace(targets[0])
        return
    # All the old files step aside first, so that not even a power cut leaves old and new ones as one set.
    aside = {path: _beside(path) for path in (*targets, *remove) if os.path.lexists(path)}
    try:
        for path, backup in aside.items():
            path.replace(backup)
        for temporary, target in zip(temporaries, targets, strict=True):
            temporary.replace(target)
    except BaseException:
        for temporary, target in zip(temporaries, targets, strict=True):
            if not temporary.exists():
                target.replace(temporary)
        for path, backup in aside.items():
            if os.path.lexists(backup):
                backup.replace(path)
        raise
    for backup in aside.values():
        with suppress(OSError):  # the new files are in place, so this is no failure
            backup.unlink()


def _blame(error: OSError, paths: dict[str, Path]) -> None:
    """Make a system error name the user's file, not a temporary one or none."""
    if error.errno and (error.filename is None or str(error.filename) in paths):
        error.filename = str(paths.get(str(error.filename), next(iter(paths.values()))))
        del error.filename2
