// Whether the translations compile, and what they draw, is tested in tests/output/test_textbook.py.

import { expect, test, vi } from "vitest";
import { variants } from "../../nbsky/frontend/glsl/assemble";
import { Program } from "../../nbsky/frontend/glsl/program";
import { inputsOf } from "../../nbsky/frontend/textbook/mesh/attributes";
import { cameraUseOf } from "../../nbsky/frontend/textbook/mesh/camera-use";
import { attributeRole, uniformRole } from "../../nbsky/frontend/textbook/names";
import * as textbook from "../../nbsky/frontend/textbook/textbook";

// Vitest has no loader for GLSL.
vi.mock("../../nbsky/frontend/textbook/mesh/material.frag.glsl", () => ({ default: "" }));

const VERTEX = `#version 450
layout(location = 0) in vec3 aPos;
layout(std140) uniform Camera { mat4 view; } camera;
layout(location = 0) out vec2 one;
out Block {
  int id;
} passed;
void main() { passed.id = 1; gl_Position = camera.view * vec4(aPos * 2, 1); }`;
const FRAGMENT = `#version 450
#define HALF(x) (x / 2)
layout(location = 0) in vec2 other;
in Block { flat int id; } got;
uniform float gain = 1, turn = atan(1);
float list[] = { 1, 2 };
out vec3 color;
void main() { color = vec3(HALF(
  gain) * got.id); } // last`;

const passOf = (image: string, vertex: string) => new Program({ image, vertex }, {}, textbook).passes[0];

test.each([
  [
    "position",
    "aPos a_position vPosition vertexPosition_modelspace inPosition vertex_position vp MCvertex in_Position",
  ],
  ["normal", "aNormal vertexNormal_modelspace vn aVertexNormal"],
  ["uv", "aTexCoords vertexUV texture_coord vt a_texcoord0 aTextureCoord aUVs"],
  ["tangent", "aTangent vtangent"],
  ["bitangent", "aBitangent vertexBitangent_modelspace binormal"],
  ["color", "aColor vertex_colour"],
  [undefined, "aOffset aInstanceColor boneIds velocity"],
])("the attributes that are a %s", (role, names) => {
  for (const name of names.split(" ")) expect([name, attributeRole(name)]).toEqual([name, role]);
});

test.each([
  ["model", "mat4", "model M gWorld u_world model_mat u_matModel uMMatrix ubo.model u_worldInverseTranspose"],
  ["view", "mat4", "view V view_mat invView u_view_matrix frame.view"],
  ["projection", "mat4", "projection P proj uPMatrix u_perspective_matrix camera.proj"],
  ["modelView", "mat3", "MV3x3 ModelView mvMatrix"],
  ["modelViewProjection", "mat4", "MVP gWVP u_matrix u_worldViewProjection"],
  ["eye", "vec3", "viewPos camPos cameraPos gEyeWorldPos u_viewWorldPosition camera.position"],
  [undefined, "mat4", "transform lightSpaceMatrix depthMVP light.view prevFrame.view"],
  [undefined, "vec3", "position light.position viewDir model"],
])("the uniforms that are the %s as a %s", (role, type, names) => {
  for (const name of names.split(" ")) expect([name, uniformRole(name, type)]).toEqual([name, role]);
});

test("a location feeds only what its type and name allow", () => {
  const declared = ["vec3 a", "vec2 aOffset", "vec3 c", "vec4 d", "float e"];
  const vertex = declared.map((each, at) => `layout(location = ${at}) in ${each};`).join("\n");
  const inputs = inputsOf(passOf("", vertex), []);
  expect(inputs.map(({ source }) => source)).toEqual(["position", undefined, "normal", "tangent", undefined]);
  expect(inputs.filter(({ doubtful }) => doubtful).map(({ name }) => name)).toEqual(["d"]);
});

test("half-typed code throws nothing, and keeps its lines", () => {
  const lacking = (code: string) =>
    [...code.matchAll(/\w+|\S/g)]
      .slice(3)
      .map(({ index, 0: word }) => code.slice(0, index) + code.slice(index + word.length));
  const pairs = [
    ...lacking(FRAGMENT).map((image) => [image, VERTEX]),
    ...lacking(VERTEX).map((vertex) => [FRAGMENT, vertex]),
  ];
  const lines = (text: string) => text.split("#line 1 2\n")[1].split("\n#undef main")[0].split("\n").length;
  for (const [image, vertex] of pairs) {
    const pass = passOf(image, vertex);
    const [plain] = variants(pass, {});
    const [translated] = textbook.translate([plain], pass);
    cameraUseOf(pass);
    inputsOf(pass, []);
    expect([translated.vertex, translated.fragment].map(lines)).toEqual([plain.vertex, plain.fragment].map(lines));
  }
});
