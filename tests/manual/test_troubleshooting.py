"""The troubleshooting page quotes nbsky's messages, so that a reader can search it for the one that they got."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
QUOTED = re.findall(r'^### "(.+)"$', (ROOT / "docs/troubleshooting.md").read_text("utf-8"), re.MULTILINE)


@pytest.fixture(scope="module")
def sources():
    """Each source file's text, in which a message that runs over several lines is joined up again."""
    files = [file for suffix in ("py", "ts", "css") for file in (ROOT / "nbsky").rglob(f"*.{suffix}")]
    texts = (file.read_text("utf-8") for file in files if "static" not in file.relative_to(ROOT).parts)
    return [re.sub(r"""["'`](?: \+)?\n\s*f?["'`]""", "", text) for text in texts]


def test_every_heading_with_quotation_marks_is_checked():
    headings = re.findall(r'^#.*".*', (ROOT / "docs/troubleshooting.md").read_text("utf-8"), re.MULTILINE)
    assert len(QUOTED) == len(headings) > 0


@pytest.mark.parametrize("message", QUOTED)
def test_a_quoted_message_is_still_in_the_source(message, sources):
    pattern = ".+".join(map(re.escape, message.split("…")))
    assert any(re.search(pattern, text) for text in sources), "Quote the message as it now is."
