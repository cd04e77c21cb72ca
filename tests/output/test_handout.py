"""`nbsky handout`, and what a sealed site leaves out."""

import json
import zipfile

import nbformat
import pytest
from PIL import Image

from nbsky import Exercise
from nbsky.cli import main
from tests.output.shaders import image
from tests.teaching.notebook_files import write_notebook

BLACK, GREY, LIGHT = image("0.0"), image("0.4321"), image("0.8765")
MODULE = f"import nbsky\nlight = nbsky.Exercise('Paint it', {BLACK!r}, {LIGHT!r}, name='Light')"


@pytest.fixture
def lessons(tmp_path):
    printed = {"outputs": [{"output_type": "stream", "name": "stdout", "text": "MINE"}]}
    path = write_notebook(
        tmp_path / "own/week/a.ipynb",
        "!# Greys\n[Slides](slides.pdf) ![](../dot.png)",
        f"import nbsky\nimport numpy as np\n\nstarter = {BLACK!r}\n# The 0.4321 is the answer.\n"
        "level = '0.4321'\nsolution = starter.replace('0.0', level)\ntable = np.loadtxt('table.txt')",
        "grey = nbsky.Exercise('Paint it', starter, solution, name='Grey',\n"
        "    mistakes={solution.replace('4321', '2222'): 'Too dark'})\ngrey",
        ("grey.source = solution.replace(';', '; // MINE')\nprint(table.sum(), len(grey.source))", printed),
        "nbsky.Shader(solution)",
        f"attempt = {image('0.1357')!r}",
        "grey.source = attempt",
        "# grey.source = starter.replace('0.0', '0.1357')\nprint([level for level in 'ab'])",
        "print(level)",
        "from more import light",
        "light",
        ("!MINE", {"metadata": {"tags": ["solution"]}}),
    )
    stored = {"nbsky": {"version": 1, "answers": {"a": {"source": "MINE"}}}, "widgets": {"state": "MINE"}}
    path.write_text(json.dumps(json.loads(path.read_text()) | {"metadata": stored}))
    for name, text in {"more.py": MODULE, "table.txt": "1 2", "slides.pdf": "%PDF", "spare.txt": "MINE"}.items():
        (path.parent / name).write_text(text)
    Image.new("RGB", (4, 4)).save(tmp_path / "own/dot.png")
    return tmp_path / "own"


def everything(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def cells_of(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def test_a_handout_has_nobodys_answers_and_the_files_that_it_needs(lessons, tmp_path, capsys):
    assert main(["handout", str(lessons), str(tmp_path / "out")]) == 0
    given = everything(tmp_path / "out")
    assert set(given) == {"dot.png", *(f"week/{name}" for name in ("a.ipynb", "more.py", "table.txt", "slides.pdf"))}
    assert not any(b"MINE" in content or b"0.1357" in content for content in given.values())
    assert cells_of(tmp_path / "out/week/a.ipynb")[3] == "print(table.sum(), len(grey.source))"
    assert main(["handout", str(lessons), str(tmp_path / "out"), "--sealed", "--overwrite"]) == 1
    assert "more.py, which was there before, holds the solution" in capsys.readouterr().err
    assert main(["handout", str(lessons), str(lessons), "--overwrite"]) == 1
    assert "your own notebooks" in capsys.readouterr().err


def test_a_sealed_handout_runs_without_any_solution(lessons, tmp_path, capsys):
    assert main(["handout", str(lessons), str(tmp_path / "out"), "--sealed"]) == 0
    assert capsys.readouterr().err == ""
    given = everything(tmp_path / "out")
    grey, light = sorted(name.removeprefix("week/") for name in given if name.endswith(".nbsky"))
    assert "week/more.py" not in given
    assert cells_of(tmp_path / "out/week/a.ipynb")[1:] == [
        "import nbsky\nimport numpy as np\ntable = np.loadtxt('table.txt')",
        f'grey = nbsky.Exercise.open("{grey}")\ngrey',
        "print(table.sum(), len(grey.source))",
        "print([level for level in 'ab'])",
        f'light = nbsky.Exercise.open("{light}")',
        "light",
    ]
    assert Exercise.open(tmp_path / "out/week" / light, source=LIGHT).grade() == 1


def test_a_sealed_site_drops_a_widget_with_a_solution_and_refuses_a_file_with_one(lessons, tmp_path, capsys):
    command = ["site", str(lessons), str(tmp_path / "site"), "--sealed"]
    assert main(command) == 0
    assert "without a Shader, which holds a solution" in capsys.readouterr().out
    page = (tmp_path / "site/a.html").read_text()
    assert not any(secret in page for secret in ("0.4321", "0.8765", "0.2222", "0.1357"))
    with zipfile.ZipFile(lessons / "week/slides.pdf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("try.glsl", LIGHT.encode("utf-16"))
    assert main(command) == 1
    assert "slides.pdf, which a.html links to, holds the solution of Light" in capsys.readouterr().err
