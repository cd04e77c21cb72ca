"""What `nbsky site` puts on a page, and what it must not. No page is opened here."""

import base64
import io
import json
import re
from html import unescape

import av
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from nbsky.cli import main
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.text import Writer
from tests.teaching.notebook_files import write_notebook

SECRET = "Zq9secret"


def build(tmp_path, *cells, status=0):
    write_notebook(tmp_path / "notes/a.ipynb", *cells)
    assert main(["site", str(tmp_path / "notes"), str(tmp_path / "site")]) == status
    return b"".join(file.read_bytes() for file in (tmp_path / "site").rglob("*") if file.is_file())


def shown(**output):
    return "show()", {"outputs": [output]}


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("So:\n$$\np\n- q\n$$\nthen $a_1 * b_2 * c$.", ["\np\n- q\n", "a_1 * b_2 * c"]),
        ('<div class="alert">Mind $p^2 < 1$.</div>', ["p^2 < 1"]),
        (r"\begin{eqnarray}a &=& b \\ c\end{eqnarray}", [r"\begin{eqnarray}a &=& b \\ c\end{eqnarray}"]),
        (r"\begin{array}\begin{array}a\end{array}\end{array}", [r"\begin{array}\begin{array}a\end{array}\end{array}"]),
        (r"$\text{if $x$}$ and $ y $, \\(z\\), \\[w\\], \eqref{e}", [r"\text{if $x$}", " y ", "z", "w", r"\eqref{e}"]),
        ("|a|b|\n|-|-|\n|$|x|$|2|", ["|x|"]),
        ("> $$\n> a\n> $$", ["\n a\n "]),
        ("`$a$` and\n```\n$b$\n```\n\n    $c$\n\n$5 or $10, \\$d\\$\n\n$e\n\nf$", []),
    ],
)
def test_formulas_are_found_where_jupyterlab_finds_them(tmp_path, markdown, formulas):
    html = Writer(tmp_path / "a.ipynb", tmp_path, {}, Assets()).markdown(markdown)
    assert list(map(unescape, re.findall(r'<span class="math[ a-z]*">(.*?)</span>', html, re.DOTALL))) == formulas
    assert "nbskyformula" not in html


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"text/html": "<div id='chart'></div><script>draw()</script>"}, "needs a script"),
        ({"application/vnd.plotly.v1+json": {}, "text/plain": "Figure"}, "needs a script"),
        ({"text/html": '<svg viewBox="0 0 9 9"><rect width="6" onclick="a()"/></svg>'}, '9 9"><rect width="6">'),
        ({"text/html": "<iframe src='//video.invalid/a'></iframe>"}, '<a href="https://video.invalid/a"'),
        ({"text/html": r"<td>\(x\)</td>"}, '<span class="math">x</span>'),
        ({"text/latex": "$$a < b$$"}, '<span class="math block">a &lt; b</span>'),
        ({"image/png": "AAAA"}, "left out"),
    ],
)
def test_an_output_shows_or_leaves_a_note(tmp_path, data, words):
    assert words in Writer(tmp_path / "a.ipynb", tmp_path, {}, Assets()).output({"data": data})


def test_what_an_author_has_hidden_is_left_out_and_listed(tmp_path, capsys):
    tags = ["remove_cell", "hide-cell", "Hide-Input", "remove_input", "solution"]
    facts = [{"tags": [tag]} for tag in tags] + [{"jupyter": {"source_hidden": True}}, {"nbsphinx": "hidden"}]
    printed = [{"output_type": "stream", "name": "stdout", "text": SECRET}]
    for name in ("Solutions/a", "a_solution", "_build/a", "week/solutions-of-odes"):
        write_notebook(tmp_path / f"notes/{name}.ipynb", "!Odes" if "odes" in name else f"!{SECRET}")
    Image.new("RGB", (4, 4)).save(tmp_path / "outside.png")
    site = build(
        tmp_path,
        *((f"{kind}{SECRET}", {"metadata": each}) for each in facts for kind in ("", "!")),
        f"### BEGIN SOLUTION\n{SECRET}",
        ("kept = 1", {"metadata": {"tags": ["hide-output"]}, "outputs": printed}),
        shown(output_type="stream", name="stderr", text=f"/srv/{SECRET}/a.py: a warning"),
        shown(output_type="error", ename="OSError", evalue=f"/home/{SECRET}/a.csv", traceback=[SECRET]),
        "!![](../outside.png)",
    )
    assert SECRET.encode() not in site and b"OSError: ~/a.csv" in site and b"kept" in site
    assert not list((tmp_path / "site").rglob("*.png"))
    said = capsys.readouterr()
    assert "solutions-of-odes.html: from week/solutions-of-odes.ipynb" in said.out and "without cell 15" in said.out
    assert all(name in said.err for name in ("Solutions", "a_solution", "_build", "outside.png"))

    (tmp_path / "notes/week/solutions-of-odes.ipynb").unlink()
    (tmp_path / "site/own.html").write_text("The teacher's own")
    build(tmp_path, "!A")
    assert {page.stem for page in (tmp_path / "site").glob("*.html")} == {"index", "a", "own"}
    assert "solutions-of-odes.html: removed" in capsys.readouterr().out


