"""The one routine that writes files."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from nbsky import files
from tests.sky.specimens import contents, disk_that_holds

posix = pytest.mark.skipif(os.name != "posix", reason="these are POSIX's permissions and links")


def write_all(paths, **options):
    with files.staged(paths, **options) as temporaries:
        for temporary in temporaries:
            temporary.write_bytes(b"new")


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "new" / "folder" / "a.txt"
    files.write(path, b"one")
    with pytest.raises(FileExistsError, match=r"a\.txt already exists.*overwrite=True"):
        files.write(path, b"two")
    assert contents(tmp_path) == {"new/folder/a.txt": b"one"}
    files.write(path, b"", overwrite=True)
    assert contents(tmp_path) == {"new/folder/a.txt": b""}


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(FileExistsError), files.staged([tmp_path / "a.mp4"]) as (temporary,):
        assert temporary.suffix == ".mp4"
        (tmp_path / "a.mp4").write_bytes(b"theirs")
    assert contents(tmp_path) == {"a.mp4": b"theirs"}


def test_a_full_disk_keeps_the_old_file_and_names_it(tmp_path):
    files.write(tmp_path / "a.html", b"old")
    with disk_that_holds(1000), pytest.raises(OSError, match=r"a\.html'$"):
        files.write(tmp_path / "a.html", bytes(1001), overwrite=True)
    assert contents(tmp_path) == {"a.html": b"old"}


def test_an_encoder_that_ignores_a_short_write_is_caught(tmp_path):
    with (
        disk_that_holds(1000),
        pytest.raises(OSError, match=r"a\.mp4"),
        files.staged([tmp_path / "films" / "a.mp4"]) as (temporary,),
        temporary.open("wb", buffering=0) as file,
    ):
        assert file.write(bytes(1001)) == 1000
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("error", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("done", [False, True])
@pytest.mark.parametrize("step", range(6))
def test_a_set_is_put_back_whichever_rename_fails(tmp_path, monkeypatch, step, done, error):
    for name in ("a", "c", "stale"):
        (tmp_path / name).write_bytes(name.encode())
    before, replace, steps = contents(tmp_path), Path.replace, iter(range(99))

    def failing(source, target):
        fails = next(steps) == step
        if done or not fails:
            replace(source, target)
        if fails:
            raise error

    monkeypatch.setattr(Path, "replace", failing)
    options = {"overwrite": True, "remove": [tmp_path / "stale"]}
    with pytest.raises(error):
        write_all([tmp_path / name for name in "abc"], **options)
    assert contents(tmp_path) == before
    write_all([tmp_path / name for name in "abc"], **options)
    assert contents(tmp_path) == dict.fromkeys("abc", b"new")


@posix
def test_a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_mode(tmp_path):
    (tmp_path / "private").touch(0o600)
    usual = os.umask(0o027)
    try:
        write_all([tmp_path / "new", tmp_path / "private"], overwrite=True)
    finally:
        os.umask(usual)
    assert [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("new", "private")] == [0o640, 0o600]


def test_a_temporary_file_lies_in_its_targets_own_folder(tmp_path):
    """That is how it inherits the folder's access list on Windows."""
    with files.staged([tmp_path / ("long" * 62 + ".png")]) as (temporary,):
        assert temporary.parent == tmp_path.resolve()


@posix
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "real").write_bytes(b"old")
    (tmp_path / "link").symlink_to("real")
    files.write(tmp_path / "link", b"new", overwrite=True)
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"


@posix
@pytest.mark.parametrize(
    ("name", "message"),
    [(".", "is a folder"), ("pipe", "device or a pipe"), ("file/a", "not a folder"), ("file", "read-only")],
)
def test_what_is_in_the_way_is_named(tmp_path, monkeypatch, name, message):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "file").touch(0o444)
    monkeypatch.setattr(os, "access", lambda path, _: path.stat().st_mode & stat.S_IWUSR)  # root may write anything
    with pytest.raises(OSError, match=message):
        files.write(tmp_path / name, b"new", overwrite=True)


def test_it_imports_nothing_heavy():
    code = "import sys, nbsky.files; print({'numpy', 'PIL', 'nbsky.sky'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
