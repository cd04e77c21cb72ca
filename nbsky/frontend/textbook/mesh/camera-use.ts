// What a pair of shaders expects of the program around it, which a book writes in C++ and nbsky must read from the GLSL.

import { MESH } from "../../glsl/builtins";
import { textsOf } from "../../glsl/preprocessor";
import type { ProgramPass } from "../../glsl/program";
import { type UniformRole, uniformRole } from "../names";
import { cameraRole, isPair } from "../starts";

export interface CameraUse {
  uniforms: { name: string; type: string; role: UniformRole; inverts: boolean; transposes: boolean }[];
  /** Whether it draws a skybox, whose view matrix must only turn. */
  isSky: boolean;
  /** Whether its normal matrix leads to the camera's space, and not to the world. */
  lightsInView: boolean;
  /** The step that it has no matrix for, which the other's matrix must then take too. */
  lacks?: "view" | "projection";
}

/** The ways to put every vertex on the far plane. */
const AT_FAR_PLANE =
  /\. xyww\b|gl_Position \. z = gl_Position \. w ;|\. xy , (\w+) \. w , \1 \. w \)|\. xy , \w+ \. ww \)/;

export function cameraUseOf(pass: ProgramPass): CameraUse {
  const { vertex, modern } = pass;
  const units = [vertex!, modern];
  const declared = units.flatMap((unit) => unit.uniforms).filter(({ length }) => !length);
  const uniforms = declared.flatMap(({ name, type }) => {
    const role = cameraRole(name, type, pass);
    // A normal matrix is an inverse transpose already, whether or not its name says so.
    const says = (word: RegExp) => role !== "normal" && word.test(name);
    return role ? { name, type, role, inverts: says(/inv(?!iew)/i), transposes: says(/transp/i) } : [];
  });
  // three.js's own names need no declaration.
  const implied = Object.keys(MESH).filter((name) => units.some(({ words }) => words.has(name)));
  const named = [...uniforms, ...implied.map((name) => ({ name, role: uniformRole(name, MESH[name]) }))];
  const namesOf = (role: RegExp) => named.flatMap((each) => (role.test(each.role ?? "") ? each.name : []));
  const has = (role: RegExp) => namesOf(role).length > 0;

  const code = textsOf(vertex!.tokens).join(" ");
  const statements = code.split(";").filter((each) => !/\buniform\b/.test(each) && each.includes("="));
  const mentions = (statement: string, names: string[]) =>
    names.some((name) => ` ${statement.replaceAll(" . ", ".")} `.includes(` ${name} `));
  const stopsInView = statements.some(
    (each) => mentions(each, namesOf(/^view$/)) && !mentions(each, namesOf(/rojection/)),
  );
  const inputs = vertex!.having("in", "attribute").map(({ name }) => name);
  const isThree =
    implied.includes("normalMatrix") &&
    vertex!.words.has("position") &&
    inputs.every((name) => !/pos/i.test(name) || name === "position");
  // Without that trick, a skybox is a cube map on bare positions, with no model matrix.
  const isBareCube =
    inputs.length === 1 && isPair(pass) && !has(/^(model|eye)/) && declared.some(({ type }) => type === "samplerCube");
  return {
    uniforms,
    isSky: AT_FAR_PLANE.test(code) || isBareCube,
    lightsInView: has(/^modelView$/) || (isThree && implied.includes("viewMatrix")) || (stopsInView && !has(/^eye$/)),
    lacks: !has(/view/i) ? "view" : !has(/projection/i) ? "projection" : undefined,
  };
}
