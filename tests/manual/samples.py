"""The tiny files that the manual's examples open. To use another name in an example, add it to SAMPLES."""

import zipfile
from contextlib import closing

import numpy as np
import trimesh
from PIL import Image

import nbsky
from nbsky.models.figure import figure
from tests.media.specimens import tone, write_sound, write_video
from tests.sky.specimens import faces, landscape, photo
from tests.teaching.notebook_files import write_notebook

SHADER = """uniform float speed; // 1.0 in [0, 5]
void mainImage(out vec4 color, in vec2 pixel) { color = vec4(fract(pixel / iResolution.xy + speed * iTime), 0, 1); }
"""
EXERCISE = {
    "prompt": "Make a ramp from black to white.",
    "starter": "void mainImage(out vec4 color, in vec2 pixel) {\n    color = vec4(0, 0, 0, 1);\n}",
    "solution": "void mainImage(out vec4 color, in vec2 pixel) {\n    color = vec4(pixel.xxx / iResolution.x, 1);\n}",
    "name": "Ramp",
}
#: Moodle's names for the folders of two students.
STUDENTS = ["Ada Lovelace_1_assignsubmission_file", "Alan Turing_2_assignsubmission_file"]


def panorama(path):
    Image.fromarray(landscape(128)).save(path)


def hdri(path):
    light = (landscape(128) / np.float32(255)) ** 2.2
    light[20:22, 74:76] = 800  # The sun.
    nbsky.Sky.open(light).save(path)


def flat_photo(path):
    Image.fromarray(photo((64, 48))).save(path)


def depth(path):
    np.save(path, np.linspace(1, 9, 64 * 128, dtype=np.float32).reshape(64, 128))


def cube_faces(path):
    nbsky.Sky.open(faces(16)).save(path, layout="faces")


def video(path):
    write_video(path, [np.roll(landscape(128), shift, 1) for shift in range(6)], sound=tone(440, 0.2))


def song(path):
    write_sound(path, tone(440, 0.5))


def robot(path):
    path.write_bytes(figure().content)


def text(content):
    return lambda path: path.write_text(content)


def several(write, suffix):
    def write_folder(path):
        path.mkdir()
        for number in range(1, 6):
            write(path / f"{number:04}{suffix}")

    return write_folder


def lesson(path):
    write_notebook(path, "!# Ramps\n\nA first lesson.", f"import nbsky\n\nnbsky.Exercise(**{EXERCISE!r})")


def answer(path):
    with closing(nbsky.Exercise(**EXERCISE)) as exercise:
        exercise.source = exercise.solution
        exercise.save(path)


def handed_in(path):
    for student in STUDENTS:
        (path / student).mkdir(parents=True)
        answer(path / student / "ramp.glsl")


def zipped(write):
    def write_zip(path):
        folder = path.with_name(f".{path.stem}")
        write(folder)
        with zipfile.ZipFile(path, "w") as archive:
            for file in sorted(folder.rglob("*.*")):
                archive.write(file, file.relative_to(folder))

    return write_zip


SAMPLES = {
    **dict.fromkeys(["photo.jpg", "sky.jpg", "room.jpg", "evening.jpg", "panorama.jpg"], panorama),
    **dict.fromkeys(["studio.hdr", "sunset.hdr", "studio.exr"], hdri),
    **dict.fromkeys(["door.jpg", "texture.png"], flat_photo),
    "depth.npy": depth,
    "skybox/": cube_faces,
    "skybox.zip": zipped(cube_faces),
    "hdris/": several(hdri, ".hdr"),
    **dict.fromkeys(["frames/", "timelapse/"], several(panorama, ".jpg")),
    "depths/": several(depth, ".npy"),
    **dict.fromkeys(["dive.mp4", "clip.mp4"], video),
    "song.mp3": song,
    "robot.glb": robot,
    **dict.fromkeys(
        ["chair.glb", "scan.ply", "part.stl", "teapot.obj"], lambda path: trimesh.creation.box().export(path)
    ),
    **dict.fromkeys(["waves.glsl", "art/clouds.frag"], text(SHADER)),
    "node_modules/lygia/generative/fbm.glsl": text("float fbm(vec2 p) { return sin(p.x) * sin(p.y); }\n"),
    # The real course takes too long to publish on each page that shows how, so one small lesson stands for it.
    **dict.fromkeys(["lessons/ramps.ipynb", "notebooks/course/1-pixels.ipynb"], lesson),
    "handed-in/": handed_in,
    "submissions.zip": zipped(handed_in),
    "worksheet.csv": text(
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ada Lovelace,,10\nParticipant 2,Alan Turing,,10\n"
    ),
    "export.csv": text("Student,ID,Lab 3 (7)\n    Points Possible,,10\nAda Lovelace,1,\nAlan Turing,2,\n"),
}


def write_samples(folder):
    for name, write in SAMPLES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name)
