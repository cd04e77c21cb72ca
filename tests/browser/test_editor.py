"""The editor and its errors, in an exported page."""

from playwright.sync_api import expect

import nbsky
from tests.browser.hosts import until

HEAD = "void mainImage(out vec4 color, in vec2 pixel) {\n    vec2 uv = pixel / iResolution.xy;\n"
GREY = f"{HEAD}    float level = 0.5;\n    color = vec4(level * vec3(1.0, 1.0, 1.0), 1.0);\n}}"


def body(*lines):
    return HEAD + "".join(f"    {line}\n" for line in lines) + "}"


#: Code, the line of its first error, and some words of that.
SLIPS = [
    (body("color = vec4(1 - uv.y);"), 3, "Write 1.0, not 1."),
    (body("color = vec4(vec2(1, 0), uv.x * 2, 1);"), 3, "Write 2.0, not 2."),
    (body("color = vec4(step(1/3, uv.x));"), 3, "Write 1.0/3.0, not 1/3."),
    (body("float a = 5;"), 3, "Write 5.0, not 5."),
    (body("int i = 1;", "color = vec4(uv.x * i);"), 4, "float(...)"),
    (body("float a = 1.0 // one", "", "// next", "color = vec4(a);"), 3, "semicolon"),
    (body("color = vec4(1.0)"), 3, "semicolon"),
    ("uniform float size\n\n" + GREY, 1, "semicolon"),
    (body("color = vec4(sin(uv.x);"), 3, "A ) is missing"),
    (body("color = vec4(smothstep(0.0, 1.0, uv.x));"), 3, "Did you mean smoothstep?"),
    (body("color = vec4(itime);"), 3, "Did you mean iTime?"),
    (body("color = vec4(mix(uv.x, uv.y));"), 3, "number and the types"),
    ("\n" + body("color = texture(iChannel0, uv);").replace("mainImage", "mainimage"), 2, "'mainimage' should be"),
    (body("color = texture(iChannel0, uv);").replace("mainImage", "draw"), 1, "'draw' should be called mainImage"),
    ("void mian() {\n  gl_FragColor = vec4(1.0);\n}", 1, "'mian' should be called main."),
]


def place_of(editor, text):
    box = editor.content.get_by_text(text, exact=True).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_errors_say_what_to_write_and_where(exported):
    picture = exported(nbsky.Shader(GREY, editor=True, height=200))
    first = picture.messages.locator(".nbsky-message").first
    for code, line, words in SLIPS:
        picture.editor().fill(code)
        picture.editor().content.press("Shift+Enter")
        expect(first).to_contain_text(words, timeout=30_000)
        expect(first).to_contain_text(f"Image, line {line} ")
        expect(picture.widget.locator(".cm-lintRange-error").first).to_contain_text(code.split("\n")[line - 1][-4:])


def test_completion_help_search_and_handles(exported):
    picture = exported(nbsky.Shader(GREY, editor=True, height=200))
    page, editor = picture.page, picture.editor()
    mouse, keyboard = page.mouse, page.keyboard
    editor.content.wait_for()

    mouse.move(*place_of(editor, "iResolution"))
    expect(page.locator(".nbsky-reference")).to_contain_text("width and height in pixels")

    x, y = place_of(editor, "0.5")
    keyboard.down("Alt")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y, steps=5)
    picture.expect([204] * 3)  # While the button is down.
    mouse.up()
    keyboard.up("Alt")
    keyboard.press("Control+z")
    assert editor.text() == GREY

    mouse.click(x, y)
    page.get_by_label("Change the number").fill("50")
    page.get_by_label("Pick a colour").fill("#ff3300")
    picture.expect([255, 51, 0])
    assert editor.text() == GREY.replace("0.5", "1.00").replace("1.0, 1.0, 1.0", "1.0, 0.2, 0.0")

    editor.content.press("Control+End")
    keyboard.type("\nsmoo")
    expect(page.locator(".cm-tooltip-autocomplete")).to_contain_text("smoothstep(from, to, x)")
    page.get_by_role("option").click()
    assert editor.text().endswith("\nsmoothstep")

    keyboard.press("Control+f")
    keyboard.type("level")
    until(lambda: page.locator(".cm-searchMatch").count() == 2)


def test_a_page_keeps_a_shaders_edits_and_offers_the_file(exported, tmp_path):
    picture = exported(nbsky.Shader(GREY, editor=True, height=200))
    page, white = picture.page, GREY.replace("0.5", "1.0")
    picture.editor().fill(white)
    page.reload()
    picture.expect([255] * 3)
    expect(picture.widget).to_contain_text("kept in this browser")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    assert download.value.path().read_text() == white

    page.get_by_role("button", name="Start again").click()
    picture.expect([128] * 3)
    (tmp_path / "dark.glsl").write_text(GREY.replace("0.5", "0.2"), encoding="utf-8-sig", newline="\r\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "dark.glsl")
    picture.expect([51] * 3)
    page.reload()
    page.get_by_role("button", name="Bring my code back").click()
    picture.expect([255] * 3)
