"""Builds the manual. Any warning, such as that of a broken link, fails the build."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

DOCS = Path(__file__).resolve().parents[1]
MANUAL = DOCS.parent / "build/manual"


def build(source: Path, dest: Path) -> int:
    """Returns the exit status. A build that fails leaves `dest` as it was."""
    with tempfile.TemporaryDirectory() as folder:
        pages, cache = f"{folder}/pages", f"{folder}/cache"
        options = ["--quiet", "--fail-on-warning", "--conf-dir", str(DOCS), "--doctree-dir", cache]
        if status := build_main([*options, str(source), pages]):
            return status
        shutil.rmtree(dest, ignore_errors=True)
        shutil.copytree(pages, dest)
    return 0


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python run.py docs", description=f"Write the manual to {MANUAL}.").parse_args()
    print("Building the manual, and running its live examples.", flush=True)
    if build(DOCS, MANUAL):
        sys.exit("The manual was not written. Mend what is listed above.")
    print(f"Open {MANUAL / 'index.html'}")