def test_linked_files_are_copied_and_listed_unless_they_are_private(tmp_path, capsys):
    names = ["slides 1.pdf", "solutions/a.pdf", "answers.pdf", ".env", "../outside.pdf", "photo.jpg"]
    for name in names:
        (path := tmp_path / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes({"slides 1.pdf": b"%PDF", "photo.jpg": photograph("jpeg")}.get(name, SECRET.encode()))
    assert SECRET.encode() not in build(tmp_path, "!" + " ".join(f"[a](<{name}#page=2>)" for name in names))
    (slides,) = (tmp_path / "site").rglob("*.pdf")
    assert f'href="nbsky-files/{slides.parent.name}/slides%201.pdf#page=2"' in (tmp_path / "site/a.html").read_text()
    said = capsys.readouterr()
    assert "with slides 1.pdf" in said.out and "with photo.jpg" in said.out and said.err.count("leads nowhere") == 4
    build(tmp_path, "!No links")
    assert not slides.parent.exists()


def photograph(format, **options):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x010E], exif[0x0112] = SECRET, options.pop("orientation", 1)
    text.add_text("Comment", SECRET)
    image = Image.new("RGB" if format == "jpeg" else "RGBA", (16, 8), (255, 0, 0, 128))
    image.save(file := io.BytesIO(), format, exif=exif, pnginfo=text, comment=SECRET, xmp=SECRET.encode(), **options)
    assert SECRET.encode() in file.getvalue()
    return file.getvalue()


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize("format", ["jpeg", "png", "webp", "avif", "tiff"])
def test_a_picture_keeps_its_look_and_nothing_else(tmp_path, format, orientation):
    from PIL.ImageOps import exif_transpose

    data = photograph(format, orientation=orientation)
    text = base64.b64encode(data).decode()
    (tmp_path / f"a.{format}").write_bytes(data)
    writer = Writer(tmp_path / "a.ipynb", tmp_path, {}, Assets())
    markdown = f"![](a.{format}) ![](attachment:b) ![](data:image/{format};base64,{text})"
    assert writer.markdown(markdown, {"b": {"image/png": text}}).count("<img") == 3
    (published,) = writer.assets.values()
    assert SECRET.encode() not in published
    before, after = (np.asarray(exif_transpose(Image.open(io.BytesIO(each)))) for each in (data, published))
    assert np.array_equal(before, after)


def test_a_film_and_a_drawing_lose_their_makers_notes(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as film:
        film.metadata["comment"] = SECRET
        stream = film.add_stream("libx264", 10, width=16, height=16)
        for frame in (*(av.VideoFrame(16, 16) for _ in range(3)), None):
            film.mux(stream.encode(frame))
    inner = base64.b64encode(photograph("jpeg")).decode()
    drawing = f'<svg sodipodi:docname="{SECRET}"><!--{SECRET}--><image href="data:image/jpeg;base64,{inner}"/></svg>'
    (tmp_path / "a.svg").write_text(drawing)
    (tmp_path / "a.gif").write_bytes(photograph("gif"))
    writer = Writer(tmp_path / "a.ipynb", tmp_path, {}, Assets())
    writer.markdown('<video src="a.mp4"></video> ![](a.svg) ![](a.gif)')
    film, drawing, gif = writer.assets.values()
    assert SECRET.encode() not in film + drawing + gif + base64.b64decode(re.search(rb'base64,([^"]*)', drawing)[1])
    assert len(list(av.open(io.BytesIO(film)).decode())) == 3


STARTER = "void mainImage(out vec4 color, in vec2 pixel) {\n    color = vec4(0.0);\n}"


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (
            [f"import nbsky\nnbsky.Exercise('A', {STARTER!r}, '{SECRET}', hint=1)"],
            "cell 1 makes an exercise, and failed",
        ),
        (["from nbsky import Exercise as Task", f"Task('A', oops, '{SECRET}')"], "cell 2 makes an exercise"),
        (["import nbsky, os\nos._exit(1)", f"nbsky.Exercise('A', '', '{SECRET}')"], "Python stopped"),
    ],
)
def test_an_exercise_that_fails_fails_the_build(tmp_path, capsys, cells, words):
    assert not build(tmp_path, *cells, status=1)
    assert words in capsys.readouterr().err


def test_building_again_keeps_a_sites_id_wherever_it_is(tmp_path):
    def id_in(folder):
        assert main(["site", str(write_notebook(tmp_path / "a.ipynb", "!A")), str(folder)]) == 0
        return json.loads(re.search(r'id="nbsky-site">(.*?)<', (folder / "index.html").read_text())[1])["site"]["id"]

    first = id_in(tmp_path / "one/site")
    assert id_in((tmp_path / "one/site").rename(tmp_path / "moved")) == id_in(tmp_path / "one/site") == first
    assert id_in(tmp_path / "two/site") != first
