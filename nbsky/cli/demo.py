"""The `nbsky demo` command: copy the example notebooks to a folder and open JupyterLab there."""

import argparse
import os
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from nbsky.files import staged

WELCOME = "welcome.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("nbsky-notebooks"),
        metavar="FOLDER",
        help="where the notebooks go; files already there are kept (default: %(default)s)",
    )
    parser.add_argument("--copy-only", action="store_true", help="copy the notebooks and stop")
    parser.add_argument("--no-browser", action="store_true", help="print JupyterLab's address, do not open it")
    parser.add_argument("--port", type=int, help="the port that JupyterLab listens on")
    parser.add_argument(
        "--jupyter", nargs=argparse.REMAINDER, default=[], help="pass everything after this to JupyterLab"
    )


def run(args: argparse.Namespace) -> int:
    """Run the command and return its exit status."""
    if not args.copy_only and find_spec("jupyterlab") is None:
        print(
            "The demo opens in JupyterLab, which is not installed. Get it with `pip install jupyterlab`, "
            "or pass --copy-only to open the notebooks in another program.",
            file=sys.stderr,
        )
        return 1
    folder = args.folder.expanduser().absolute()
    try:
        copied, edited = copy_notebooks(notebooks_folder(), folder)
    except OSError as error:
        print(f"Cannot copy the notebooks to {folder}: {str(error).rstrip('.')}. Name another folder.", file=sys.stderr)
        return 1
    print(f"The notebooks are in {folder} ({len(copied)} new).", flush=True)
    for path in edited:
        print(f"Kept your {path}. Delete it and run this again to get the current original.", flush=True)
    if not args.copy_only:
        options = ["--no-browser"] if args.no_browser else []
        if args.port is not None:
            options.append(f"--port={args.port}")
        _serve(folder, [*options, *args.jupyter])
    return 0


def notebooks_folder() -> Path:
    """The originals: inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).parents[1]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def copy_notebooks(source: Path, folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the files that `folder` lacks. Returns the relative paths copied, and those kept that differ."""
    copied, edited = [], []
    for original in sorted(source.rglob("*")):
        path = original.relative_to(source)
        if original.is_dir() or any(part.startswith((".", "__")) for part in path.parts):
            continue
        target = folder / path
        if not os.path.lexists(target):
            copied.append(path)
        elif not target.is_file() or target.read_bytes() != original.read_bytes():
            edited.append(path)
    with staged([folder / path for path in copied]) as temporaries:
        for path, temporary in zip(copied, temporaries, strict=True):
            temporary.write_bytes((source / path).read_bytes())
    return copied, edited


def _serve(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in this process, so that Ctrl+C and other signals reach it, until it stops."""
    from ipykernel.kernelspec import write_kernel_spec

    with tempfile.TemporaryDirectory(prefix="nbsky-") as data:
        # The user's own "python3" kernel may be another Python, without nbsky. JUPYTER_PATH outranks it.
        write_kernel_spec(Path(data, "kernels", "python3"))
        _prepend("JUPYTER_PATH", data)
        # So that `!nbsky` and `!pip` in a cell mean this environment's, even when it is not activated.
        _prepend("PATH", sysconfig.get_path("scripts"))

        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={folder}",
                f"--LabApp.default_url=/lab/tree/{WELCOME}",
                "--allow-root",
                *options,
            ]
        )


def _prepend(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
