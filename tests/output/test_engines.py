"""nbsky's KTX2 files in three.js's own loader, by the function that the manual gives."""

import base64
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from nbsky import Sky
from nbsky.output.browser import outcome, shared
from nbsky.sky.model.tone import to_linear
from tests.output.three import bundled
from tests.sky.integrals import cube_texels, reflected
from tests.sky.specimens import WORDS, faces

SIDE = 16
DRAW = """
globalThis.drawKtx2 = async ([url, side, rays]) => {
  const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(1, 1) });
  const scene = new THREE.Scene();
  const cube = await useSky(renderer, scene, url);
  const camera = new THREE.PerspectiveCamera(90);
  const draw = (what, size) => {
    const target = new THREE.WebGLRenderTarget(size, size, { type: THREE.FloatType });
    const pixels = new Float32Array(4 * size * size);
    renderer.setRenderTarget(target);
    renderer.render(what, camera);
    renderer.readRenderTargetPixels(target, 0, 0, size, size, pixels);
    return [...pixels];
  };
  const views = [[0, 0], [0, -1], [0, 2], [0, 1], [1, 0], [-1, 0]].map(([pitch, yaw]) => {
    camera.rotation.set((pitch * Math.PI) / 2, (yaw * Math.PI) / 2, 0);
    return draw(scene, side);
  });
  const uniforms = { cube: { value: cube }, ray: {}, level: {} };
  const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.ShaderMaterial({
    uniforms,
    vertexShader: "void main() { gl_Position = vec4(position, 1); }",
    fragmentShader: `uniform samplerCube cube; uniform vec3 ray; uniform float level;
      void main() { gl_FragColor = textureLod(cube, ray, level); }`,
  }));
  quad.frustumCulled = false;
  const texels = rays.map((each, level) => each.map((ray) => {
    uniforms.ray.value = ray;
    uniforms.level.value = level;
    return draw(quad, 1).slice(0, 3);
  }));
  renderer.dispose();
  renderer.forceContextLoss();
  return { views, texels, levels: cube.mipmaps.length + 1 };
};
"""


@cache
def script():
    manual = (Path(__file__).parents[2] / "docs" / "light.md").read_text("utf-8")
    return bundled(re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1] + DRAW)


def in_three(file, rays=()):
    """The six views of the background, the colours along each level's rays, and the number of levels."""

    async def draw(browser):
        page = await browser._page.context.browser.new_page()
        try:
            await page.add_script_tag(content=script())
            url = "data:image/ktx2;base64," + base64.b64encode(file.read_bytes()).decode()
            return await page.evaluate("drawKtx2", [url, SIDE, [each.tolist() for each in rays]])
        finally:
            await page.close()

    with shared.use() as browser:
        drawn = outcome(browser._submit(draw(browser)))
    return np.reshape(drawn["views"], (6, SIDE, SIDE, 4))[:, ::-1, :, :3], drawn["texels"], drawn["levels"]


def test_an_8_bit_cube_is_the_right_way_round(tmp_path):
    views, _, levels = in_three(Sky.open(faces(SIDE)).save(tmp_path / "a.ktx2")[0])
    assert levels == 5
    np.testing.assert_allclose(views, to_linear(np.stack(list(faces(SIDE).values()))), atol=0.01)


def test_each_prefiltered_level_has_its_roughness(tmp_path):
    light = np.stack(list(faces(SIDE).values())).astype(np.float32) / 20
    (file,) = Sky.open(dict(zip(WORDS, light, strict=True))).save(tmp_path / "a.ktx2", size=SIDE, prefiltered=True)
    normals = [cube_texels(SIDE >> level)[0][:, 1, -1] for level in range(3)]
    # A cube map is left-handed: its front is at +Z.
    views, texels, levels = in_three(file, [each * [1, 1, -1] for each in normals])
    assert levels == 3
    np.testing.assert_allclose(views, light, rtol=0.01, atol=0.02)
    assert texels[0] == pytest.approx(light[:, 1, -1], rel=0.01)
    for level in (1, 2):
        assert texels[level] == pytest.approx(reflected(light, *cube_texels(SIDE), normals[level], level / 2), rel=0.02)
