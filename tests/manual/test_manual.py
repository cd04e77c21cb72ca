"""Builds the manual as `python run.py docs` does, and reads it from the disk with no network."""

import re
import sys
from urllib.parse import unquote, urlsplit

import lxml.html
import pytest
from playwright.sync_api import expect

import nbsky
import nbsky.teaching
from docs.generator.__main__ import DOCS, MANUAL, build
from nbsky.cli import COMMANDS
from tests.browser.hosts import launch_chromium, new_page, until
from tests.browser.picture import Picture, difference
from tests.environments import call
from tests.output.conftest import program  # noqa: F401

PATIENCE = 120
# MyST uses names that Sphinx will drop in a later version.
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:myst_parser")


@pytest.fixture(scope="module")
def pages():
    """Each built page's elements, by its path."""
    call(sys.executable, "-m", "docs.generator", cwd=DOCS.parent)
    return {path: lxml.html.parse(path).getroot() for path in MANUAL.rglob("*.html") if "_static" not in path.parts}


@pytest.fixture(scope="module")
def page(pages, program, playwright):  # noqa: F811
    browser = launch_chromium(playwright, "--disable-gpu-compositing", shell=True)
    # With reduced motion, each example draws once and then rests.
    page = new_page(browser, offline=True, reduced_motion="reduce", viewport={"width": 420, "height": 640})
    page.set_default_timeout(1000 * PATIENCE)
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    yield page
    browser.close()


@pytest.fixture
def visit(page):
    page.errors.clear()
    yield lambda name: page.goto((MANUAL / name).as_uri())
    assert not page.errors


def scroll_to(element):
    """To the middle, clear of the bar that stays at the top of a narrow window."""
    element.evaluate("(element) => element.scrollIntoView({block: 'center', behavior: 'instant'})")


def wait_for_detail(picture):
    until(lambda: picture.pixels().std(axis=(0, 1)).max() > 10, PATIENCE, "the picture is one flat colour")


def test_every_link_arrives_and_nothing_is_loaded_from_the_network(pages):
    ids = {path: set(root.xpath("//@id")) for path, root in pages.items()}
    for path, root in pages.items():
        for element, _, address, _ in root.iterlinks():
            if re.match(r"\w+:|//", address):
                assert element.tag == "a", f"{path} loads {address}"
                continue
            _, _, file, _, anchor = map(unquote, urlsplit(address))
            target = (path.parent / file).resolve() if file else path
            assert target.is_relative_to(MANUAL) and target.is_file(), f"{path} links to {address}"
            assert not anchor or anchor in ids[target], f"{path} links to {address}"


@pytest.mark.parametrize(
    "text",
    [
        "[A page](missing.md)",
        "[A heading](other.md#missing)",
        "![A picture](missing.png)",
        "```python live\nmissing\n```",
    ],
)
def test_a_fault_fails_the_build(text, tmp_path, capsys, models):
    (tmp_path / "index.md").write_text(f"# Home\n\n{text}\n\n## Contents\n\n### All\n\n- [Other](other.md)\n")
    (tmp_path / "other.md").write_text("# Other\n")
    assert build(tmp_path, tmp_path / "built") == 1
    (warning,) = re.findall(".*WARNING.*", capsys.readouterr().err)
    assert "missing" in warning
    assert not (tmp_path / "built").exists()


def test_the_reference_has_every_public_name_and_command(pages):
    ids = {id for root in pages.values() for id in root.xpath("//@id")}
    assert {f"nbsky.{name}" for name in nbsky.__all__} <= ids
    assert {f"nbsky.teaching.{name}" for name in nbsky.teaching.__all__ if name not in nbsky.__all__} <= ids
    assert {f"nbsky-{name}" for name in COMMANDS} <= ids
    decay = pages[MANUAL / "api/reveal.html"].get_element_by_id("nbsky.Reveal.decay").getnext()
    assert decay.text_content().split() == f"{nbsky.Reveal.decay.help} Default: 0.98. From 0 to 1.".split()


def test_the_examples_share_one_engine(pages):
    data = [text for root in pages.values() for text in root.xpath("//script[@id='nbsky-widgets']/text()")]
    assert len(data) >= 3
    assert len({re.search(r'"engine": "(?:\.\./)*(.+?)"', text)[1] for text in data}) == 1


def test_the_first_pages_sky_turns_and_its_reveal_has_sliders(page, visit):
    visit("index.html")
    sky = Picture(page, 0)
    wait_for_detail(sky)
    before = sky.pixels()
    sky.drag((0.8, 0.5), (0.2, 0.5))
    until(lambda: difference(sky.pixels(), before) > 10, PATIENCE)

    scroll_to(page.locator(".live").nth(1))
    reveal = Picture(page, 1)
    reveal.slide("decay", 1)
    reveal.slide("brush radius", 1)
    assert reveal.readout("decay") == 1
    scroll_to(reveal.canvas)
    assert reveal.at(0.5, 0.03).min() > 230
    reveal.drag((0.45, 0.1), (0.55, 0.1))
    until(lambda: reveal.at(0.5, 0.03).mean() < 200, PATIENCE)


@pytest.mark.parametrize(("name", "least"), [("gallery.html", 12), ("recipes/sun-path.html", 1)])
def test_each_live_example_draws(page, visit, name, least):
    visit(name)
    examples = page.locator(".live").all()
    assert len(examples) >= least
    for example in examples:
        scroll_to(example.locator(".nbsky-picture").first)
        picture = Picture(page, within=example)
        wait_for_detail(picture)
        assert not picture.messages.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_search_finds_a_trait(page, visit):
    visit("search.html")
    page.locator(".sidebar-search").evaluate("(input) => { input.value = 'brush_radius'; input.form.submit(); }")
    expect(page.get_by_role("link", name="nbsky.Reveal.brush_radius")).to_be_visible(timeout=1000 * PATIENCE)
