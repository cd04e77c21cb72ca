"""Prefiltering a 4k HDR to faces of 256 texels, beside three.js's PMREM, and each one's error against the integral.

Run it with `python -m tests.benchmarks.light`. Both start from the decoded panorama, and end when all levels are made.
three.js's time includes sending the panorama to the renderer, but not compiling shaders.
"""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from nbsky import Sky
from tests.benchmarks.browser import interleaved
from tests.benchmarks.headless import timed
from tests.benchmarks.table import Row, show
from tests.browser.hosts import launch_chromium
from tests.browser.photographs import SKIES, write_hdr
from tests.output.three import bundled
from tests.sky.integrals import cube_texels, panorama_texels, reflected

PEER = "three.js's PMREM"
WIDTH, SIDE = 4096, 256
PROBES = 100  # texels of each level that are compared with the integral
SCRIPT = """
import * as THREE from "three";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

const renderer = new THREE.WebGLRenderer();
const generator = new THREE.PMREMGenerator(renderer);
// fromEquirectangular() would make faces of 1024 from a 4k panorama, which is 16 times the work.
const setSize = generator._setSize.bind(generator);
generator._setSize = () => setSize(SIDE);
const probe = new THREE.ShaderMaterial({
  uniforms: { cube: { value: null }, ray: { value: null }, level: { value: 0 } },
  vertexShader: "void main() { gl_Position = vec4(position, 1); }",
  fragmentShader: `uniform samplerCube cube; uniform vec3 ray; uniform float level;
    void main() { gl_FragColor = textureLod(cube, ray, level); }`,
});
const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), probe);
const texel = new THREE.WebGLRenderTarget(1, 1, { type: THREE.FloatType });
let panorama, chain;

window.look = ([rays, level]) =>
  rays.map((ray) => {
    const color = new Float32Array(4);
    for (const [name, value] of Object.entries({ cube: chain.texture, ray, level })) probe.uniforms[name].value = value;
    renderer.setRenderTarget(texel);
    renderer.render(quad, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
    renderer.readRenderTargetPixels(texel, 0, 0, 1, 1, color);
    return [...color.slice(0, 3)];
  });
window.load = async (url) => {
  panorama = await new HDRLoader().loadAsync(url);
  panorama.mapping = THREE.EquirectangularReflectionMapping;
};
window.prefilter = () => {
  panorama.needsUpdate = true;
  chain?.dispose();
  chain = generator.fromEquirectangular(panorama);
  const last = chain.texture.mipmaps.length - 1;
  look([[[0, 1, 0]], last]); // Reading waits for the work to end.
  return chain.texture.mipmaps.map((_, level) => THREE.PMREMGenerator.lodToRoughness(level, last));
};
""".replace("SIDE", str(SIDE))


def write_sunny(path):
    """A sunrise with a small bright sun, scaled so that three.js's half floats hold it."""
    light = Sky.open(SKIES / "polyhaven_sunrise_hdr" / "sunrise.hdr").equirect(WIDTH)
    Sky.open(light * np.float32(min(1, 60_000 / light.max())), hdr=True).save(path)


def error(light, roughnesses, look):
    """The mean relative error in percent, at texels' centres in all levels but the mirror's, each at its roughness."""
    # Sums of 4 x 4 texels, a third of a degree wide, are far finer than the narrowest lobe.
    flux = (light * panorama_texels(WIDTH, WIDTH // 2)[1][..., None]).reshape(WIDTH // 8, 4, -1, 4, 3).sum(axis=(1, 3))
    rays, areas = panorama_texels(WIDTH // 4, WIDTH // 8)
    errors = []
    for level, roughness in list(enumerate(roughnesses))[1:]:
        normals = cube_texels(SIDE >> level)[0].reshape(-1, 3)
        chosen = np.random.default_rng(level).choice(len(normals), PROBES, replace=False)
        expected = reflected(flux / areas[..., None], rays, areas, normals[chosen], roughness)
        errors.append(np.abs(look(level, chosen, normals[chosen]) / expected - 1))
    return 100 * np.mean(errors)


def race(page, file, name):
    light = Sky.open(file).equirect()
    page.evaluate("(url) => load(url)", file.as_uri())
    made = {}

    def ours():
        sky = Sky.open(light, "equirect", hdr=True)
        return timed(lambda: made.update(levels=sky._prefiltered(SIDE)))

    def theirs():
        return timed(lambda: made.update(roughnesses=page.evaluate("prefilter()")))

    def our_texels(level, chosen, normals):
        return made["levels"][level].reshape(-1, 3)[chosen]

    def their_texels(level, chosen, normals):
        # three.js puts a panorama's middle at +X, and nbsky at -Z.
        return np.array(page.evaluate("look", [(normals[:, ::-1] * [-1, 1, 1]).tolist(), level]))

    yield Row(f"Prefiltering a 4k HDR to {SIDE}, {name}", *interleaved(ours, theirs), "ms", PEER, 2)
    errors = (
        error(light, np.linspace(0, 1, len(made["levels"])), our_texels),
        error(light, made["roughnesses"], their_texels),
    )
    yield Row(f"Its mean error against the integral, {name}", *errors, "%", PEER, 1)


def measure():
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        write_hdr(folder / "hazy.hdr", WIDTH)
        write_sunny(folder / "sunny.hdr")
        (folder / "index.html").write_text("<!doctype html>")
        page = launch_chromium(playwright, "--allow-file-access-from-files").new_page()
        page.goto((folder / "index.html").as_uri())
        page.add_script_tag(content=bundled(SCRIPT))
        yield from race(page, folder / "hazy.hdr", "hazy sun")
        yield from race(page, folder / "sunny.hdr", "bright sun")


if __name__ == "__main__":
    show(measure())
